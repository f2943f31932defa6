"""Publishes the articles of feeds to Kafka."""

import asyncio
import signal
from contextlib import suppress

import structlog

from hotvent.analysis.records import Article
from hotvent.streams.feeds.poller import Poller
from hotvent.streams.kafka.clients import KafkaFailure
from hotvent.streams.kafka.publishing import Publisher

_RETRY_SECONDS = 5
log = structlog.get_logger()


async def forward(poller: Poller, publisher: Publisher, once: bool) -> None:
    """Publish what the poller finds until SIGTERM. Without `once`, retry through outages."""

    async def deliver(articles: list[Article]) -> None:
        while True:
            try:
                return await asyncio.to_thread(publisher.publish, articles)
            except KafkaFailure as error:
                if once:
                    raise
                log.warning("articles wait for Kafka", articles=len(articles), cause=str(error))
                await asyncio.sleep(_RETRY_SECONDS)

    polling = asyncio.create_task(poller.run(deliver, once))
    with suppress(NotImplementedError):  # Windows has no such signals
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, polling.cancel)
    await asyncio.wait([polling])
    if not polling.cancelled():
        polling.result()
