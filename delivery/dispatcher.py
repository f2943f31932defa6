"""Runs the couriers beside the program, on a thread of their own."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager

import structlog

from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.courier import Courier
from hotvent.delivery.published import Published
from hotvent.delivery.queues import Queue
from hotvent.delivery.schedule import Schedule

_POLL, _REOPEN_AFTER = 0.2, 5

OpenQueue = Callable[[Destination], AbstractAsyncContextManager[Queue]]


@contextmanager
def dispatch(
    settings: Settings, open_queue: OpenQueue, published: Published, grace: float
) -> Iterator[None]:
    """Deliver to every destination until the block is left.

    A request that is then under way has `grace` seconds to end; failing that, it is sent again
    after the restart. On their own thread, requests are not timed out by a long tick.
    """
    stop = threading.Event()

    async def serve_all() -> None:
        destinations = settings.alerts.destinations
        await asyncio.gather(
            *(_serve(to, settings, open_queue, published, stop) for to in destinations)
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
    published: Published,
    stop: threading.Event,
) -> None:
    courier, schedule = Courier(destination, settings), Schedule(destination, settings, published)
    while not stop.is_set():
        try:
            async with open_queue(destination) as queue:
                while not stop.is_set():
                    if courier.is_ready():
                        await queue.offer(courier.carry)
                    await schedule.attend(queue)
                    await asyncio.sleep(_POLL)
        except Exception as error:  # a broker or a disk that fails now may work later
            log = structlog.get_logger()
            log.warning("cannot read the alerts", destination=destination.name, cause=repr(error))
            await asyncio.sleep(_REOPEN_AFTER)
