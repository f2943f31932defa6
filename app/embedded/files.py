"""Plays files into the engine: at the start, and again whenever they change."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Article, Record, Watermark
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import DAY
from hotvent.console import Problems
from hotvent.embedded.engine import Engine
from hotvent.streams.decoding import BadRecord, as_arrived
from hotvent.streams.files.reading import read_stream
from hotvent.streams.history.receipts import Receipts
from hotvent.streams.history.writer import HistoryWriter

# Reading again may take a tenth of the time at most, however large the files grow.
_REST_PER_READING, _LOOK_SECONDS = 9, 0.5


class Files:
    """Each record counts once, however often the files are read and the process is started."""

    def __init__(
        self, paths: Sequence[Path], settings: Settings, engine: Engine, history: HistoryWriter
    ) -> None:
        self._paths, self._settings, self._engine, self._history = paths, settings, engine, history
        self._played = self._seen = self._stamps()
        self._next_look = 0.0
        self._problems, self._reported = Problems(), set[str]()
        self.recent = False
        """An article is under a day old, so these files are a live stream. On older files the
        wall clock would leave an empty list."""

    def play(self) -> None:
        if self._paths:
            self._play(self._read())
            self._problems.sum_up()

    def play_changes(self) -> None:
        """Read the files again if they have changed, and their writer has paused."""
        if (started := time.monotonic()) < self._next_look:
            return
        before, self._seen = self._seen, self._stamps()
        if self._seen == before != self._played:
            self._played = self._seen
            self._play(self._read_or_report())
        rest = _REST_PER_READING * (time.monotonic() - started)
        self._next_look = time.monotonic() + max(rest, _LOOK_SECONDS)

    def _read(self) -> Iterator[Record | Watermark]:
        return read_stream(self._paths, self._settings, self._report)

    def _read_or_report(self) -> Iterator[Record | Watermark]:
        try:
            yield from self._read()
        except (HotventError, OSError) as error:  # a file that is being replaced stops nothing
            self._report(error)

    def _play(self, items: Iterator[Record | Watermark]) -> None:
        settings, engine = self._settings, self._engine
        receipts, records = Receipts(self._history.database), list[Record]()
        clock, late = engine.clock, False
        for item in items:
            if isinstance(item, Watermark):
                engine.add(records)
                records = []
                engine.advance(item.time)
            elif record := self._admit(item, receipts, oldest=clock - settings.windows.total):
                records.append(record)
                late |= record.time < clock
        engine.add(records)
        if late:
            engine.advance(tick_after(clock, settings.every, settings.zone))
        receipts.forget(engine.clock - settings.windows.total)
        engine.commit()

    def _admit(self, record: Record, receipts: Receipts, oldest: int) -> Record | None:
        now = int(time.time())
        try:
            arrived = as_arrived(record, now)
        except BadRecord as error:
            self._report(f"{record.id!r}: {error}")
            return None
        if isinstance(record, Article) and record.time > now - DAY:
            self.recent = True
        if not receipts.is_new(record):
            return None
        if record.time < oldest:
            self._report(
                f"{record.id!r} is older than the stored windows; "
                "to count it, play all the files into a new state_dir"
            )
            return None
        return arrived

    def _report(self, problem: object) -> None:
        if (text := str(problem)) not in self._reported:
            self._reported.add(text)
            self._problems(problem)

    def _stamps(self) -> list[tuple[int, int]]:
        stats = [path.stat() for path in self._paths if path.is_file()]
        return [(stat.st_mtime_ns, stat.st_size) for stat in stats]
