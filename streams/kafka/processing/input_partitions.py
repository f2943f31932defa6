"""One input partition, as the aligner sees it."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

import msgspec
from msgspec import Struct, field

from hotvent.streams.kafka.arrivals import PartitionClock
from hotvent.streams.kafka.messages import Batch, SegmentedRecord, unpack

# How far a producer that writes in order of time may still scatter records over partitions.
SETTLE_SECONDS = 2
_OFFSETS_PER_PART = 128


class InputPartition(Struct):
    """How far a partition has been read, in offsets and in time.

    Its offsets never go back: where the topic was made anew, they are Kafka's plus `base`.
    """

    received: int
    released: int
    """The offset up to which its rows have gone to the `Detector`."""
    broken: bool = False
    clock: PartitionClock = field(default_factory=PartitionClock)
    idle_at: float = 0
    """When its owner last found nothing more to read."""
    settled: int = 0
    """A time that the stream had reached well before that, so nothing older is still to come."""
    settling: int = 0
    settling_since: float = 0
    base: int = 0
    read_times: list[tuple[int, int, int]] = []
    """Those that are in no stamp yet, with Kafka's offsets."""

    def take(self, batch: Batch, span: int) -> list[SegmentedRecord]:
        """Return the entries that are new. A batch may repeat some or all of earlier ones."""
        start = self.received - self.base
        entries = [entry for entry in batch.entries if entry.offset >= start]
        for entry in entries:
            entry.offset += self.base
            entry.row = self.clock.admit(entry.row, entry.sets_clock, span)
            entry.reached = self.clock.newest
        if batch.stamped_ahead and batch.end > start:
            self._note_read_time(start, batch.end, int(batch.read_at))
        self.received = self.base + max(start, batch.end)
        return entries

    def start_again(self) -> None:
        """Go on with the first record of a topic that was made anew."""
        self.base, self.broken, self.read_times = self.received, False, []

    def in_topic(self, offset: int) -> int:
        """Return one of its offsets as Kafka numbers it now."""
        return max(0, offset - self.base)

    def mark_idle(self, idle_at: float, stream_time: int, now: float) -> None:
        """Note that it was found idle, and the time that the others have reached `now`."""
        self.idle_at = max(self.idle_at, idle_at)
        if idle_at >= self.settling_since + SETTLE_SECONDS:
            self.settled, self.settling, self.settling_since = self.settling, stream_time, now

    def _note_read_time(self, start: int, end: int, time: int) -> None:
        if self.read_times and self.read_times[-1][1:] == (start, time):
            start = self.read_times.pop()[0]
        self.read_times.append((start, end, time))


class Waiting(dict[str, deque[SegmentedRecord]]):
    """The entries of each partition that the `Detector` may not see yet, in order of offset."""

    def __missing__(self, partition: str) -> deque[SegmentedRecord]:
        return self.setdefault(partition, deque())

    def pop_before(self, partition: str, end: int, passed: int | None) -> list[SegmentedRecord]:
        """Remove the entries before an offset, up to the first with a later stream time."""
        queue, entries = self[partition], []
        while queue and queue[0].offset < end and (passed is None or queue[0].reached <= passed):
            entries.append(queue.popleft())
        return entries

    def parts(self) -> Iterator[tuple[str, Callable[[], bytes]]]:
        for partition, queue in self.items():
            for _, group in groupby(queue, lambda entry: entry.offset // _OFFSETS_PER_PART):
                yield _part(partition, list(group))

    def load(self, parts: Mapping[str, bytes]) -> None:
        for name in sorted(name for name in parts if name.startswith("waiting/")):
            partition, entries = unpack(parts[name], tuple[str, list[SegmentedRecord]])
            self[partition].extend(entries)


def _part(partition: str, entries: list[SegmentedRecord]) -> tuple[str, Callable[[], bytes]]:
    name = f"waiting/{partition}/{entries[0].offset:020}-{entries[-1].offset}"
    return name, lambda: msgspec.msgpack.encode((partition, entries))
