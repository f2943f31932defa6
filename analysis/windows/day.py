"""The articles of the last 24 hours, with the indexes and sums that ticks need of them."""

import heapq
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from hotvent.analysis.arrays import spread
from hotvent.analysis.records import TermRow
from hotvent.analysis.windows.copies import CopyIndex
from hotvent.analysis.windows.entries import Entry, serial_of
from hotvent.analysis.windows.multimap import Multimap

_ESTABLISHED, _REMEMBERED_REMOVALS = 2, 4096


class Day:
    """Adding or removing an article updates each index and sum, and reads no whole one."""

    def __init__(self, discounts_copies: bool) -> None:
        self.entries: dict[int, Entry] = {}
        """By serial, in that order."""
        self.by_id: dict[str, Entry] = {}
        self.copies: set[int] = set()
        """The serials of the entries that are copies."""
        self.sources, self.originals = Counter[str](), Counter[str]()
        """The articles from each source, and those of them that are no copies."""
        self.source_squares = 0
        """The sum of the squares of `sources`."""
        self.headline_terms = 0
        """The sum of the entries' `headline_terms`."""
        self._index = CopyIndex(self.entries) if discounts_copies else None
        self._by_headline = Multimap()
        self.removals = 0
        """How many entries have been removed. `_removed` has the serials of the latest."""
        self._removed: deque[int] = deque(maxlen=_REMEMBERED_REMOVALS)
        self._by_time: list[tuple[int, int]] = []
        """A heap of times and serials. A removed entry stays in it until it would have expired."""

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries.values())

    def since(self, serial: int) -> list[Entry]:
        """Return the articles from a serial on."""
        if not serial:
            return list(self)
        newest_first = reversed(self.entries.values())
        return list(takewhile(lambda entry: entry.serial >= serial, newest_first))[::-1]

    def prune(self, serials: set[int], removals: int) -> None:
        """Drop from a set the serials that have left since the day had so many `removals`."""
        if (lag := self.removals - removals) <= min(len(self._removed), len(serials)):
            serials.difference_update(islice(reversed(self._removed), lag))
        else:
            serials.intersection_update(self.entries.keys() & serials)

    def sample(self, most: int) -> list[Entry]:
        """Return up to `most` articles, evenly spaced by serial."""
        first, last = next(iter(self.entries)), next(reversed(self.entries))
        serials = (first + spread(last + 1 - first, most)).tolist()
        return list(filter(None, map(self.entries.get, serials)))

    def with_headlines(self, headlines: Iterable[str]) -> list[TermRow]:
        """Return the articles that have a link and one of these headlines."""
        serials = {serial for each in headlines for serial in self._by_headline.get(each.encode())}
        return [self.entries[serial].row for serial in sorted(serials)]

    def established(self, rows: Sequence[TermRow]) -> list[bool]:
        """Tell for each row whether its source has at least two articles besides these rows."""
        own = Counter([row.source for row in rows])
        return [self.sources[row.source] - own[row.source] >= _ESTABLISHED for row in rows]

    def add(self, entry: Entry, is_copy: bool | None = None) -> None:
        """Add the newest article. The index decides whether it is a copy, unless that is given."""
        row = entry.row
        self.entries[entry.serial] = self.by_id[row.id] = entry
        found = self._index is not None and (self._index.add(entry) or row.repeats_page)
        entry.is_copy = found if is_copy is None else is_copy
        if entry.is_copy:
            self.copies.add(entry.serial)
        heapq.heappush(self._by_time, (row.time, entry.serial))
        if row.url:
            self._by_headline.add(row.headline.encode(), entry.serial)
        self._count(entry, 1)

    def older_than(self, time: int) -> list[Entry]:
        """Return the articles from before a time, which must then be removed."""
        serials = []
        while self._by_time and self._by_time[0][0] < time:
            serials.append(heapq.heappop(self._by_time)[1])
        return list(filter(None, map(self.entries.get, sorted(serials))))

    def remove(self, gone: list[Entry]) -> list[Entry]:
        """Remove some articles. Return the copies that have become originals as a result."""
        successors: set[int] = set()
        self.removals += len(gone)
        self._removed.extend(map(serial_of, gone))
        for entry in gone:
            del self.entries[entry.serial]
            self.copies.discard(entry.serial)
            if self.by_id.get(entry.row.id) is entry:
                del self.by_id[entry.row.id]
            if self._index:
                successors |= self._index.remove(entry)
            if entry.row.url:
                self._by_headline.remove(entry.row.headline.encode(), entry.serial)
            self._count(entry, -1)
        promoted = []
        for entry in map(self.entries.__getitem__, sorted(successors & self.copies)):
            if self._index and not self._index.has_original(entry):
                entry.is_copy = False
                self.copies.remove(entry.serial)
                self.originals[entry.row.source] += 1
                promoted.append(entry)
        return promoted

    def _count(self, entry: Entry, sign: int) -> None:
        source, before = entry.row.source, self.sources[entry.row.source]
        self.source_squares += 2 * sign * before + 1
        self.headline_terms += sign * entry.headline_terms
        self.sources[source] = before + sign
        self.originals[source] += 0 if entry.is_copy else sign
        if not before + sign:
            del self.sources[source], self.originals[source]
