"""All that a request may ask about."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from hotvent.analysis.snapshots import Evidence
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR, MINUTE
from hotvent.streams.history.database import open_for_reading
from hotvent.streams.history.reader import LATEST, History
from hotvent.web.status import Origin, Status

_GRACE = 5 * MINUTE
_EVIDENCE_SECONDS = 2

T = TypeVar("T")


class Feed:
    """The history and its origin. Queries have a thread of their own, so none delays a tick."""

    def __init__(self, settings: Settings, folder: Path, origin: Origin) -> None:
        self.settings, self.origin = settings, origin
        self._history = History(open_for_reading(folder))
        self._thread = ThreadPoolExecutor(1, "queries")

    async def read(self, query: Callable[[History], T]) -> T:
        """Run a query on one consistent state of the history."""

        def run() -> T:
            with self._history.database as database:
                database.execute("BEGIN")
                return query(self._history)

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)

    def time_of(self, at: datetime | None) -> int:
        """Return a time from a request in epoch seconds. None is now."""
        if at is None:
            return LATEST
        return int(at.replace(tzinfo=at.tzinfo or self.settings.zone).timestamp())

    async def evidence(self, term: str) -> Evidence | None:
        """Return how a word stands now, unless the origin cannot say, or is too busy to."""
        if not self.origin.evidence:
            return None
        try:
            return await asyncio.wait_for(self.origin.evidence(term), _EVIDENCE_SECONDS)
        except TimeoutError:
            return None

    def status(self, history: History) -> Status:
        settings, last = self.settings, history.in_force()
        first_at, last_at = history.span() or (None, None)
        # A quiet stream publishes only on the hour.
        due = last + max(settings.every, HOUR) + settings.lateness + _GRACE
        window_hours = settings.windows.active // HOUR
        return Status(
            mode=self.origin.mode,
            first_at=first_at,
            last_at=last_at,
            stale=self.origin.mode == "live" and bool(last) and time.time() > due,
            warming_up=not last or history.terms(last).history_hours <= window_hours,
            window_hours=window_hours,
            problems=self.origin.problems,
            fiction=self.origin.fiction,
        )

    def close(self) -> None:
        self._thread.shutdown()
        self._history.database.close()
