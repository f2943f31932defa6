"""Runs every destination's deliverer and schedule on a background thread."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager

import structlog

from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.deliverer import Deliverer
from hotvent.delivery.queues import Queue
from hotvent.delivery.schedule import Schedule
from hotvent.delivery.tick_sources import TickSource

_POLL, _REOPEN_AFTER = 0.2, 5

OpenQueue = Callable[[Destination], AbstractAsyncContextManager[Queue]]


@contextmanager
def dispatch(
    settings: Settings, open_queue: OpenQueue, ticks: TickSource, grace: float
) -> Iterator[None]:
    """Deliver to every destination until the block is left.

    A request that is then under way has `grace` seconds to end; failing that, it is sent again
    after the restart. On their own thread, requests are not timed out by a long tick.
    """
    stop = threading.Event()

    async def serve_all() -> None:
        destinations = settings.alerts.destinations
        await asyncio.gather(
            *(_serve(to, settings, open_queue, ticks, stop) for to in destinations)
        )

    thread = threading.Thread(target=lambda: asyncio.run(serve_all()), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(grace)


async def _serve(
    destination: Destination,
    settings: Settings,
    open_queue: OpenQueue,
    ticks: TickSource,
    stop: threading.Event,
) -> None:
    deliverer, schedule = Deliverer(destination, settings), Schedule(destination, settings, ticks)
    while not stop.is_set():
        try:
            async with open_queue(destination) as queue:
                while not stop.is_set():
                    if deliverer.is_ready():
                        await queue.offer(deliverer.deliver)
                    await schedule.step(queue)
                    await asyncio.sleep(_POLL)
        except Exception as error:  # a broker or a disk that fails now may work later
            log = structlog.get_logger()
            log.warning("cannot read the alerts", destination=destination.name, cause=repr(error))
            await asyncio.sleep(_REOPEN_AFTER)
