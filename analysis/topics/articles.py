"""A topic's articles in the day, with running sums, so that a change reads no other article."""

from bisect import bisect_left, insort
from collections import Counter
from operator import attrgetter
from typing import TypeVar

from hotvent.analysis.windows.entries import Entry
from hotvent.analysis.windows.participants import Participants
from hotvent.config.values import HOUR

T = TypeVar("T")
_order_of = attrgetter("row.time", "serial")


class TopicArticles:
    """It is not stored: a restore rebuilds it from `Entry.topic`."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        """In order of time."""
        self.sources, self.hours = Counter[str](), Counter[int]()
        self.participants = 0
        self._totals: dict[Entry, int] = {}

    def add(self, entry: Entry, participants: Participants) -> None:
        insort(self.entries, entry, key=_order_of)
        self.sources[entry.row.source] += 1
        self.hours[entry.row.time // HOUR] += 1
        self.recount(entry, participants)

    def remove(self, entry: Entry) -> None:
        del self.entries[bisect_left(self.entries, _order_of(entry), key=_order_of)]
        _decrement(self.sources, entry.row.source)
        _decrement(self.hours, entry.row.time // HOUR)
        self.participants -= self._totals.pop(entry, 0)

    def recount(self, entry: Entry, participants: Participants) -> None:
        if total := participants.total(entry.row.id):
            self.participants += total - self._totals.get(entry, 0)
            self._totals[entry] = total


def _decrement(counts: Counter[T], key: T) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]
