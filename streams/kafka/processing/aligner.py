"""Decides when ticks close, and which rows they see.

It reads no clock: all it knows of time comes in the messages of the rows topic. So whoever reads
that topic again, after a crash, makes the same decisions.
"""

from collections.abc import Container, Iterator, Mapping

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from hotvent.analysis.grid import tick_after
from hotvent.analysis.parts import changes, named_by_content
from hotvent.analysis.records import TermRow
from hotvent.config.settings import Settings
from hotvent.config.values import MINUTE
from hotvent.streams.kafka.arrivals import in_order_of_arrival
from hotvent.streams.kafka.messages import (
    Batch,
    ControlMessage,
    Progress,
    ReadTimes,
    Release,
    Released,
    SegmentedRecord,
    TopicIds,
    parse_partition,
    partition_name,
    unpack,
)
from hotvent.streams.kafka.processing.input_partitions import (
    SETTLE_SECONDS,
    InputPartition,
    Waiting,
)
from hotvent.streams.kafka.processing.input_topics import InputTopics
from hotvent.streams.watermarks import pause_before_live

# The most rows that a partition may lead by. `send` writes fewer between two control messages.
MAX_LEAD = 2500
_ABANDONED_AFTER = 5 * MINUTE
# So many articles in a row, all dated ahead, are a live source with a wrong clock or time zone.
_AHEAD_TO_GO_LIVE = 20


class _State(Struct, tag="timeline/1"):
    partition_counts: dict[str, int] = field(default_factory=dict, name="partitions")
    partitions: dict[str, InputPartition] = field(default_factory=dict, name="lanes")
    controls: list[ControlMessage] = field(default_factory=list, name="marks")
    """Those whose offsets are still to be reached."""
    open_send: ControlMessage | None = None
    published: int = 0
    """Ticks up to here were published before a rebuild."""
    closed: int = 0
    now: float = 0
    dated_ahead: int = 0
    lag: int | None = None
    """The least age that an article had when it was read. It falls while history is written."""
    live: bool = False
    live_at: float = 0
    """If `live`, a partition that is idle after this time follows the wall clock."""
    topics: InputTopics = field(default_factory=InputTopics)


