"""Plays files into the engine: at the start, and again whenever they change."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Article, Record, Watermark
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import DAY
from hotvent.console import Problems
from hotvent.embedded.engine import Engine, Routed
from hotvent.history.seen_records import SeenRecords
from hotvent.streams.decoding import BadRecord, as_arrived
from hotvent.streams.files.reading import read_stream
from hotvent.streams.late_records import TooLate, check_lateness

# Reading again may take a tenth of the time at most, however large the files grow.
_PAUSE_PER_READING, _POLL_SECONDS = 9, 0.5


class _PartialReading:
    """A reading of files that are being written, whose last record may be cut short.

    A record is confirmed once two readings in a row have found it.
    """

    def __init__(self, previous: "_PartialReading | None") -> None:
        self._before: set[int] = previous._found if previous else set()
        self._found: set[int] = set()

    def confirms(self, item: Record | str) -> bool:
        self._found.add(
            digest := hash(item if isinstance(item, str) else msgspec.msgpack.encode(item))
        )
        return digest in self._before


class Files:
    """Each record counts once in a channel, however often the files are read.

    Each channel remembers the records that it has seen, so a new one takes all that the files hold.
    """

    def __init__(self, paths: Sequence[Path], settings: Settings, engine: Engine) -> None:
        self._paths, self._settings, self._engine = paths, settings, engine
        self._played = self._seen = self._stamps()
        self._next_poll = 0.0
        self._partial: _PartialReading | None = None
        self._problems, self._reported = Problems(), set[str]()
        self.recent = False
        """An article is under a day old, so these files are a live stream. On older files the
        wall clock would leave an empty list."""

    def play(self) -> None:
        if self._paths:
            self._play(self._read())
            self._problems.sum_up()

    def play_changes(self) -> None:
        """Read the files again if they have changed, and their writer has paused or goes on."""
        if (started := time.monotonic()) < self._next_poll:
            return
        before, self._seen = self._seen, self._stamps()
        if self._played not in (before, self._seen):
            if self._seen == before:
                self._played, self._partial = self._seen, None
            else:
                self._partial = _PartialReading(self._partial)
            self._play(self._read_or_report())
        pause = _PAUSE_PER_READING * (time.monotonic() - started)
        self._next_poll = time.monotonic() + max(pause, _POLL_SECONDS)

    def _read(self) -> Iterator[Record | Watermark]:
        return read_stream(self._paths, self._settings, self._report)

    def _read_or_report(self) -> Iterator[Record | Watermark]:
        try:
            yield from self._read()
        except (HotventError, OSError) as error:  # a file that is being replaced stops nothing
            self._report(error)

    def _play(self, items: Iterator[Record | Watermark]) -> None:
        settings, engine = self._settings, self._engine
        seen = {name: SeenRecords(one.history.database) for name, one in engine.channels.items()}
        clocks = {name: one.detector.clock for name, one in engine.channels.items()}
        clock, complete_until = max(clocks.values()), math.inf
        batch, changed, late = list[Routed](), set[str](), False
        for item in items:
            if isinstance(item, Watermark):
                engine.add(batch)
                batch = []
                engine.advance(min(item.time, complete_until))
            elif self._partial and not self._partial.confirms(item):
                if item.time >= clock:
                    complete_until = min(complete_until, item.time)
            elif record := self._arrived(item):
                channels = self._new_in(item, seen, clocks)
                batch.append((record, channels))
                changed.update(channels)
                late = late or any(record.time < clocks[name] for name in channels)
        engine.add(batch)
        if late:
            engine.advance(tick_after(clock, settings.every, settings.zone), sorted(changed))
        clock = max(channel.detector.clock for channel in engine.channels.values())
        for records in seen.values():
            records.forget(clock - settings.windows.total)
        engine.commit()

    def _arrived(self, record: Record) -> Record | None:
        now = int(time.time())
        try:
            arrived = as_arrived(record, now)
        except BadRecord as error:
            self._report(f"{record.id!r}: {error}")
            return None
        if isinstance(record, Article) and record.time > now - DAY:
            self.recent = True
        return arrived

    def _new_in(
        self, record: Record, seen: Mapping[str, SeenRecords], clocks: Mapping[str, int]
    ) -> list[str]:
        """Return the channels that take a record and have not had it, unless it is too late."""
        channels = []
        for name in self._engine.router.channels_of(record):
            if seen[name].is_new(record):
                try:
                    check_lateness(record, self._settings, clocks[name])
                    channels.append(name)
                except TooLate as error:
                    advice = "to count it, play all the files into a new state_dir"
                    self._report(f"{record.id!r}: {error}; {advice}")
        return channels

    def _report(self, problem: object) -> None:
        text = str(problem)
        if text not in self._reported and (not self._partial or self._partial.confirms(text)):
            self._reported.add(text)
            self._problems(problem)

    def _stamps(self) -> list[tuple[int, int]]:
        stats = [path.stat() for path in self._paths if path.is_file()]
        return [(stat.st_mtime_ns, stat.st_size) for stat in stats]
