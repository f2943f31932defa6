"""Topic ids (KIP-516), which tell a topic from an earlier one of the same name."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from kafka import KafkaAdminClient
from kafka.errors import KafkaError

from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import admin, retried
from hotvent.streams.kafka.messages import TopicIds
from hotvent.streams.kafka.topics import described


class TopicRecreated(HotventError):
    """A topic in use was deleted and made anew, so offsets in it mean other records now."""


class TopicWatch:
    """Holds the `ids` that some topics had when it was opened."""

    def __init__(self, client: KafkaAdminClient, names: Iterable[str]) -> None:
        self._client = client
        self.ids: TopicIds = {t["name"]: str(t["topic_id"]) for t in described(client, names)}
        self.partitions: dict[str, int] = {}
        """How many each had when it was last confirmed."""

    def unconfirmed(self) -> list[str]:
        """Return the topics that are missing or out of reach. Raise if one has a new id.

        With none, all that was read before this call came from the topics of `ids`.
        """
        try:
            topics = self._client.describe_topics(list(self.ids))
        except KafkaError:
            return list(self.ids)
        found = {topic["name"]: str(topic["topic_id"]) for topic in topics if topic["partitions"]}
        for name in found:
            if found[name] != self.ids[name]:
                raise TopicRecreated(f"{name} was deleted and made anew")
        self.partitions |= {t["name"]: len(t["partitions"]) for t in topics if t["partitions"]}
        return [name for name in self.ids if name not in found]


@contextmanager
def watching_topics(settings: Settings, names: Iterable[str]) -> Iterator[TopicWatch]:
    with admin(settings) as client:
        yield TopicWatch(client, names)


@retried
def topic_ids(settings: Settings, names: Iterable[str]) -> TopicIds:
    with watching_topics(settings, names) as watch:
        return watch.ids
