"""Where an agent stands in a partition, and how it gets every record from there on.

Faust drops what it has fetched when a partition is paused or reassigned, and passes over offsets
that have expired. So any gap in its offsets is read with a plain consumer, which finds the records,
or finds that there are none, as after compaction or a transaction.
"""

import asyncio
from dataclasses import dataclass
from typing import Any, NamedTuple

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import OffsetOutOfRangeError

from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import connection
from hotvent.streams.kafka.messages import NeedsRebuild, partition_name
from hotvent.streams.kafka.reading import Message

_PATIENCE = 30


@dataclass(eq=False)
class Position:
    """It holds for one assignment."""

    partition: TopicPartition
    offset: int
    """The next record that the agent wants."""
    end: int = 0
    """The last stable offset, at the time `probed_at`."""
    probed_at: float = 0
    revoked: bool = False

    @property
    def name(self) -> str:
        return partition_name(*self.partition)


class Fetch(NamedTuple):
    """All the committed records from a position up to `end`."""

    position: Position
    records: list[Message]
    end: int


class Delivered:
    """A message of Faust's, in the form that the other clients give."""

    def __init__(self, message: Any) -> None:
        self.topic, self.partition, self.offset = message.topic, message.partition, message.offset
        self.key, self.value, self.headers = message.key, message.value, message.headers
        self.timestamp: int = -1 if message.timestamp is None else round(1000 * message.timestamp)
        self.timestamp_type: int = message.timestamp_type


class GapReader:
    """For one agent, whose calls do not overlap. Expired offsets are an error, unless skipped."""

    def __init__(self, settings: Settings, skip_expired: bool = False) -> None:
        self._settings, self._reset = settings, "earliest" if skip_expired else "none"
        self._consumer: Any = None

    async def next(self, position: Position, delivered: list[Message]) -> Fetch:
        """Return the records that are new, or, if some are missing, the next from the broker."""
        new = [message for message in delivered if message.offset >= position.offset]
        if all(message.offset == offset for offset, message in enumerate(new, position.offset)):
            return Fetch(position, new, position.offset + len(new))
        return await self.read(position)

    async def read(self, position: Position) -> Fetch:
        """Fetch once, from a position that is not at the end."""
        consumer, partition, start = await self._started(), position.partition, position.offset
        consumer.assign([partition])
        consumer.seek(partition, start)
        try:
            async with asyncio.timeout(_PATIENCE):
                while True:
                    records = (await consumer.getmany(timeout_ms=50)).get(partition, [])
                    if (end := await consumer.position(partition)) > start:
                        return Fetch(position, records, end)
        except OffsetOutOfRangeError:
            raise NeedsRebuild(
                f"offset {start} of {position.name} is gone: it was lost to retention before it "
                "was processed"
            ) from None
        finally:
            consumer.pause(partition)

    async def close(self) -> None:
        if self._consumer:
            await self._consumer.stop()

    async def _started(self) -> Any:
        if not self._consumer:
            self._consumer = AIOKafkaConsumer(
                **connection(self._settings),
                auto_offset_reset=self._reset,
                isolation_level="read_committed",
                fetch_max_wait_ms=10,
                request_timeout_ms=10_000,
            )
            await self._consumer.start()
        return self._consumer
