"""The assignments topic as the lines of `assignments.jsonl`: in order of ticks, without repeats."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain

from hotvent.streams.kafka.assignments import change_in
from hotvent.streams.kafka.reading import Message


class AssignmentLines:
    """Remembers the newest tick that it has given, and that tick's lines."""

    def __init__(self) -> None:
        self._newest: datetime | None = None
        self._given: set[int] = set()

    def standing(self, messages: Iterable[Message]) -> Iterator[bytes]:
        """Yield the lines of a whole topic, but for those that a rebuild took back."""
        places = defaultdict[bytes, list[tuple[datetime, int, int]]](list)
        with tempfile.TemporaryFile() as spool:
            for at, key, _, line in map(change_in, messages):
                if line:
                    places[key].append((at, spool.tell(), spool.write(line)))
                else:
                    places[key] = [place for place in places[key] if place[0] <= at]
            for at, start, size in sorted(chain.from_iterable(places.values())):
                spool.seek(start)
                if self._is_new(at, line := spool.read(size)):
                    yield line

    def new(self, messages: Iterable[Message]) -> Iterator[bytes]:
        """Yield the lines to append."""
        for change in map(change_in, messages):
            if not change.line:
                self._newest = None
            elif self._is_new(change.at, change.line):
                yield change.line

    def _is_new(self, at: datetime, line: bytes) -> bool:
        if not self._newest or at > self._newest:
            self._newest, self._given = at, set()
        if at < self._newest or hash(line) in self._given:
            return False
        self._given.add(hash(line))
        return True
