"""The assignments topic as the lines of `assignments.jsonl`: in order of ticks, without repeats."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from hotvent.streams.kafka.assignments import Change, change_in
from hotvent.streams.kafka.reading import Message


class AssignmentLines:
    """Remembers the newest tick that it has given, and that tick's articles."""

    def __init__(self) -> None:
        self._newest: datetime | None = None
        self._given: set[tuple[bytes, bool]] = set()

    def standing(self, messages: Iterable[Message]) -> Iterator[bytes]:
        """Yield the lines of a whole topic, but for those that a rebuild took back."""
        places = defaultdict[bytes, list[tuple[datetime, int, int, bool]]](list)
        with tempfile.TemporaryFile() as spool:
            for at, key, withdrawn, line in map(change_in, messages):
                if line:
                    places[key].append((at, spool.tell(), spool.write(line), withdrawn))
                else:
                    places[key] = [place for place in places[key] if place[0] <= at]
            in_order = sorted((*place, key) for key in places for place in places[key])
            for at, start, size, withdrawn, key in in_order:
                spool.seek(start)
                if self._is_new(change := Change(at, key, withdrawn, spool.read(size))):
                    yield change.line

    def new(self, messages: Iterable[Message]) -> Iterator[bytes]:
        """Yield the lines to append."""
        for change in map(change_in, messages):
            if not change.line:
                self._newest = None
            elif self._is_new(change):
                yield change.line

    def _is_new(self, change: Change) -> bool:
        if not self._newest or change.at > self._newest:
            self._newest, self._given = change.at, set()
        if change.at < self._newest or (change.key, change.withdrawn) in self._given:
            return False
        self._given.add((change.key, change.withdrawn))
        return True
