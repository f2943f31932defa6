"""The names of Hotvent's topics, and how each is set up."""

import time
from collections.abc import Iterable
from typing import Any

from kafka import KafkaAdminClient
from kafka.errors import NoError, TopicAlreadyExistsError, UnknownTopicOrPartitionError, for_code

from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR
from hotvent.streams.kafka.clients import MAX_RECORD_BYTES, admin, retried

# Half of the other topics' limit, so that any input record fits in a dead letter.
MAX_INPUT_BYTES = MAX_RECORD_BYTES // 2
_METADATA_SECONDS = 10


class Topics:
    """The topics, and the consumer group, of one `kafka.topic_prefix`.

    Each channel has its own `hot_terms`, `hot_topics` and `assignments`. The rest are shared.
    """

    def __init__(self, settings: Settings, channel: str = WHOLE_STREAM) -> None:
        kafka, prefix = settings.kafka, settings.kafka.topic_prefix
        own = prefix if channel == WHOLE_STREAM else f"{prefix}.channels.{_in_ascii(channel)}"
        self.channel, self.channels = channel, f"{prefix}.channels"
        self.articles, self.engagement = f"{prefix}.articles", f"{prefix}.engagement"
        self.control, self.dead_letters = f"{prefix}.control", f"{prefix}.dead-letters"
        self.hot_terms, self.hot_topics = f"{own}.hot-terms", f"{own}.hot-topics"
        self.alerts, self.ticks = f"{prefix}.alerts", f"{prefix}.ticks"
        self.rows, self.state = f"{prefix}.rows", f"{prefix}.state"
        self.assignments, self.progress = f"{own}.assignments", f"{prefix}.progress"
        self.group = f"{prefix}.workers"
        self.existing = sorted({*kafka.article_topics, *kafka.engagement_topics})
        self.inputs = self.existing or [self.articles, self.engagement]
        self.outputs = [self.hot_terms, self.hot_topics, self.alerts, self.assignments]


def _in_ascii(channel: str) -> str:
    """Return a channel's name as it stands in a topic's, which Kafka limits to ASCII.

    >>> _in_ascii("finance"), _in_ascii("财经")
    ('finance', 'xn--4n0a760a')
    """
    return channel if channel.isascii() else f"xn--{channel.encode('punycode').decode()}"


def layout(settings: Settings) -> dict[str, dict[str, object]]:
    """Return the configuration of each topic that Hotvent owns."""
    topics = Topics(settings)
    kept = {"retention.ms": 1000 * max(30 * DAY, 2 * settings.windows.total + DAY)}
    published = {
        "retention.ms": 1000 * settings.history,
        "segment.ms": 1000 * 6 * HOUR,
        "compression.type": "gzip",  # the one codec that every client reads without a library
    }
    compacted = {"cleanup.policy": "compact", "segment.ms": 1000 * HOUR, "segment.bytes": 2**26}
    configs: dict[str, dict[str, Any]] = {
        name: kept | {"max.message.bytes": MAX_INPUT_BYTES}
        for name in topics.inputs
        if not topics.existing
    }
    configs |= {
        topics.control: {"retention.ms": -1},
        topics.ticks: kept,
        # A dead letter keeps its timestamp, however old, so only size may push it out.
        topics.dead_letters: {"retention.ms": -1, "retention.bytes": 2**30, "segment.bytes": 2**27},
        topics.alerts: published,
        # Bounded by size alone: rows must outlast any time for which the workers are stopped.
        topics.rows: {"retention.ms": -1, "retention.bytes": 2**31, "segment.bytes": 2**27},
        topics.state: compacted | {"delete.retention.ms": 1000 * HOUR},
        topics.progress: compacted,
    }
    snapshots = published | {"cleanup.policy": "compact,delete"}
    for own in (topics, *(Topics(settings, channel.name) for channel in settings.channels)):
        configs[own.hot_terms] = configs[own.hot_topics] = snapshots
        # A reader that comes back late must still hear of each withdrawal.
        configs[own.assignments] = snapshots | {"delete.retention.ms": 1000 * settings.history}
    if settings.channels:
        configs[topics.channels] = {"retention.ms": -1}
    common = {"cleanup.policy": "delete", "max.message.bytes": MAX_RECORD_BYTES}
    return {name: common | config for name, config in configs.items()}


@retried
def ensure_topics(settings: Settings, names: Iterable[str]) -> None:
    """Create those of the named topics that are Hotvent's and missing, and check the rest."""
    topics, configs, names = Topics(settings), layout(settings), list(names)
    with admin(settings) as client:
        present = set(client.list_topics())
        if missing := [name for name in names if name not in present]:
            if foreign := [name for name in missing if name not in configs]:
                raise HotventError(
                    f"there is no topic {foreign[0]}, or this user may not describe it; "
                    "check kafka.article_topics and kafka.engagement_topics"
                )
            _create(client, settings, missing)
        partitioned = [*topics.inputs, topics.rows, topics.state]
        for topic in described(client, names):
            if topic["name"] not in partitioned and len(topic["partitions"]) != 1:
                raise HotventError(
                    f"{topic['name']} has {len(topic['partitions'])} partitions and must have one; "
                    "delete it, or choose another kafka.topic_prefix"
                )


def described(client: KafkaAdminClient, names: Iterable[str]) -> list[dict[str, Any]]:
    """Return the metadata of topics that exist. A broker may take a moment to hear of a new one."""
    names, deadline = list(names), time.monotonic() + _METADATA_SECONDS
    while True:
        topics: list[dict[str, Any]] = client.describe_topics(names)
        if not (unknown := [topic for topic in topics if not topic["partitions"]]):
            break
        error = for_code(unknown[0]["error_code"] or UnknownTopicOrPartitionError.errno)
        if not error.retriable or time.monotonic() > deadline:
            raise error(f"cannot describe {unknown[0]['name']}")
        time.sleep(0.1)
    if not all(topic.get("topic_id") for topic in topics):
        raise HotventError(
            "this Kafka gives its topics no ids, so a topic that is made anew would be misread; "
            "Hotvent needs Kafka 2.8 or later, with inter.broker.protocol.version of 2.8 or later"
        )
    return topics


def _create(client: KafkaAdminClient, settings: Settings, names: list[str]) -> None:
    inputs, configs = Topics(settings).inputs, layout(settings)
    plans = {
        name: {
            "num_partitions": settings.kafka.partitions if name in inputs else 1,
            "replication_factor": settings.kafka.replicas or -1,
            "configs": {key: str(value) for key, value in configs[name].items()},
        }
        for name in names
    }
    for result in client.create_topics(plans, raise_errors=False)["topics"]:
        # Another process may have been quicker.
        if (error := for_code(result["error_code"])) not in (NoError, TopicAlreadyExistsError):
            raise error(f"cannot create {result['name']}: {result['error_message']}")