class WatermarkAligner:
    """The watermark is set by control messages in a `send`, else by the slowest partition."""

    def __init__(self, settings: Settings, parts: Mapping[str, bytes] = {}) -> None:
        self._settings = settings
        stored = [parts[name] for name in parts if name.startswith("timeline/")]
        self._state = unpack(stored[0], _State) if stored else _State()
        self._waiting = Waiting()
        self._waiting.load(parts)

    def position(self) -> Release:
        """Return a release of nothing, at the offsets and the time of the last."""
        state = self._state
        partitions = sorted(state.partitions.items())
        offsets = {name: partition.released for name, partition in partitions}
        return Release(
            start=offsets,
            end=offsets,
            bases={name: partition.base for name, partition in partitions if partition.base},
            entries=[],
            closed=state.closed,
            until=state.closed,
            published=state.published,
        )

    def take(self, message: Batch | ControlMessage) -> Iterator[Release]:
        state = self._state
        if isinstance(message, Batch):
            self._receive(message)
        elif message.kind == "origin":
            state.published, state.topics = message.time, InputTopics(dict(message.topic_ids))
            state.partitions = {
                name: InputPartition(offset, offset) for name, offset in message.offsets.items()
            }
        else:
            self._queue(message)
        if not state.partition_counts or not state.partitions.keys() >= set(self._names()):
            return
        while state.controls and not self._short_of(state.controls[0]):
            yield self._apply(state.controls.pop(0))
        if not state.open_send:
            yield from self._advance_watermark()

    def progress(self) -> Progress:
        state = self._state
        slowest = [name for name in self._names() if name not in state.partitions]
        ahead = []
        if not slowest and state.controls:
            slowest = self._short_of(state.controls[0])
            ahead = [name for name in self._names() if name not in slowest]
        if not state.open_send and (times := self._times()):
            passed = min(times.values())
            slowest = [name for name, time in times.items() if time == passed]
            ahead += [name for name in times if self._leads(name, passed)]
        return Progress(
            offsets={
                name: partition.in_topic(partition.received)
                for name, partition in state.partitions.items()
            },
            ahead=[name for name in ahead if len(self._waiting[name]) > MAX_LEAD],
            broken=[name for name, partition in state.partitions.items() if partition.broken],
            slowest=slowest,
            closed=state.closed,
            sending=bool(state.controls or state.open_send),
            live=state.live and state.now >= state.live_at,
            topic_ids=state.topics.ids,
            recreated=state.topics.recreated,
        )

    def take_read_times(self) -> ReadTimes:
        """Return what a recording needs to judge fast timestamps as the workers did, once."""
        times = {}
        for name, partition in self._state.partitions.items():
            if partition.read_times:
                times[name], partition.read_times = partition.read_times, []
        return times

    def save(self, stored: Container[str]) -> dict[str, bytes | None]:
        head = named_by_content("timeline", msgspec.msgpack.encode(self._state))
        return changes([head, *self._waiting.parts()], stored)

    def _receive(self, batch: Batch) -> None:
        state = self._state
        state.now = max(state.now, batch.read_at)
        if state.topics.stale(batch.topic_ids, batch.read_at):
            return
        self._adopt(batch.topic_ids, state.now)
        known = state.partition_counts  # not every worker sees an added partition at once
        state.partition_counts = {
            name: max(n, known.get(name, 0)) for name, n in batch.partitions.items()
        }
        partition = state.partitions.setdefault(
            batch.partition, InputPartition(batch.start, batch.start)
        )
        partition.broken = batch.start > partition.in_topic(partition.received)
        if partition.broken:
            return
        for entry in partition.take(batch, self._settings.windows.total):
            self._waiting[batch.partition].append(entry)
            self._observe(entry, batch.read_at)
        if batch.idle_at:
            newest = max(partition.clock.newest for partition in state.partitions.values())
            partition.mark_idle(batch.idle_at, newest, state.now)

    def _queue(self, control: ControlMessage) -> None:
        """Hold a control message until its offsets are reached, but for those of deleted topics."""
        state = self._state
        stale = state.topics.stale(control.topic_ids, seen_at=0)
        ids = {name: topic_id for name, topic_id in control.topic_ids.items() if name not in stale}
        for name in self._adopt(ids, max(state.now, control.written_at)):
            state.partition_counts[name] = sum(
                parse_partition(partition)[0] == name for partition in control.offsets
            )
        offsets = {p: n for p, n in control.offsets.items() if parse_partition(p)[0] not in stale}
        offsets |= {
            name: partition.base + offsets.get(name, 0)
            for name, partition in state.partitions.items()
        }
        state.controls.append(replace(control, offsets=offsets))

    def _adopt(self, ids: TopicIds, now: float) -> list[str]:
        """Start again in the topics that were made anew, and return them. Waiting rows stay."""
        state = self._state
        new = [name for name in ids if state.topics.adopt(name, ids[name], now)]
        for name in new:
            state.partition_counts.pop(name, None)
            partitions = {
                key: partition
                for key, partition in state.partitions.items()
                if parse_partition(key)[0] == name
            }
            for partition in partitions.values():
                partition.start_again()
            for control in state.controls:
                for key in [key for key in control.offsets if parse_partition(key)[0] == name]:
                    control.offsets[key] = min(
                        control.offsets[key], partitions[key].base if key in partitions else 0
                    )
        return new

    def _observe(self, entry: SegmentedRecord, read_at: float) -> None:
        """Note whether an entry makes the stream live, or shows that a `send` was abandoned."""
        state, span, send = self._state, self._settings.windows.total, self._state.open_send
        if send and not state.controls and entry.arrival > send.written_at + _ABANDONED_AFTER:
            state.open_send = None
        if not isinstance(row := entry.row, TermRow):
            return
        state.dated_ahead = 0 if entry.sets_clock else state.dated_ahead + 1
        # One article that is dated ahead says little of the stream, so it waits the longest.
        believed = entry.sets_clock or state.dated_ahead >= _AHEAD_TO_GO_LIVE
        lag = int(read_at) - row.time if believed else max(span, int(read_at) - row.time)
        if row.time >= state.closed and (state.lag is None or lag < state.lag - MINUTE):
            state.lag, state.live = lag, lag <= span
            state.live_at = read_at + SETTLE_SECONDS + pause_before_live(lag)

    def _apply(self, control: ControlMessage) -> Release:
        self._state.open_send = None if control.kind == "end" else control
        now = int(self._state.now) + 1  # the sender's clock may be fast
        control = replace(control, time=min(control.time, now))
        return self._release(control, None, control.closes(self._settings))

    def _advance_watermark(self) -> Iterator[Release]:
        state, settings = self._state, self._settings
        passed = min(self._times().values())
        until = passed - settings.lateness
        if tick_after(state.closed, settings.every, settings.zone) <= until:
            yield self._release(state.controls[0] if state.controls else None, passed, until)

    def _times(self) -> dict[str, int]:
        """Return each partition's watermark, but for those that wait for a control message."""
        state, times = self._state, {}
        for name in self._short_of(state.controls[0]) if state.controls else self._names():
            partition = state.partitions.get(name) or InputPartition(0, 0)
            live = state.live and partition.idle_at >= state.live_at
            idle = 0 if state.controls else int(partition.idle_at) if live else partition.settled
            times[name] = max(partition.clock.newest, idle)
        return times

    def _release(self, control: ControlMessage | None, passed: int | None, until: int) -> Release:
        """Release the entries before a control message, up to the stream time `passed`."""
        state, before, queues = self._state, self.position(), []
        for name, partition in sorted(state.partitions.items()):
            end = (
                min(partition.received, control.offsets.get(name, 0))
                if control
                else partition.received
            )
            entries = self._waiting.pop_before(name, end, passed)
            queues.append([Released(name, entry) for entry in entries])
            left = self._waiting[name]
            partition.released = max(partition.released, min(end, left[0].offset) if left else end)
        state.closed = max(state.closed, until)
        merged = list(in_order_of_arrival(queues))
        return replace(before, end=self.position().end, entries=merged, until=state.closed)

    def _short_of(self, control: ControlMessage) -> list[str]:
        received = {name: partition.received for name, partition in self._state.partitions.items()}
        return [
            name for name in self._names() if received.get(name, -1) < control.offsets.get(name, 0)
        ]

    def _leads(self, name: str, passed: int) -> bool:
        queue = self._waiting[name]
        return len(queue) > MAX_LEAD and queue[-MAX_LEAD].reached > passed

    def _names(self) -> list[str]:
        counts = self._state.partition_counts.items()
        return [partition_name(topic, number) for topic, count in counts for number in range(count)]
