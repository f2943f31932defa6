"""Keeps the search index up to date, in a thread of its own."""

import asyncio
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path

from hotvent.history.database import open_for_indexing
from hotvent.history.index import update_index

_WAIT_SECONDS = 0.1


class Indexer:
    """Its methods, but for `close`, belong to the server's event loop."""

    def __init__(self, folder: Path, thread: Executor) -> None:
        self._database, self._thread = open_for_indexing(folder), thread
        self._wanted, self._idle = asyncio.Event(), asyncio.Event()
        self._is_ready = False
        self.wake()

    def wake(self) -> None:
        """Look for changes that have been committed."""
        self._idle.clear()
        self._wanted.set()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            if await loop.run_in_executor(self._thread, update_index, self._database):
                self._wanted.set()
            elif not self._wanted.is_set():
                self._idle.set()

    async def wait_until_current(self) -> bool:
        """Wait a moment for the index to have all that is committed, and tell whether it has."""
        self.wake()
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._idle.wait(), _WAIT_SECONDS)
        return False

    async def is_ready(self) -> bool:
        """Tell whether it has caught up since this was first asked. A later lag does not count."""
        self._is_ready = self._is_ready or await self.wait_until_current()
        return self._is_ready

    def close(self) -> None:
        self._database.close()
