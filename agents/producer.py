"""How the agents write to Kafka."""

import asyncio
from collections.abc import Iterable
from typing import Any

import structlog
from aiokafka import AIOKafkaProducer

from hotvent.agents.metrics import DEAD_LETTERS
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import MAX_RECORD_BYTES, connection
from hotvent.streams.kafka.dead_letters import DeadLetters
from hotvent.streams.kafka.messages import partition_name
from hotvent.streams.kafka.publishing import Outgoing
from hotvent.streams.kafka.reading import Message

_CAUSES_LOGGED = 100
_log = structlog.get_logger()


class Producer:
    """Each call returns only once the broker has the records.

    Unlike Faust's, its producer is idempotent: a retry neither repeats nor reorders a tick.
    """

    def __init__(self, settings: Settings) -> None:
        self._dead_letters = DeadLetters(settings)
        self.client = AIOKafkaProducer(
            **connection(settings),
            enable_idempotence=True,
            max_request_size=MAX_RECORD_BYTES,
            max_batch_size=2**20,
            request_timeout_ms=10_000,
            compression_type="zstd",
        )
        self._causes: set[str] = set()

    def close(self) -> None:
        self._dead_letters.close()

    async def deliver(self, records: Iterable[Outgoing]) -> list[Any]:
        receipts = [
            await self.client.send(topic, value, key, partition or 0, None, list(headers))
            for topic, key, value, headers, partition in records
        ]
        return [await receipt for receipt in receipts]

    async def reject(self, rejects: list[tuple[Message, Exception]]) -> None:
        """Write dead letters, and log each kind of cause once."""
        if rejects:
            await asyncio.to_thread(self._dead_letters.write, rejects)
        DEAD_LETTERS.inc(len(rejects))
        for message, error in rejects:
            if (kind := str(error)[:20]) not in self._causes and len(self._causes) < _CAUSES_LOGGED:
                self._causes.add(kind)
                partition = partition_name(message.topic, message.partition)
                _log.warning(
                    "dead letter", partition=partition, offset=message.offset, cause=str(error)
                )
