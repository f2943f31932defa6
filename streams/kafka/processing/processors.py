"""What each partition of the rows topic is fed to. Both kinds can be saved between two messages.

The `StreamProcessor` of partition 0 cuts the input into ticks once, for all channels. Each other
partition has the `ChannelProcessor` of one channel.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from hotvent.analysis.channels import ChannelDetector
from hotvent.analysis.detector import IncompatibleState, state_fingerprint
from hotvent.analysis.grid import tick_after
from hotvent.analysis.parts import Part, changes, named_by_content, part_of
from hotvent.analysis.snapshots import Tick
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.streams.kafka.history import stamp_record
from hotvent.streams.kafka.messages import (
    Batch,
    ControlMessage,
    NeedsRebuild,
    Offsets,
    Progress,
    Release,
    Stamp,
    from_json,
    unpack,
)
from hotvent.streams.kafka.processing.aligner import WatermarkAligner
from hotvent.streams.kafka.processing.catch_up import Gap, read_gap
from hotvent.streams.kafka.processing.routing import in_batches, share_of
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.topics import Topics
from hotvent.streams.late_records import TooLate, check_lateness

_ALIGNER_PARTS = ("timeline/", "waiting/")


class Closed(NamedTuple):
    """A tick to publish."""

    tick: Tick
    stamp: Stamp


class TooOld(NamedTuple):
    """Articles that are older than the windows."""

    partition: str
    offsets: list[int]


class Forward(NamedTuple):
    """Records that the broker must have before the processor goes on."""

    records: list[Outgoing]


Outcome = Closed | TooOld | Forward | None
"""None only gives the caller a turn, in work that is long."""


class _Position(Struct, tag="position/1"):
    """The input that a channel has had, and the time up to which its ticks are closed."""

    offsets: Offsets = {}
    closed: int = 0


class ChannelProcessor:
    """Ranks one channel. It drops what a release repeats, and reads any gap from the input."""

    def __init__(self, settings: Settings, channel: str, parts: Mapping[str, bytes] = {}) -> None:
        self._settings, self.channel = settings, channel
        try:
            own = parts if part_of("header", parts) else {}
            self.detector = ChannelDetector(settings, channel, own)
        except IncompatibleState as error:
            raise NeedsRebuild(error) from None
        position, latest = part_of("position", parts), part_of("latest", parts)
        self.position = unpack(position, _Position) if position else _Position()
        self.latest = from_json(latest, Tick) if latest else None

    @property
    def clock(self) -> int:
        return self.detector.clock

    def process(self, value: bytes) -> Iterator[Outcome]:
        return self.take(unpack(value, Release))

    def take(self, release: Release) -> Iterator[Closed | None]:
        had, closed, in_topics = self.position.offsets, self.position.closed, release.in_topics
        if any(offset > had.get(name, 0) for name, offset in release.start.items()):
            gap = Gap(in_topics(had), in_topics(release.start), closed, release.closed)
            for rows, until, offsets in read_gap(self._settings, self.channel, gap):
                self.detector.add(rows)
                yield from self._advance(until, offsets, release.published)
                yield None
        new = (one for one in release.entries if one.entry.offset >= had.get(one.partition, 0))
        self.detector.add(one.entry.row for one in new)
        had |= {name: max(end, had.get(name, 0)) for name, end in release.end.items()}
        yield from self._advance(release.until, in_topics(release.end), release.published)
        self.position.closed = max(closed, release.until)

    def save(self, stored: Container[str] = ()) -> dict[str, bytes | None]:
        parts = [named_by_content("position", msgspec.msgpack.encode(self.position))]
        if self.latest:
            parts.append(named_by_content("latest", msgspec.json.encode(self.latest)))
        return self.detector.save(stored) | changes(parts, stored)

    def _advance(self, until: int, offsets: Offsets, published: int) -> Iterator[Closed | None]:
        for tick in self.detector.advance(until):
            self.latest = Tick(tick.terms, tick.topics, tick.alerts)
            stamp = Stamp(tick.at, int(self._settings.every), offsets)
            yield Closed(tick, stamp) if tick.at.timestamp() > published else None


class StreamProcessor:
    """Aligns the input, forwards each channel's share, and then ranks the whole stream.

    `channels` gives the partition of each named channel. While the whole stream is switched off,
    its stored state is kept as it is.
    """

    def __init__(
        self, settings: Settings, parts: Mapping[str, bytes] = {}, channels: Mapping[str, int] = {}
    ) -> None:
        self._settings, self._topics, self._channels = settings, Topics(settings), dict(channels)
        self._aligner, self._announced = WatermarkAligner(settings, parts), False
        self.whole = (
            ChannelProcessor(settings, WHOLE_STREAM, parts) if settings.whole_stream else None
        )
        names = [name for name in parts if not name.startswith(_ALIGNER_PARTS)]
        self._kept: list[Part] = [(name, partial(parts.__getitem__, name)) for name in names]
        if names and not part_of("position", parts):  # stored before there were channels
            position = _Position((at := self._aligner.position()).end, at.closed)
            self._kept.append(named_by_content("position", msgspec.msgpack.encode(position)))
            if self.whole:
                self.whole.position = position

    @property
    def clock(self) -> int:
        """The last tick that has closed."""
        return self.whole.clock if self.whole else self._last_tick(self._aligner.position().closed)

    def process(self, value: bytes) -> Iterator[Outcome]:
        return self.take(unpack(value, Batch | ControlMessage))  # type: ignore[arg-type]

    def take(self, message: Batch | ControlMessage) -> Iterator[Outcome]:
        if not self._announced and (position := self._aligner.position()).closed:
            yield from self._route(position)  # a new channel need not wait for more input
        self._announced = True
        for release in self._aligner.take(message):
            yield from self._drop_late(release)
            yield from self._route(release)

    def progress(self, now: float) -> Progress:
        return replace(
            self._aligner.progress(),
            every=int(self._settings.every),
            meaning=state_fingerprint(self._settings),
            tally=asdict(self.whole.detector.tally) if self.whole else {},
            written_at=now,
            channels=self._channels,
        )

    def save(self, stored: Container[str] = ()) -> dict[str, bytes | None]:
        whole = self.whole.save(stored) if self.whole else changes(self._kept, stored)
        return whole | self._aligner.save(stored)

    def _drop_late(self, release: Release) -> Iterator[TooOld]:
        clock = self.whole.clock if self.whole else self._last_tick(release.closed)
        entries, late = [], defaultdict[str, list[int]](list)
        for one in release.entries:
            try:
                check_lateness(one.entry.row, self._settings, clock, one.entry.reached)
                entries.append(one)
            except TooLate:
                if (offset := one.entry.offset - release.bases.get(one.partition, 0)) >= 0:
                    late[one.partition].append(offset)
        release.entries = entries
        yield from map(TooOld._make, late.items())

    def _route(self, release: Release) -> Iterator[Outcome]:
        records = (
            [] if self.whole else [stamp_record(self._topics, s) for s in self._stamps(release)]
        )
        for partition in self._channels.values():
            values = map(msgspec.msgpack.encode, in_batches(share_of(release, partition)))
            records += [Outgoing(self._topics.rows, None, v, partition=partition) for v in values]
        if records:
            yield Forward(records)
        for closed in self.whole.take(share_of(release, 0)) if self.whole else ():
            if closed:
                closed.stamp.read_times = self._aligner.take_read_times()
            yield closed

    def _stamps(self, release: Release) -> Iterator[Stamp]:
        """Stamp a release's first and last tick, which is all that a replay of it needs."""
        every, zone, last = (
            self._settings.every,
            self._settings.zone,
            self._last_tick(release.until),
        )
        first = tick_after(release.closed, every, zone) if release.closed else last
        for at in sorted({first, last}):
            if max(release.closed, release.published) < at <= release.until:
                offsets, read_times = (
                    release.in_topics(release.end),
                    self._aligner.take_read_times(),
                )
                yield Stamp(datetime.fromtimestamp(at, zone), int(every), offsets, read_times)

    def _last_tick(self, time: int) -> int:
        return time and tick_after(
            time - self._settings.every, self._settings.every, self._settings.zone
        )
