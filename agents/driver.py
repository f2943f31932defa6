"""Faust's Kafka driver, changed so that agents get whole fetches and say where each one starts.

Stock Faust spends more on passing a message along than Hotvent does on segmenting it, and resumes
from committed offsets, which can skip unacknowledged records. Here an agent holds a `Cursor` for
each of its partitions and nothing is ever skipped: a fetch starts at the cursor or is an error.
Group membership and the recovery of tables are Faust's own.
"""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import (
    CommitFailedError,
    IllegalStateError,
    KafkaError,
    NoOffsetForPartitionError,
    OffsetOutOfRangeError,
)
from faust.transport.drivers import aiokafka as stock

from hotvent.streams.kafka.messages import NeedsRebuild, lane_of
from hotvent.streams.kafka.reading import Message

_GLANCE = 0.05


@dataclass(eq=False)
class Cursor:
    """A partition, for as long as one assignment lasts."""

    place: TopicPartition
    offset: int | None = None
    """The next record that the agent wants. The first fetch is empty, for the agent to set this."""
    busy: bool = False
    """Whether the agent has a fetch in hand. It clears this to get the next."""
    revoked: bool = False
    end: int = 0
    """Where the committed records ended, at the time `probed_at`."""
    probed_at: float = 0
    position: int | None = None
    reported_at: float = 0

    @property
    def lane(self) -> str:
        return lane_of(*self.place)


class Fetch(NamedTuple):
    """All the committed records from a cursor up to `end`. One comes at least every second."""

    cursor: Cursor
    records: list[Message]
    end: int
    idle_at: float
    """If set, the partition held nothing beyond `end` at this time."""


class Hooks(NamedTuple):
    """What the driver needs from Hotvent."""

    connection: dict[str, Any]
    channel_of: Mapping[str, str]
    """The topics that are read by cursor. The fetches of one channel make one Faust message."""
    may_read: Callable[[Cursor], bool]


