"""The channels' `Detector`s. Each one's state is committed together with its ticks."""

import time
from collections.abc import Callable, Iterable, Sequence

from hotvent.analysis.channels import ChannelDetector, Router
from hotvent.analysis.records import Record, Row
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.snapshots import Alert, Tick
from hotvent.config.settings import Settings
from hotvent.history.writer import HistoryWriter
from hotvent.web.server import Server

_COMMIT_SECONDS = 1

Routed = tuple[Record, Sequence[str]]
"""A record, and the channels that it is for."""


class StoredDetector:
    """One channel's detector, restored from its history and committed to it."""

    def __init__(self, settings: Settings, channel: str, history: HistoryWriter) -> None:
        parts = history.progress()
        self.detector, self.history = ChannelDetector(settings, channel, parts), history
        self._stored, self._unsaved = set(parts), False

    def add(self, row: Row) -> None:
        self.detector.add([row])
        self._unsaved = True

    def publish(self, tick: Tick) -> None:
        self.history.add(tick)
        self._unsaved = True

    def commit(self) -> None:
        if self._unsaved:
            parts = self.detector.save(self._stored)
            self.history.commit(parts)
            self._stored, self._unsaved = set(parts), False


class Engine:
    """After a crash each channel carries on from its last commit. No reader has seen past that."""

    def __init__(
        self, settings: Settings, server: Server, submit: Callable[[list[Alert]], object]
    ) -> None:
        self._server, self._submit, self._lateness = server, submit, settings.lateness
        self._committed_at = time.monotonic()
        self._start(settings)
        server.set_term_lookup(lambda channel, term: self.channels[channel].detector.evidence(term))

    def add(self, routed: Sequence[Routed]) -> None:
        """Segment each record once, and add it to its channels."""
        routed = [(record, channels) for record, channels in routed if channels]
        rows = self._segmenter.rows([record for record, _ in routed])
        for row, (_, channels) in zip(rows, routed, strict=True):
            for name in channels:
                self.channels[name].add(row)

    def advance(self, until: float, channels: Iterable[str] | None = None) -> None:
        """Close the ticks up to a time, but none whose records may still be on their way."""
        until = int(min(until, time.time() - self._lateness))
        for name in self.channels if channels is None else channels:
            for tick in self.channels[name].detector.advance(until):
                self._submit(tick.alerts)  # before the commit: the outbox knows a repeat by its id
                self.channels[name].publish(tick)
                if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
                    self.commit()
                    self._server.run_pending()

    def correct(self, settings: Settings) -> None:
        """Carry on under new corrections, just as a restart would."""
        self.commit()
        self._start(settings)

    def show_corrections(self) -> None:
        """Close a tick for new corrections, where the wall clock closes none."""
        for name, channel in self.channels.items():
            if tick := channel.detector.correction_tick:
                self.advance(tick, [name])

    def commit(self) -> None:
        for channel in self.channels.values():
            channel.commit()
        self._committed_at = time.monotonic()

    def _start(self, settings: Settings) -> None:
        self.router, self._segmenter = Router(settings), Segmenter(settings)
        self.channels = {
            name: StoredDetector(settings, name, history)
            for name, history in self._server.histories.items()
        }
