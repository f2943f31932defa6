"""An event loop in a second thread, beside the thread that makes the ticks."""

import asyncio
import queue
import sys
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Self, TypeVar

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

T = TypeVar("T")


class Background:
    """Runs coroutines for the main thread, and passes their jobs back to it.

    The `Detector` and the history's writer are touched by the main thread only, so need no locks.
    """

    def __init__(self) -> None:
        self.loop = new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, name="web", daemon=True)
        self._jobs = queue.SimpleQueue[Callable[[], object]]()
        self._tasks: list[Future[None]] = []

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.call(_cancel_others())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    def call(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    def start(self, coroutine: Coroutine[Any, Any, None]) -> None:
        """Run a coroutine until the end. If it fails, `run_jobs` raises its error."""
        task = asyncio.run_coroutine_threadsafe(coroutine, self.loop)
        task.add_done_callback(lambda _: self._jobs.put(task.result))
        self._tasks.append(task)

    async def in_main_thread(self, job: Callable[..., T], *arguments: object) -> T:
        """Have the main thread do a job at its next `run_jobs`."""
        result = Future[T]()

        def run() -> None:
            if result.set_running_or_notify_cancel():
                result.set_result(job(*arguments))

        self._jobs.put(run)
        return await asyncio.wrap_future(result)

    def run_jobs(self, wait: float) -> None:
        """Wait up to some seconds for a job, and run those that are there by then."""
        with suppress(queue.Empty):
            self._jobs.get(timeout=wait)()
        for _ in range(self._jobs.qsize()):
            self._jobs.get()()


async def _cancel_others() -> None:
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
