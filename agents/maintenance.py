"""Background jobs on the channels that a worker owns. None of them can hold up the feed."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from typing import NoReturn

import structlog

from hotvent.agents.tasks import StreamTask
from hotvent.analysis.snapshots import Tick
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR
from hotvent.streams.kafka.history import thin
from hotvent.streams.redis import RedisView

_log = structlog.get_logger()
_REDIS_SHARE = 1 / 20  # of the time, so that a backfill does not rewrite the view at every tick


class RedisWriter:
    """Writes a channel's latest tick whenever Redis has another, or none."""

    def __init__(self, settings: Settings, tasks: Mapping[int, StreamTask]) -> None:
        self._view, self._tasks = cache(partial(RedisView, settings)), tasks
        self._written: dict[str, Tick] = {}
        self.reachable = True

    async def run(self) -> NoReturn:
        while True:
            seconds = 0.0
            try:
                await asyncio.to_thread(self._view().shown)
                for task in list(self._tasks.values()):
                    with suppress(TimeoutError):  # it is in a long tick
                        seconds += await self._write(task)
            except HotventError as error:
                if self.reachable:
                    _log.error("redis is away; retrying, and the feed goes on", cause=str(error))
                self.reachable = False
            else:
                self.reachable = True
            await asyncio.sleep(max(0.5, min(30, seconds / _REDIS_SHARE)))

    async def _write(self, task: StreamTask) -> float:
        """Return the seconds that writing took."""
        view = self._view(task.channel)
        shown = await asyncio.to_thread(view.shown)
        async with asyncio.timeout(0.5), task.computing:
            started, ranker = time.monotonic(), task.ranker
            if not (ranker and (tick := ranker.latest)):
                return 0
            if tick is self._written.get(task.channel) and tick.at == shown:
                return 0
            frequencies = ranker.detector.frequencies()
        await asyncio.to_thread(view.write, tick, *frequencies)
        self._written[task.channel] = tick
        return time.monotonic() - started


async def thin_history(settings: Settings, tasks: Mapping[int, StreamTask]) -> NoReturn:
    while True:
        await asyncio.sleep(HOUR / 4)
        try:
            for channel in [task.channel for task in tasks.values()]:
                if count := await asyncio.to_thread(thin, settings, time.time(), channel):
                    _log.info("history thinned", channel=channel, ticks=count)
        except HotventError as error:
            _log.warning("history not thinned this time", cause=str(error))
