"""One channel's history and status, as requests read them."""

import asyncio
import queue
import time
from collections.abc import Callable
from concurrent.futures import Executor
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from hotvent.analysis.alerts.rules import HISTORY_HOURS
from hotvent.analysis.snapshots import Evidence
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR, MINUTE
from hotvent.history.database import open_for_reading
from hotvent.history.index import count_unindexed
from hotvent.history.reader import LATEST, History
from hotvent.web.indexing import Indexer
from hotvent.web.status import RuntimeState, Status
from hotvent.web.subscriptions import Subscriptions

_GRACE, _STALLED = 5 * MINUTE, MINUTE
_EVIDENCE_SECONDS = 2

T = TypeVar("T")


class ServerContext(NamedTuple):
    """What the channels of a server have in common."""

    settings: Settings
    channels: list[str]
    runtime: RuntimeState
    query_threads: Executor
    index_thread: Executor


class ChannelFeed:
    """One channel. Queries have threads of their own, so none delays a tick."""

    def __init__(self, channel: str, folder: Path, context: ServerContext) -> None:
        self.channel, self.settings, self.runtime = channel, context.settings, context.runtime
        self.indexer, self.subscriptions = (
            Indexer(folder, context.index_thread),
            Subscriptions(folder),
        )
        self._folder, self._context = folder, context
        self._idle = queue.LifoQueue[History]()

    def announce(self) -> None:
        """Tell the subscribers and the indexer that there may be a new commit."""
        self.subscriptions.announce()
        self.indexer.wake()

    async def read(self, query: Callable[[History], T]) -> T:
        """Run a query on one consistent state of the history."""

        def run() -> T:
            try:
                history = self._idle.get_nowait()
            except queue.Empty:
                history = History(open_for_reading(self._folder))
            try:
                with history.database as database:
                    database.execute("BEGIN")
                    return query(history)
            finally:
                self._idle.put(history)

        return await asyncio.get_running_loop().run_in_executor(self._context.query_threads, run)

    async def search(self, query: Callable[[History], T]) -> T:
        """Run a query that needs the search index, which is given a moment to catch up."""
        await self.indexer.wait_until_current()
        return await self.read(query)

    def time_of(self, at: datetime | None) -> int:
        """Return a time from a request in epoch seconds. None is now."""
        if at is None:
            return LATEST
        return int(at.replace(tzinfo=at.tzinfo or self.settings.zone).timestamp())

    async def evidence(self, term: str, time: int) -> Evidence | None:
        """Return how a word stands, unless the time is past or the lookup times out."""
        if not self.runtime.evidence or time < await self.read(History.in_force):
            return None
        try:
            evidence = self.runtime.evidence(self.channel, term)
            return await asyncio.wait_for(evidence, _EVIDENCE_SECONDS)
        except TimeoutError:
            return None

    def status(self, history: History) -> Status:
        settings, last = self.settings, history.in_force()
        first_at, last_at = history.span() or (None, None)
        # A quiet stream publishes only on the hour.
        due = last + max(settings.every, HOUR) + settings.lateness + _GRACE
        window_hours, runtime = settings.windows.active // HOUR, self.runtime
        history_hours = history.terms(last).history_hours if last else 0
        idle, stalled_since = time.monotonic() - runtime.heartbeat, None
        if runtime.mode == "live" and idle > _STALLED:
            stalled_since = datetime.fromtimestamp(int(time.time() - idle), settings.zone)
        unindexed = count_unindexed(history.database)
        return Status(
            mode="loading" if runtime.mode == "archive" and unindexed else runtime.mode,
            first_at=first_at,
            last_at=last_at,
            stale=bool(stalled_since or (runtime.mode == "live" and last and time.time() > due)),
            stalled_since=stalled_since,
            no_input=runtime.no_input or not runtime.connected,
            warming_up=history_hours <= window_hours,
            alerts_held_back=history_hours < HISTORY_HOURS,
            window_hours=window_hours,
            failures=runtime.failures,
            problems=list(map(str, runtime.failures)),
            unindexed=unindexed,
            fiction=runtime.fiction,
            channel=self.channel,
            channels=self._context.channels,
        )

    def close(self) -> None:
        self.indexer.close()
        self.subscriptions.close()
        while not self._idle.empty():
            self._idle.get().database.close()
