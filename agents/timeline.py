"""Decides when ticks close, and which rows they see.

It reads no clock: all it knows of time comes in the messages of the rows topic. So whoever reads
that topic again, after a crash, makes the same decisions.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from hotvent.agents.input_topics import InputTopics
from hotvent.agents.lanes import SETTLE_SECONDS, Lane, Waiting
from hotvent.analysis.grid import tick_after
from hotvent.analysis.parts import changes, named_by_content
from hotvent.analysis.records import TermRow
from hotvent.config.settings import Settings
from hotvent.config.values import MINUTE
from hotvent.streams.kafka.messages import (
    Batch,
    Entry,
    Mark,
    Offsets,
    Progress,
    ReadTimes,
    TopicIds,
    lane_of,
    place_of,
    unpack,
)
from hotvent.streams.watermarks import pause_before_live

# The most rows that one lane may be ahead by. It is more than `send` writes between two marks.
LEAD = 2500
_ABANDONED_AFTER = 5 * MINUTE
# So many articles in a row, all dated ahead, are a live source with a wrong clock or time zone.
_AHEAD_TO_GO_LIVE = 20


class Release(NamedTuple):
    """Rows for the `Detector`, after which the ticks up to `until` close."""

    entries: dict[str, list[Entry]]
    offsets: Offsets
    until: int


class _State(Struct, tag="timeline/1"):
    partitions: dict[str, int] = {}
    lanes: dict[str, Lane] = {}
    marks: list[Mark] = []
    """Those whose offsets are still to be reached."""
    open_send: Mark | None = None
    published: int = 0
    """Ticks up to here were published before a rebuild."""
    closed: int = 0
    now: float = 0
    dated_ahead: int = 0
    lag: int | None = None
    """The least age that an article had when it was read. It falls while history is written."""
    live: bool = False
    live_at: float = 0
    """If `live`, a lane that is idle after this time follows the wall clock."""
    topics: InputTopics = field(default_factory=InputTopics)


class Timeline:
    """Puts the lanes in step. Within a `send` its marks rule; elsewhere the slowest lane does."""

    def __init__(self, settings: Settings, parts: Mapping[str, bytes] = {}) -> None:
        self._settings = settings
        stored = [parts[name] for name in parts if name.startswith("timeline/")]
        self._state = unpack(stored[0], _State) if stored else _State()
        self._waiting = Waiting()
        self._waiting.load(parts)

    @property
    def published(self) -> int:
        return self._state.published

    def take(self, message: Batch | Mark) -> Iterator[Release]:
        state = self._state
        if isinstance(message, Batch):
            self._receive(message)
        elif message.kind == "origin":
            state.published, state.topics = message.time, InputTopics(dict(message.topic_ids))
            state.lanes = {name: Lane(offset, offset) for name, offset in message.offsets.items()}
        else:
            self._queue(message)
        if not state.partitions or not all(name in state.lanes for name in self._names()):
            return
        while state.marks and not self._short_of(state.marks[0]):
            yield self._obey(state.marks.pop(0))
        if not state.open_send:
            yield from self._follow_the_slowest()

    def progress(self) -> Progress:
        state = self._state
        slowest = [name for name in self._names() if name not in state.lanes]
        ahead = []
        if not slowest and state.marks:
            slowest = self._short_of(state.marks[0])
            ahead = [name for name in self._names() if name not in slowest]
        if not state.open_send and (times := self._times()):
            passed = min(times.values())
            slowest = [name for name, time in times.items() if time == passed]
            ahead += [name for name in times if self._leads(name, passed)]
        return Progress(
            offsets={name: lane.in_topic(lane.received) for name, lane in state.lanes.items()},
            ahead=[name for name in ahead if len(self._waiting[name]) > LEAD],
            broken=[name for name, lane in state.lanes.items() if lane.broken],
            slowest=slowest,
            closed=state.closed,
            sending=bool(state.marks or state.open_send),
            live=state.live and state.now >= state.live_at,
            topic_ids=state.topics.ids,
            recreated=state.topics.recreated,
        )

    def take_read_times(self) -> ReadTimes:
        """Return what a recording needs to judge fast timestamps as the workers did, once."""
        times = {}
        for name, lane in self._state.lanes.items():
            if lane.read_times:
                times[name], lane.read_times = lane.read_times, []
        return times

    def in_topic(self, name: str, offsets: Iterable[int]) -> list[int]:
        """Return the Kafka offsets of a lane's entries, but for those of a deleted topic."""
        base = self._state.lanes[name].base
        return [offset - base for offset in offsets if offset >= base]

    def save(self, stored: Container[str]) -> dict[str, bytes | None]:
        head = named_by_content("timeline", msgspec.msgpack.encode(self._state))
        return changes([head, *self._waiting.parts()], stored)

    def _receive(self, batch: Batch) -> None:
        state = self._state
        state.now = max(state.now, batch.read_at)
        if state.topics.stale(batch.topic_ids, batch.read_at):
            return
        self._adopt(batch.topic_ids, state.now)
        known = state.partitions  # not every worker sees an added partition at once
        state.partitions = {
            name: max(n, known.get(name, 0)) for name, n in batch.partitions.items()
        }
        lane = state.lanes.setdefault(batch.lane, Lane(batch.start, batch.start))
        lane.broken = batch.start > lane.in_topic(lane.received)
        if lane.broken:
            return
        for entry in lane.take(batch, self._settings.windows.total):
            self._waiting[batch.lane].append(entry)
            self._notice(entry, batch.read_at)
        if batch.idle_at:
            newest = max(lane.clock.newest for lane in state.lanes.values())
            lane.rest(batch.idle_at, newest, state.now)

    def _queue(self, mark: Mark) -> None:
        """Hold a mark until its offsets are reached. Those of a deleted topic never will be."""
        state = self._state
        stale = state.topics.stale(mark.topic_ids, seen_at=0)
        ids = {name: topic_id for name, topic_id in mark.topic_ids.items() if name not in stale}
        for name in self._adopt(ids, max(state.now, mark.written_at)):
            state.partitions[name] = sum(place_of(lane)[0] == name for lane in mark.offsets)
        offsets = {lane: n for lane, n in mark.offsets.items() if place_of(lane)[0] not in stale}
        offsets |= {name: lane.base + offsets.get(name, 0) for name, lane in state.lanes.items()}
        state.marks.append(replace(mark, offsets=offsets))

    def _adopt(self, ids: TopicIds, now: float) -> list[str]:
        """Start again in the topics that were made anew, and return them. Waiting rows stay."""
        state = self._state
        new = [name for name in ids if state.topics.adopt(name, ids[name], now)]
        for name in new:
            state.partitions.pop(name, None)
            lanes = {key: lane for key, lane in state.lanes.items() if place_of(key)[0] == name}
            for lane in lanes.values():
                lane.start_again()
            for mark in state.marks:
                for key in [key for key in mark.offsets if place_of(key)[0] == name]:
                    mark.offsets[key] = min(
                        mark.offsets[key], lanes[key].base if key in lanes else 0
                    )
        return new

    def _notice(self, entry: Entry, read_at: float) -> None:
        """See whether an entry makes the stream live, or shows that a `send` was abandoned."""
        state, span, send = self._state, self._settings.windows.total, self._state.open_send
        if send and not state.marks and entry.arrival > send.written_at + _ABANDONED_AFTER:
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

    def _obey(self, mark: Mark) -> Release:
        self._state.open_send = None if mark.kind == "end" else mark
        mark = replace(mark, time=min(mark.time, int(self._state.now) + 1))  # a sender's fast clock
        return self._release(mark, None, mark.closes(self._settings))

    def _follow_the_slowest(self) -> Iterator[Release]:
        state, settings = self._state, self._settings
        passed = min(self._times().values())
        until = passed - settings.lateness
        if tick_after(state.closed, settings.every, settings.zone) <= until:
            yield self._release(state.marks[0] if state.marks else None, passed, until)

    def _times(self) -> dict[str, int]:
        """Return the time that each lane has passed. One that waits for a `send` has no say."""
        state, times = self._state, {}
        for name in self._short_of(state.marks[0]) if state.marks else self._names():
            lane = state.lanes.get(name) or Lane(0, 0)
            live = state.live and lane.idle_at >= state.live_at
            idle = 0 if state.marks else int(lane.idle_at) if live else lane.settled
            times[name] = max(lane.clock.newest, idle)
        return times

    def _release(self, mark: Mark | None, passed: int | None, until: int) -> Release:
        """Let go of the entries before a mark, as far as each lane's time had not `passed`."""
        state, entries = self._state, {}
        for name, lane in sorted(state.lanes.items()):
            end = min(lane.received, mark.offsets.get(name, 0)) if mark else lane.received
            entries[name] = self._waiting.pop_before(name, end, passed)
            left = self._waiting[name]
            lane.released = max(lane.released, min(end, left[0].offset) if left else end)
        state.closed = max(state.closed, until)
        offsets = {name: lane.in_topic(lane.released) for name, lane in sorted(state.lanes.items())}
        return Release(entries, offsets, state.closed)

    def _short_of(self, mark: Mark) -> list[str]:
        received = {name: lane.received for name, lane in self._state.lanes.items()}
        return [
            name for name in self._names() if received.get(name, -1) < mark.offsets.get(name, 0)
        ]

    def _leads(self, name: str, passed: int) -> bool:
        queue = self._waiting[name]
        return len(queue) > LEAD and queue[-LEAD].reached > passed

    def _names(self) -> list[str]:
        counts = self._state.partitions.items()
        return [lane_of(topic, number) for topic, count in counts for number in range(count)]
