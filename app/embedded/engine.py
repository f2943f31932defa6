"""A `Detector` whose state is committed together with the ticks that it publishes."""

import time
from collections.abc import Callable, Mapping, Sequence

from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Record
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.snapshots import Alert
from hotvent.config.settings import Settings
from hotvent.web.server import Server

_COMMIT_SECONDS = 1


class Engine:
    """After a crash it carries on from its last commit, and no reader has seen past that."""

    def __init__(
        self, settings: Settings, server: Server, submit: Callable[[list[Alert]], object]
    ) -> None:
        self._server, self._submit, self._lateness = server, submit, settings.lateness
        parts = server.history.progress()
        self._stored, self._unsaved, self._committed_at = set(parts), False, time.monotonic()
        self._start(settings, parts)

    @property
    def clock(self) -> int:
        return self._detector.clock

    def add(self, records: Sequence[Record]) -> None:
        if records:
            self._detector.add(self._segmenter.rows(records))
            self._unsaved = True

    def advance(self, until: float) -> None:
        """Close the ticks up to a time, but none whose records may still be on their way."""
        for tick in self._detector.advance(int(min(until, time.time() - self._lateness))):
            self._submit(tick.alerts)  # before the commit: the outbox knows a repeat by its id
            self._server.history.add(tick)
            self._unsaved = True
            if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
                self.commit()
                self._server.attend()

    def correct(self, settings: Settings) -> None:
        """Carry on under new corrections, just as a restart would."""
        self.commit()
        self._start(settings, self._server.history.progress())

    def show_corrections(self) -> None:
        """Close a tick for new corrections, where the wall clock closes none."""
        if tick := self._detector.correction_tick:
            self.advance(tick)

    def commit(self) -> None:
        if self._unsaved:
            parts = self._detector.save(self._stored)
            self._server.history.commit(parts)
            self._stored, self._unsaved, self._committed_at = set(parts), False, time.monotonic()

    def _start(self, settings: Settings, parts: Mapping[str, bytes]) -> None:
        self._detector, self._segmenter = Detector(settings, parts), Segmenter(settings)
        self._server.explain_with(self._detector.evidence)
