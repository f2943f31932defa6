"""Rows that wait for their tick."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from hotvent.analysis.parts import Part, named_by_content, pack, unpack
from hotvent.analysis.records import Engagement, Row, TermRow, Tombstone

_ROWS_PER_PART, _UPCOMING = 64, 2048
_KINDS: tuple[type[Row], ...] = (TermRow, Engagement, Tombstone)


class Backlog:
    """Gives rows back in an order that does not depend on how partitions were interleaved."""

    def __init__(self, parts: Mapping[str, bytes]) -> None:
        self._heap: list[tuple[int, str, int, Row]] = []
        self._arrivals = count()
        for name in sorted(name for name in parts if name.startswith("backlog/")):
            rows = unpack(parts[name], list[tuple[int, bytes]])
            self.add(unpack(row, _KINDS[kind]) for kind, row in rows)

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            heapq.heappush(self._heap, (row.time, row.id, next(self._arrivals), row))

    def earliest(self, articles_only: bool) -> int | None:
        if articles_only:
            return min(
                (row.time for *_, row in self._heap if isinstance(row, TermRow)), default=None
            )
        return self._heap[0][0] if self._heap else None

    def upcoming(self) -> Iterator[TermRow]:
        """Yield the articles at the top of the heap, which are mostly the earliest."""
        yield from (row for *_, row in sorted(self._heap[:_UPCOMING]) if isinstance(row, TermRow))

    def take(self, before: int) -> list[Row]:
        """Remove the rows dated before a time. Counts come last, to find their article."""
        rows = []
        while self._heap and self._heap[0][0] < before:
            rows.append(heapq.heappop(self._heap)[-1])
        return sorted(rows, key=lambda row: isinstance(row, Engagement))

    def parts(self) -> Iterator[Part]:
        rows = [(_KINDS.index(type(row)), pack(row)) for *_, row in sorted(self._heap)]
        for start in range(0, len(rows), _ROWS_PER_PART):
            yield named_by_content(
                f"backlog/{start:09}", pack(rows[start : start + _ROWS_PER_PART])
            )