class _Thread(stock.AIOKafkaConsumerThread):
    cursors: Mapping[TopicPartition, Cursor] = {}
    partition_counts: Mapping[str, int] = {}
    _next_probe = 0.0

    @property
    def _hooks(self) -> Hooks:
        assert isinstance(self.transport, Transport)
        return self.transport.hooks

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        session_ms = int(1000 * self.app.conf.broker_session_timeout)
        return AIOKafkaConsumer(
            **self._hooks.connection,
            group_id=self.app.conf.id,
            partition_assignment_strategy=[self.app.assignor],
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            fetch_max_wait_ms=100,  # probes and new fetches queue behind a waiting fetch
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=500,
            rebalance_timeout_ms=60_000,
            request_timeout_ms=max(session_ms, 8000) + 2000,  # the wait for a frozen broker
            max_poll_interval_ms=2**30,  # the watchdog judges that
            metadata_max_age_ms=3000,
        )

    async def on_partitions_revoked(self, revoked: Any) -> None:
        for cursor in self.cursors.values():
            cursor.revoked = True
        self.cursors = {}
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: Any, generation_id: int = 0) -> None:
        await super().on_partitions_assigned(assigned, generation_id)
        places = [TopicPartition(*tp) for tp in assigned if tp.topic in self._hooks.channel_of]
        self.cursors = {place: Cursor(place) for place in places}

    async def _commit(self, offsets: Any) -> bool:
        try:
            await self._ensure_consumer().commit(offsets)
        except (CommitFailedError, IllegalStateError):
            return False
        return True

    async def _seek_wait(self, consumer: Any, partitions: Any) -> None:
        starts = await consumer.beginning_offsets(list(partitions))  # Faust may ask for one less
        await super()._seek_wait(consumer, {tp: max(starts[tp], partitions[tp]) for tp in starts})

    async def _fetch_records(
        self, consumer: Any, active_partitions: Any, *_: Any, **__: Any
    ) -> Any:
        active = set(active_partitions)
        # Until a rebalance has ended the tables are not whole, and Faust may drop messages.
        cursors = [] if self.app.rebalancing else list(self.cursors.values())
        await self._probe(consumer, cursors)
        free = [c for c in cursors if c.place in active and not (c.busy or c.revoked)]
        reading = [c for c in free if c.offset is not None and self._hooks.may_read(c)]
        for cursor in reading:
            if cursor.position != cursor.offset:
                consumer.seek(cursor.place, cursor.offset)
        places = {tp for tp in active if tp.topic not in self._hooks.channel_of}
        places |= {cursor.place for cursor in reading}
        urgent = any(cursor.reported_at < cursor.probed_at for cursor in free)
        patience = self._next_probe - time.time() if cursors and reading == cursors else _GLANCE
        records = await self._fetch(consumer, places, 0 if urgent else max(patience, 0.001))
        for cursor in reading:
            if not cursor.revoked:
                cursor.position = await consumer.position(cursor.place)
        return self._bundle([cursor for cursor in free if not cursor.revoked], reading, records)

    async def _probe(self, consumer: Any, cursors: list[Cursor]) -> None:
        """Find the partitions' ends at each whole second, which is when ticks fall due."""
        if not cursors or (now := time.time()) < self._next_probe:
            return
        self._next_probe = int(now) + 1
        try:
            ends = await consumer.end_offsets([cursor.place for cursor in cursors])
        except (KafkaError, TimeoutError):
            return  # the broker is away, so nothing is known to be idle
        counts = {
            name: len(consumer.partitions_for_topic(name) or ()) for name in self._hooks.channel_of
        }
        if not all(counts.values()):
            return
        self.partition_counts = counts
        for cursor in cursors:
            cursor.end, cursor.probed_at = ends[cursor.place], now

    async def _fetch(self, consumer: Any, places: set[Any], seconds: float) -> dict[Any, Any]:
        if not places:
            await asyncio.sleep(min(seconds, _GLANCE))
            return {}
        try:
            return dict(await super()._fetch_records(consumer, places, seconds))
        except NoOffsetForPartitionError:
            return {}  # a rebalance came in between, and its cursors are not set yet
        except OffsetOutOfRangeError as error:
            for place, offset in error.args[0].items():
                if (cursor := self.cursors.get(place)) and cursor.offset == offset:
                    raise NeedsRebuild(
                        f"offset {offset} of {cursor.lane} is gone: it was lost to retention "
                        "before it was processed, or the topic was made anew"
                    ) from None
            return {}

    def _bundle(
        self, free: list[Cursor], reading: list[Cursor], records: dict[Any, Any]
    ) -> dict[Any, Any]:
        channel_of, channels = self._hooks.channel_of, dict[str, list[Fetch]]()
        for cursor in free:
            if (fetched := records.get(cursor.place, [])) or cursor.reported_at < cursor.probed_at:
                end = (cursor.position if cursor in reading else cursor.offset) or 0
                fetch = Fetch(cursor, fetched, end, cursor.probed_at if end >= cursor.end else 0)
                cursor.busy, cursor.reported_at = True, cursor.probed_at
                channels.setdefault(channel_of[cursor.place.topic], []).append(fetch)
        messages = {tp: batch for tp, batch in records.items() if tp.topic not in channel_of}
        for fetches in channels.values():
            place = fetches[0].cursor.place
            messages[place] = [ConsumerRecord(*place, 0, 0, 0, None, fetches, None, 0, 0, ())]
        return messages


class Consumer(stock.Consumer):
    """Faust's consumer, with cursors in place of acknowledgements."""

    _thread: _Thread

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    @property
    def cursors(self) -> list[Cursor]:
        return list(self._thread.cursors.values())

    @property
    def partition_counts(self) -> Mapping[str, int]:
        return self._thread.partition_counts

    @property
    def group_error(self) -> KafkaError | None:
        """Why the broker refuses us as a member. Faust never asks, and would wait for ever."""
        try:
            if (consumer := self._thread._consumer) and consumer._coordinator:
                consumer._coordinator.check_errors()
        except KafkaError as error:
            return error
        return None

    async def commit_cursors(self, cursors: list[Cursor]) -> bool:
        """Tell the broker where the cursors stand. It refuses if they are no longer ours."""
        offsets: Any = {cursor.place: cursor.offset for cursor in cursors}
        return (
            bool(offsets)
            and await self._commit(offsets)
            and not any(cursor.revoked for cursor in cursors)
        )

    async def leave(self) -> None:
        """Leave the group, so that the others take over at once. If it fails, they time it out."""
        self.stop_flow()
        leaving = self._thread.call_thread(self._thread._ensure_consumer().stop)
        await asyncio.gather(leaving, return_exceptions=True)

    async def perform_seek(self) -> None:
        """Leave the positions to the cursors."""

    def verify_event_path(self, now: float, tp: Any) -> None:
        """Leave stalls to the watchdog."""


class Producer(stock.Producer):
    """Faust's producer, made idempotent: it retries without reordering or repeating."""

    def _settings_extra(self) -> Mapping[str, Any]:
        assert isinstance(self.transport, Transport)
        return self.transport.hooks.connection | {"enable_idempotence": True}


class Transport(stock.Transport):
    """The driver."""

    Consumer, Producer = Consumer, Producer
    hooks: Hooks
