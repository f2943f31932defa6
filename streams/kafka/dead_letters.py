"""Records that could not be used, with the headers of Kafka Streams (KIP-1034)."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from kafka import TopicPartition

from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import MAX_RECORD_BYTES
from hotvent.streams.kafka.messages import place_of
from hotvent.streams.kafka.reading import Message, reading
from hotvent.streams.kafka.topics import Topics

ERROR_HEADER = "__streams.errors."
_ROOM = MAX_RECORD_BYTES - 2**16


class Outgoing(NamedTuple):
    """A record to write."""

    topic: str
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]] = ()
    timestamp: float | None = None


def dead_letter(topics: Topics, message: Message, error: Exception) -> Outgoing:
    """Return the original bytes, headers and timestamp, with the cause and the place they had."""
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
    # The half millisecond survives the trip through seconds; brokers refuse a time far ahead.
    moment = min((message.timestamp + 0.5) / 1000, time.time()) if message.timestamp > 0 else None
    return Outgoing(topics.dead_letters, key, value, [*headers, *added], moment)


def originals(settings: Settings, lane: str, offsets: Sequence[int]) -> list[Message]:
    """Read the records at some offsets of a lane again, as far as the topic still has them."""
    place, wanted = TopicPartition(*place_of(lane)), set(offsets)
    with reading(settings, place.topic) as reader:
        reader.narrow(place)
        reader.seek({place: min(offsets)})
        return [m for m in reader.drain({place: max(offsets) + 1}) if m.offset in wanted]
