"""Records into the input topics."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from kafka import KafkaProducer

from hotvent.analysis.records import Engagement, Record
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.decoding import encode
from hotvent.streams.kafka.clients import explained, producer
from hotvent.streams.kafka.topics import Topics, ensure_topics


class Outgoing(NamedTuple):
    """A record to write."""

    topic: str
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]] = ()
    partition: int | None = None


class Publisher:
    """Writes records under their ids, so that all versions of an article share a partition."""

    def __init__(self, client: KafkaProducer, settings: Settings) -> None:
        self._client, self._settings, self._topics = client, settings, Topics(settings)

    def publish(self, records: Iterable[Record]) -> None:
        """Return once the broker has them all. After a `KafkaFailure` it can be called again."""
        self.write((self._topic(record), record.id.encode(), encode(record)) for record in records)

    def write(self, messages: Iterable[tuple[Any, ...]]) -> None:
        """Do the same for any tuples with the fields of `Outgoing`."""
        with explained(self._settings):
            records = (Outgoing(*message) for message in messages)
            receipts = [
                self._client.send(r.topic, r.value, r.key, [*r.headers], r.partition)
                for r in records
            ]
            self._client.flush()
            for receipt in receipts:
                receipt.get()

    def _topic(self, record: Record) -> str:
        return self._topics.engagement if isinstance(record, Engagement) else self._topics.articles


@contextmanager
def publishing(settings: Settings) -> Iterator[Publisher]:
    """Open a `Publisher`, and create the input topics if they are missing."""
    topics = Topics(settings)
    if topics.existing:
        raise HotventError(
            "kafka.article_topics is set, and Hotvent never writes to existing topics; "
            "write to them with your own producer, or unset it"
        )
    ensure_topics(settings, topics.inputs)
    with producer(settings) as client:
        yield Publisher(client, settings)
