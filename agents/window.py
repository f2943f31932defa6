"""What the window agent holds: the `Timeline` and the `Detector`, fed from the rows topic."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from hotvent.agents.timeline import Release, Timeline
from hotvent.analysis.detector import Detector, IncompatibleState, meaning
from hotvent.analysis.parts import named_by_content
from hotvent.analysis.snapshots import Tick
from hotvent.config.settings import Settings
from hotvent.streams.kafka.arrivals import in_order_of_arrival
from hotvent.streams.kafka.messages import (
    Batch,
    Entry,
    Mark,
    NeedsRebuild,
    Progress,
    Stamp,
    from_json,
)
from hotvent.streams.late_records import TooLate, check_lateness


class Closed(NamedTuple):
    """A tick to publish."""

    tick: Tick
    stamp: Stamp


class TooOld(NamedTuple):
    """Articles that are older than the windows."""

    lane: str
    offsets: list[int]


class Window:
    """Turns messages into ticks. It does no I/O, and can be saved between any two messages."""

    def __init__(self, settings: Settings, parts: Mapping[str, bytes] = {}) -> None:
        self._settings = settings
        try:
            self.detector = Detector(settings, parts)
        except IncompatibleState as error:
            raise NeedsRebuild(error) from None
        self._timeline = Timeline(settings, parts)
        latest = [parts[name] for name in parts if name.startswith("latest/")]
        self.latest = from_json(latest[0], Tick) if latest else None

    def take(self, message: Batch | Mark) -> Iterator[Closed | TooOld]:
        for release in self._timeline.take(message):
            yield from self._add(release)
            for tick in self.detector.advance(release.until):
                self.latest = Tick(tick.terms, tick.topics, tick.alerts)
                if tick.at.timestamp() > self._timeline.published:
                    every, read_times = int(self._settings.every), self._timeline.take_read_times()
                    yield Closed(tick, Stamp(tick.at, every, release.offsets, read_times))

    def progress(self, now: float) -> Progress:
        return replace(
            self._timeline.progress(),
            every=int(self._settings.every),
            meaning=meaning(self._settings),
            tally=asdict(self.detector.tally),
            written_at=now,
        )

    def save(self, stored: Container[str] = ()) -> dict[str, bytes | None]:
        parts = self.detector.save(stored) | self._timeline.save(stored)
        if self.latest:
            name, content = named_by_content("latest", msgspec.json.encode(self.latest))
            parts[name] = None if name in stored else content()
        return parts

    def _add(self, release: Release) -> Iterator[TooOld]:
        lanes: list[list[Entry]] = []
        for lane, entries in release.entries.items():
            lanes.append([])
            late = []
            for entry in entries:
                try:
                    check_lateness(entry.row, self._settings, self.detector.clock, entry.reached)
                    lanes[-1].append(entry)
                except TooLate:
                    late.append(entry.offset)
            if offsets := self._timeline.in_topic(lane, late):
                yield TooOld(lane, offsets)
        self.detector.add(entry.row for entry in in_order_of_arrival(lanes))
