"""How a Kafka record's time is judged: by the workers, and in the same way from a recording."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from msgspec import Struct

from hotvent.analysis.records import Record, Row, Tombstone
from hotvent.config.values import MINUTE
from hotvent.streams.decoding import BadRecord, Decoder, as_arrived
from hotvent.streams.decoding.ids import bounded

# The arrival of a record with no timestamp: no date is ahead of it, and none is near it.
_NEVER = int(datetime(9000, 1, 1, tzinfo=UTC).timestamp())
_CLOCK_SKEW = MINUTE
_R = TypeVar("_R", Record, Row)


class _Arriving(Protocol):
    @property
    def arrival(self) -> int: ...


_A = TypeVar("_A", bound=_Arriving)


def arrival_of(timestamp_ms: int | None, read_at: float = _NEVER) -> int:
    """Return a record's Kafka timestamp in seconds, but no time after it was read.

    The timestamp usually comes from the producer's clock, which may be fast.
    """
    stamped = timestamp_ms // 1000 if timestamp_ms and timestamp_ms > 0 else _NEVER
    return min(stamped, int(read_at))


def receive(
    decoder: Decoder, key: bytes | None, value: bytes | None, arrival: int
) -> tuple[Record, bool]:
    """Return the record in a message, and whether its time may move the clock."""
    if value is not None:
        record = decoder.decode(value, key)
        return as_arrived(record, arrival), record.time <= arrival + _CLOCK_SKEW
    if not key:
        raise BadRecord("the record has no value, and no key that names an article to withdraw")
    article_id = bounded(key.decode(errors="replace"))
    return Tombstone(article_id, datetime.fromtimestamp(arrival, UTC)), False


class PartitionClock(Struct):
    """The time that one partition's own records have reached."""

    newest: int = 0
    previous: int = 0

    def admit(self, row: _R, sets_clock: bool, span: int) -> _R:
        """Move on with a row, and return it as it is to count. `span` is TW."""
        if sets_clock:
            # A leap of more than TW may be a wrong date, until the next record agrees.
            if any(abs(row.time - t) <= span for t in (self.newest or row.time, self.previous)):
                self.newest = max(self.newest, row.time)
            self.previous = row.time
        elif isinstance(row, Tombstone) and row.time > max(self.newest, self.previous) + span:
            return Tombstone(row.id, datetime.fromtimestamp(self.newest, UTC))  # history's "now"
        return row


def in_order_of_arrival(partitions: Iterable[Iterable[_A]]) -> Iterator[_A]:
    """Merge partitions, keeping the order within each. Ties go to the earlier partition."""
    return heapq.merge(*partitions, key=lambda item: item.arrival)
