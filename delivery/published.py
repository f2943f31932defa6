"""Where a scheduled briefing gets its ticks: the history of `run`, or the workers' topics."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Protocol

from hotvent.config.settings import Settings
from hotvent.history.database import open_for_reading
from hotvent.history.reader import History
from hotvent.history.temporary import fill_index, history_of
from hotvent.streams.kafka.recent import last_tick, ticks_since


class Published(Protocol):
    """Its methods block."""

    def last_tick(self) -> int:
        """Return its time, or 0."""

    def history(self, since: int, searchable: bool) -> AbstractContextManager[History]:
        """Open a history that reaches back at least to a time, if the stream does."""


class InFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def last_tick(self) -> int:
        with self.history(0, searchable=False) as history:
            return history.in_force()

    @contextmanager
    def history(self, since: int, searchable: bool) -> Iterator[History]:
        with closing(open_for_reading(self._folder)) as database:
            database.execute("BEGIN")
            yield History(database)


class OnKafka:
    """A worker keeps no history, so one is made for each briefing."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def last_tick(self) -> int:
        return last_tick(self._settings)

    @contextmanager
    def history(self, since: int, searchable: bool) -> Iterator[History]:
        with history_of(ticks_since(self._settings, since), self._settings.archive_size) as history:
            if searchable:
                fill_index(history)
            yield history
