"""Reading whole topics, outside any consumer group."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Protocol

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaTimeoutError

from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import consumer

_PATIENCE = 30
_METADATA_SECONDS = 2


class Message(Protocol):
    """A Kafka record, as every client gives it. Its timestamp is in milliseconds."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    timestamp_type: int
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]]


class Reader:
    """Reads every partition of some topics, from their start unless told otherwise."""

    def __init__(self, client: KafkaConsumer, topics: Iterable[str]) -> None:
        self._client = client
        self.partitions: list[TopicPartition] = []
        deadline = time.monotonic() + _METADATA_SECONDS  # a broker hears of a new topic late
        for topic in topics:
            while not (numbers := client.partitions_for_topic(topic)):
                if time.monotonic() > deadline:
                    raise HotventError(
                        f"there is no topic {topic}, or this user may not describe it"
                    )
                time.sleep(0.1)
            self.partitions += [TopicPartition(topic, number) for number in sorted(numbers)]
        client.assign(self.partitions)

    def narrow(self, partition: TopicPartition) -> None:
        self.partitions = [partition]
        self._client.assign(self.partitions)

    def between(self, partition: TopicPartition, start: int, end: int) -> list[Message]:
        """Return the records of one partition from offset `start` up to `end`."""
        self.narrow(partition)
        self.seek({partition: start})
        return [message for message in self.drain({partition: end}) if message.offset < end]

    def starts(self) -> dict[TopicPartition, int]:
        return dict(self._client.beginning_offsets(self.partitions, 1000 * _PATIENCE))

    def ends(self, patience: int = _PATIENCE) -> dict[TopicPartition, int]:
        return dict(self._client.end_offsets(self.partitions, 1000 * patience))

    def offset_at(self, moment: float) -> int:
        """Return the first offset of a time or later, in a topic with one partition."""
        (place,), end = self.partitions, sum(self.ends().values())
        first = self._client.offsets_for_times({place: int(1000 * moment)}, 1000 * _PATIENCE)[place]
        return int(first.offset) if first else end

    def seek(self, offsets: Mapping[TopicPartition, int]) -> None:
        for partition, offset in offsets.items():
            self._client.seek(partition, offset)

    def rewind(self, count: int) -> None:
        """Go to the last `count` offsets of each partition."""
        starts = self.starts()
        self.seek({place: max(starts[place], end - count) for place, end in self.ends().items()})

    def poll(self, seconds: float = 0.5) -> list[Message]:
        """Return the next records as soon as there are any, or none after `seconds`."""
        batches = self._client.poll(timeout_ms=1000 * seconds)
        return [message for batch in batches.values() for message in batch]

    def reached(self, ends: Mapping[TopicPartition, int]) -> bool:
        positions = (self._client.position(place, 1000 * _PATIENCE) or 0 for place in ends)
        return all(position >= end for position, end in zip(positions, ends.values(), strict=True))

    def last(self) -> Message | None:
        """Return the last record of a topic with one partition, and carry on after it."""
        self.rewind(1)
        return [None, *self.drain()][-1]

    def drain(self, ends: Mapping[TopicPartition, int] | None = None) -> Iterator[Message]:
        """Yield the records at least up to `ends`, or the present ends."""
        ends, heard = ends or self.ends(), time.monotonic()
        while not self.reached(ends):
            if messages := self.poll(0.1):
                yield from messages
                heard = time.monotonic()
            elif time.monotonic() > heard + _PATIENCE:
                raise KafkaTimeoutError(f"no records came for {_PATIENCE} s")


@contextmanager
def reading(settings: Settings, *topics: str) -> Iterator[Reader]:
    with consumer(settings) as client:
        yield Reader(client, topics)


def peek(settings: Settings, topic: str, count: int) -> list[Message]:
    """Return a topic's newest records, oldest first. Nothing is created or committed."""
    with reading(settings, topic) as reader:
        reader.rewind(2 * count)  # the markers of transactions take offsets too
        return sorted(reader.drain(), key=lambda message: message.timestamp)[-count:]
