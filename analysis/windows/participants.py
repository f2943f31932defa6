"""The running totals of participants in the articles of the day."""

import numpy as np
from msgspec import Struct

from hotvent.analysis.arrays import Floats
from hotvent.analysis.records import Engagement


class Participants(Struct):
    """Totals merge by max, so a repeat changes nothing."""

    first: dict[str, tuple[int, int]] = {}
    """The time and total of the first count: the article's own, or else its first row."""
    later: dict[str, int] = {}
    """The highest total observed since."""
    early: dict[str, tuple[int, int]] = {}
    """The time and total of counts whose article has not come."""

    def __bool__(self) -> bool:
        return bool(self.first)

    def begin(self, article_id: str, time: int, total: int | None) -> None:
        if total is not None:
            self.first[article_id] = time, total
        if early := self.early.pop(article_id, None):
            self.observe(article_id, *early)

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

    def hold(self, count: Engagement) -> None:
        time, total = self.early.get(count.id, (count.time, 0))
        self.early[count.id] = max(time, count.time), max(total, count.participants)

    def end(self, article_id: str) -> None:
        self.first.pop(article_id, None)
        self.later.pop(article_id, None)

    def drop_early(self, before: int) -> int:
        """Give up on articles that have not come, and return how many."""
        stale = [article_id for article_id, (time, _) in self.early.items() if time < before]
        for article_id in stale:
            del self.early[article_id]
        return len(stale)

    def totals(self, ids: list[str]) -> tuple[Floats, Floats]:
        """Return the first and the later totals of these articles, NaN where there is none."""
        first = [count and count[1] for count in map(self.first.get, ids)]
        return np.array(first, np.float64), np.array(list(map(self.later.get, ids)), np.float64)
