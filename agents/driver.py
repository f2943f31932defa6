"""The one place where Hotvent reaches into Faust: it makes the consumer that Faust runs.

Faust reads aborted records unless its own transactions are on, and has no setting for that. Nor
does it commit a given offset, report the broker's refusal, or leave its group without a slow stop.
`tests/kafka/test_driver.py` fails when Faust changes the hook.
"""

import asyncio
from collections.abc import Coroutine, Mapping
from concurrent.futures import wait
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError
from faust.transport.drivers import aiokafka as stock

from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import connection

_T = TypeVar("_T")


class Member:
    """This worker in its consumer group."""

    _loop: asyncio.AbstractEventLoop

    def __init__(self, app: Any, settings: Settings) -> None:
        self._consumer: Any = None

        def create() -> AIOKafkaConsumer:
            self._loop = asyncio.get_running_loop()
            session_ms = 1000 * settings.worker.session_timeout
            self._consumer = AIOKafkaConsumer(
                **connection(settings),
                group_id=app.conf.id,
                partition_assignment_strategy=[app.assignor],
                enable_auto_commit=False,
                auto_offset_reset="earliest",
                isolation_level="read_committed",
                fetch_max_wait_ms=100,  # other requests queue behind a waiting fetch
                session_timeout_ms=session_ms,
                heartbeat_interval_ms=500,
                rebalance_timeout_ms=60_000,
                request_timeout_ms=max(session_ms, 8000) + 2000,  # the wait for a frozen broker
                max_poll_interval_ms=2**30,  # the watchdog judges that
                metadata_max_age_ms=3000,
            )
            return self._consumer

        class Thread(stock.AIOKafkaConsumerThread):
            def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
                return create()

        class Consumer(stock.Consumer):
            def _new_consumer_thread(self) -> Thread:
                return Thread(self, loop=self.loop, beacon=self.beacon)

        app.transport.Consumer = Consumer

    async def commit(self, offsets: Mapping[TopicPartition, int]) -> bool:
        """The broker refuses if the partitions are no longer ours."""
        try:
            await self._call(self._consumer.commit(dict(offsets)))
        except (CommitFailedError, IllegalStateError):
            return False
        return True

    async def raise_refusal(self) -> NoReturn:
        """Raise once the broker will not have us as a member. Faust would wait for ever."""
        while True:
            await asyncio.sleep(0.5)
            if self._consumer and self._consumer.subscription():
                await self._call(self._consumer.getmany(TopicPartition("", 0)))  # reads nothing

    async def leave(self) -> None:
        """Let the others take over at once. If it fails, they do so after the session timeout."""
        await asyncio.gather(self._call(self._consumer.stop()), return_exceptions=True)

    def close(self) -> None:
        """Leave, and end the consumer's thread, after the app's event loop has stopped."""
        if not self._consumer or self._loop.is_closed():  # a crash in Faust has ended it
            return
        with suppress(RuntimeError):  # or ends it now
            wait([asyncio.run_coroutine_threadsafe(self._consumer.stop(), self._loop)], timeout=2)
            self._loop.set_exception_handler(lambda *_: None)
            self._loop.call_soon_threadsafe(self._loop.stop)

    async def _call(self, call: Coroutine[Any, Any, _T]) -> _T:
        """Faust runs the consumer in a thread of its own."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, self._loop))
