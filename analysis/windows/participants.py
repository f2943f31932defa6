"""The running totals of participants in the articles of the day."""

import numpy as np
from msgspec import Struct

from hotvent.analysis.arrays import Floats
from hotvent.analysis.records import Engagement


class Participants(Struct):
    """Totals merge by max, so neither a repeat nor the order of rows changes them."""

    first: dict[str, int] = {}
    """The total that an article came with."""
    later: dict[str, int] = {}
    """The highest total observed since."""
    early: dict[str, tuple[int, int]] = {}
    """The time and total of counts whose article has not come."""

    def __bool__(self) -> bool:
        return bool(self.first or self.later)

    def begin(self, article_id: str, total: int | None) -> None:
        if total is not None:
            self.first[article_id] = total
        if early := self.early.pop(article_id, None):
            self.later[article_id] = early[1]

    def resend(self, article_id: str, total: int | None) -> None:
        if total is not None and total > self.first.get(article_id, -1):
            self.later[article_id] = max(total, self.later.get(article_id, 0))

    def observe(self, count: Engagement) -> None:
        self.later[count.id] = max(count.participants, self.later.get(count.id, 0))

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
        first = np.array(list(map(self.first.get, ids)), np.float64)
        return first, np.array(list(map(self.later.get, ids)), np.float64)
