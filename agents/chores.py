"""What a worker does beside its agents. None of it can hold up the feed."""

import asyncio
import time
from typing import NoReturn

import structlog

from hotvent.agents.vitals import Vitals
from hotvent.agents.windowing import WindowAgent
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import HOUR
from hotvent.streams.kafka.history import thin
from hotvent.streams.redis import RedisView

_log = structlog.get_logger()
_REDIS_SHARE = 1 / 20  # of the time, so that a backfill does not rewrite the view at every tick


async def keep_redis(view: RedisView, agent: WindowAgent, vitals: Vitals) -> NoReturn:
    """Write the latest tick whenever Redis has another, or none."""
    written = None
    while True:
        started = time.monotonic()
        try:
            shown = await asyncio.to_thread(view.shown)
            started = time.monotonic()
            window = agent.window
            if window and (tick := window.latest) and (tick is not written or tick.at != shown):
                await asyncio.to_thread(view.write, tick, *window.detector.frequencies())
                written = tick
        except HotventError as error:
            if vitals.redis_reachable:
                _log.error("redis is away; retrying, and the feed goes on", cause=str(error))
            vitals.redis_reachable, started = False, time.monotonic()
        else:
            vitals.redis_reachable = True
        await asyncio.sleep(max(0.5, min(30, (time.monotonic() - started) / _REDIS_SHARE)))


async def thin_history(settings: Settings, agent: WindowAgent) -> NoReturn:
    while True:
        await asyncio.sleep(HOUR / 4)
        try:
            if agent.window and (count := await asyncio.to_thread(thin, settings, time.time())):
                _log.info("history thinned", ticks=count)
        except HotventError as error:
            _log.warning("history not thinned this time", cause=str(error))
