"""Where a scheduled briefing gets its ticks. `kafka.py` has the workers' source."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Protocol

from hotvent.config.channels import channel_folder
from hotvent.history.database import open_for_reading
from hotvent.history.reader import History


class TickSource(Protocol):
    """Its methods block."""

    def last_tick(self, channel: str) -> int:
        """Return its time, or 0."""

    def history(
        self, channel: str, since: int, searchable: bool
    ) -> AbstractContextManager[History]:
        """Open a history that reaches back at least to a time, if the stream does."""


class FolderTicks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def last_tick(self, channel: str) -> int:
        with self.history(channel, 0, searchable=False) as history:
            return history.in_force()

    @contextmanager
    def history(self, channel: str, since: int, searchable: bool) -> Iterator[History]:
        with closing(open_for_reading(channel_folder(self._folder, channel))) as database:
            database.execute("BEGIN")
            yield History(database)
