"""The running totals of participants in the articles of the day."""

import struct

import numpy as np
from msgspec import Struct

from hotvent.analysis.arrays import Floats
from hotvent.analysis.windows.expiring import ExpiringMap

_PERIOD = 300
_COUNT = struct.Struct("<qq")


class Participants(Struct):
    """Totals merge by max, so a repeat changes nothing."""

    first: dict[str, tuple[int, int]] = {}
    """By id, the time and total of the first count, which may have come with the article."""
    later: dict[str, int] = {}
    """The highest total observed since."""

    def __bool__(self) -> bool:
        return bool(self.first)

    def begin(self, article_id: str, time: int, total: int | None) -> None:
        if total is not None:
            self.first[article_id] = time, total

    def resend(self, article_id: str, time: int, total: int | None) -> None:
        """Take the count of an article that came again. Only a higher one is a new observation."""
        if total is not None:
            since, known = self.first.setdefault(article_id, (time, total))
            if total > known:
                self.observe(article_id, since + 1, total)

    def observe(self, article_id: str, time: int, total: int) -> None:
        since, known = self.first.setdefault(article_id, (time, total))
        if time > since:
            self.later[article_id] = max(total, self.later.get(article_id, 0))
        else:
            self.first[article_id] = since, max(known, total)

    def end(self, article_id: str) -> None:
        self.first.pop(article_id, None)
        self.later.pop(article_id, None)

    def total(self, article_id: str) -> int | None:
        first = self.first.get(article_id)
        return first and max(first[1], self.later.get(article_id, 0))

    def totals(self, ids: list[str]) -> tuple[Floats, Floats]:
        """Return the first and the later totals of these articles, NaN where there is none."""
        first = [count and count[1] for count in map(self.first.get, ids)]
        return np.array(first, np.float64), np.array(list(map(self.later.get, ids)), np.float64)


class EarlyCounts(ExpiringMap):
    """The time and total of counts whose article has not come."""

    def __init__(self) -> None:
        super().__init__("early")

    def hold(self, article_id: str, time: int, total: int, now: int) -> None:
        time, total = map(max, (time, total), self.pop(article_id, now) or (time, total))
        self.put(article_id, _COUNT.pack(time, total), time // _PERIOD, now)

    def pop(self, article_id: str, now: int) -> tuple[int, int] | None:
        if not (held := self.get(article_id)):
            return None
        time, total = _COUNT.unpack(held)
        self.remove(article_id, time // _PERIOD, now)
        return time, total

    def drop(self, before: int) -> int:
        """Drop the counts from before a time, and return how many there were."""
        return self.expire(before // _PERIOD)
