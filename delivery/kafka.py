"""The alerts topic as the log of alerts, with a consumer group for each destination.

The topic has one partition, so one process at a time serves a destination, and the group's
committed offset is its place in the log. The metadata of that offset is the time of its last
briefing.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from functools import partial

import msgspec
import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError

from hotvent.analysis.snapshots import Alert
from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.dispatcher import dispatch
from hotvent.delivery.queues import Attempt, DeliverAlerts
from hotvent.delivery.routing import LoggedAlert
from hotvent.history.reader import History
from hotvent.history.temporary import fill_index, history_of
from hotvent.streams.kafka.clients import KafkaFailure, admin, connection
from hotvent.streams.kafka.recent import last_tick, ticks_since
from hotvent.streams.kafka.topics import Topics, ensure_topics


def dispatching_from_kafka(settings: Settings) -> AbstractContextManager[None]:
    """Deliver the alerts topic until the block is left. Any number of processes may do so."""
    return dispatch(settings, partial(_open, settings), KafkaTicks(settings), grace=2)


@asynccontextmanager
async def _open(settings: Settings, destination: Destination) -> AsyncIterator["_Queue"]:
    topic = Topics(settings).alerts
    group = f"{settings.kafka.topic_prefix}.webhooks.{destination.name}"
    await asyncio.to_thread(ensure_topics, settings, [topic])
    consumer = AIOKafkaConsumer(
        **connection(settings),
        group_id=group,
        isolation_level="read_committed",
        auto_offset_reset="earliest",
        enable_auto_commit=False,
        max_poll_interval_ms=2**31 - 1,  # nothing is read during quiet hours
        rebalance_timeout_ms=30_000,  # longer than a request to a webhook
    )
    queue = _Queue(
        consumer,
        TopicPartition(topic, 0),
        partial(_briefed, settings, group) if destination.briefings else int,
    )
    consumer.subscribe([topic], listener=queue)
    try:
        await consumer.start()
        await queue.begin_at(time.time() - settings.alerts.backfill_after)
        yield queue
    finally:
        await consumer.stop()


def _briefed(settings: Settings, group: str) -> int:
    """aiokafka commits an offset's metadata, but does not give it back."""
    with admin(settings) as client:
        places = client.list_group_offsets(group)[group].values()
    return max((int(one.metadata) for one in places if (one.metadata or "").isdecimal()), default=0)


class _Queue(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self, consumer: AIOKafkaConsumer, partition: TopicPartition, read_briefed: Callable[[], int]
    ) -> None:
        self._consumer, self._partition, self._read_briefed = consumer, partition, read_briefed
        self._sending = asyncio.Lock()
        self._seen: set[str] = set()
        self._waiting: list[LoggedAlert] = []
        self._uncommitted = 0

    async def begin_at(self, moment: float) -> None:
        """Give a new destination a place, so that it is not sent the whole history."""
        consumer, partition = self._consumer, self._partition
        if partition in consumer.assignment() and await consumer.committed(partition) is None:
            end = (await consumer.end_offsets([partition]))[partition]
            first = (await consumer.offsets_for_times({partition: int(1000 * moment)}))[partition]
            await consumer.commit({partition: first.offset if first else end})

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        # A worker that crashed may publish an alert again; only its first copy tells so.
        for partition in assigned:
            self._consumer.seek(partition, 0)

    async def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        async with self._sending:
            pass  # the next owner starts only once what was sent has been committed

    async def offer(self, deliver: DeliverAlerts) -> None:
        self._read((await self._consumer.getmany()).get(self._partition, ()))
        if self._waiting or self._uncommitted:
            await self._as_owner(partial(self._offer, deliver))

    async def last_briefing(self) -> int | None:
        if self._partition not in self._consumer.assignment():
            return None
        try:
            return await asyncio.to_thread(self._read_briefed)
        except KafkaFailure as failure:  # a queue that is opened anew forgets what is uncommitted
            structlog.get_logger().warning("cannot read the last briefing", cause=str(failure))
            await asyncio.sleep(1)
            return None

    async def send_briefing(self, due: int, attempt: Attempt) -> None:
        async def send(place: int, last_briefing: int) -> None:
            if last_briefing < due and await attempt():
                await self._commit(place, due)

        await self._as_owner(send)

    async def _as_owner(self, send: Callable[[int, int], Awaitable[None]]) -> None:
        """Pass the place and the last briefing, if this process serves the destination."""
        async with self._sending:
            if (last_briefing := await self.last_briefing()) is not None:
                with suppress(CommitFailedError, IllegalStateError):  # the partition has moved
                    committed = await self._consumer.committed(self._partition) or 0
                    place = max(committed, self._uncommitted)
                    await self._commit(
                        place, last_briefing
                    )  # fails if another process has taken over
                    await send(place, last_briefing)

    async def _offer(self, deliver: DeliverAlerts, place: int, last_briefing: int) -> None:
        self._waiting = [entry for entry in self._waiting if entry.position >= place]
        if self._waiting and (done := await deliver(self._waiting)):
            self._uncommitted = self._waiting[done - 1].position + 1
            del self._waiting[:done]
            await self._commit(self._uncommitted, last_briefing)

    async def _commit(self, place: int, last_briefing: int) -> None:
        await self._consumer.commit({self._partition: (place, str(last_briefing or ""))})
        self._uncommitted = 0

    def _read(self, records: Iterable[ConsumerRecord]) -> None:
        for record in records:
            if record.value is None:  # taken back by a rebuild
                continue
            try:
                alert = msgspec.json.decode(record.value, type=Alert)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                structlog.get_logger().error("not an alert", offset=record.offset, cause=str(error))
                continue
            if alert.id not in self._seen:
                self._seen.add(alert.id)
                self._waiting.append(LoggedAlert(record.offset, record.timestamp / 1000, alert))


class KafkaTicks:
    """A worker keeps no history, so one is made for each briefing."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def last_tick(self, channel: str) -> int:
        return last_tick(self._settings, channel)

    @contextmanager
    def history(self, channel: str, since: int, searchable: bool) -> Iterator[History]:
        ticks = ticks_since(self._settings, since, channel)
        with history_of(ticks, self._settings.archive_size) as history:
            if searchable:
                fill_index(history)
            yield history
