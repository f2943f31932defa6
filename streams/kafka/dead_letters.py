"""Records that could not be used, with the headers of Kafka Streams (KIP-1034)."""

import time
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from kafka import KafkaProducer, TopicPartition
from kafka.errors import KafkaError

from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import MAX_RECORD_BYTES, explained, new_producer
from hotvent.streams.kafka.messages import parse_partition
from hotvent.streams.kafka.reading import Message, reading
from hotvent.streams.kafka.topics import Topics

ERROR_HEADER = "__streams.errors."
_TIMESTAMP_HEADER = "hotvent.timestamp"
_ROOM = MAX_RECORD_BYTES - 2**16


class DeadLetters:
    """Writes dead letters. Its producer is not idempotent, so a refusal spoils no later write."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._topic = settings, Topics(settings).dead_letters

    def write(self, rejects: Sequence[tuple[Message, Exception]]) -> None:
        """Return once the broker has them. Each keeps its timestamp, if the broker allows that."""
        now, sent = int(1000 * time.time()), []
        with explained(self._settings):
            for message, error in rejects:
                key, value, headers = _letter(message, error)
                send = partial(self._client.send, self._topic, value, key, headers)
                stamp = message.timestamp if 0 < message.timestamp < now else now
                sent.append((send, send(timestamp_ms=stamp)))
            # A broker refuses a whole batch for one timestamp, and the rest with no cause.
            for receipt in [send() for send, receipt in sent if _is_refused(receipt)]:
                receipt.get()

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close(timeout=0)

    @cached_property
    def _client(self) -> KafkaProducer:
        return new_producer(self._settings, enable_idempotence=False)


def _is_refused(receipt: Any) -> bool:
    try:
        receipt.get()
    except KafkaError:
        return True
    return False


def _letter(
    message: Message, error: Exception
) -> tuple[bytes | None, bytes | None, list[tuple[str, bytes | None]]]:
    """Return the original key, value and headers, with the cause and the place they had."""
    key, value, headers, cause = message.key, message.value, message.headers, str(error)[:1000]
    size = len(key or b"") + len(value or b"")
    if size + sum(len(name.encode()) + len(text or b"") + 10 for name, text in headers) > _ROOM:
        key, value, headers = key and key[:1024], value and value[: _ROOM // 2], ()
        cause += "; it is too large for a dead letter, which holds only its start"
    facts = {
        "exception": type(error).__name__,
        "message": cause,
        "stacktrace": f"{type(error).__name__}: {cause}",
        "topic": message.topic,
        "partition": message.partition,
        "offset": message.offset,
    }
    added = [
        (ERROR_HEADER + name, str(fact).encode(errors="replace")) for name, fact in facts.items()
    ]
    return key, value, [*headers, (_TIMESTAMP_HEADER, str(message.timestamp).encode()), *added]


def originals(settings: Settings, partition: str, offsets: Sequence[int]) -> list[Message]:
    """Read the records at some offsets of a partition again, as far as the topic still has them."""
    place, wanted = TopicPartition(*parse_partition(partition)), set(offsets)
    with reading(settings, place.topic) as reader:
        found = reader.between(place, min(offsets), max(offsets) + 1)
    return [message for message in found if message.offset in wanted]
