"""JSON Schema and AsyncAPI for the Kafka records, generated from their types."""

from importlib.metadata import version
from typing import Any

import msgspec

from hotvent.analysis.records import Article, Engagement, Tombstone
from hotvent.analysis.snapshots import Alert, Assignment, HotTerms, HotTopics
from hotvent.config.settings import Settings

Json = dict[str, Any]

_BY_TIME = "`at`, in ISO 8601. A later record with the key replaces it; a null value withdraws it."
# Each kind of record: its type, and what its Kafka key holds.
RECORDS: dict[str, tuple[type, str]] = {
    "article": (Article, "The article's id."),
    "engagement": (Engagement, "The article's id."),
    "tombstone": (Tombstone, "The article's id."),
    "hot-terms": (HotTerms, _BY_TIME),
    "hot-topics": (HotTopics, _BY_TIME),
    "alert": (Alert, "The alert's id, by which a repeat can be told. A null value withdraws it."),
    "assignment": (Assignment, "The article's id. A null value withdraws the article."),
}
REFERENCE = "#/components/schemas/{name}"
_BINDING = {"bindingVersion": "0.5.0"}


def json_schema(record: str) -> Json:
    schema = msgspec.json.schema(RECORDS[record][0])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def asyncapi(settings: Settings) -> Json:
    """Describe the topics from Hotvent's side: it receives the inputs and sends the outputs."""
    from hotvent.streams.kafka.topics import Topics, layout  # `run` loads no Kafka client

    topics, configs = Topics(settings), layout(settings)
    channels = {
        "articles": (topics.articles, ["article", "tombstone"]),
        "engagement": (topics.engagement, ["engagement"]),
        "hot-terms": (topics.hot_terms, ["hot-terms"]),
        "hot-topics": (topics.hot_topics, ["hot-topics"]),
        "alerts": (topics.alerts, ["alert"]),
        "assignments": (topics.assignments, ["assignment"]),
    }
    for channel in settings.channels:
        own = Topics(settings, channel.name)
        lists = {
            own.hot_terms: "hot-terms",
            own.hot_topics: "hot-topics",
            own.assignments: "assignment",
        }
        channels |= {topic: (topic, [record]) for topic, record in lists.items()}
    # Topics that were there before Hotvent hold their owners' records, not these.
    channels = {name: channel for name, channel in channels.items() if channel[0] in configs}
    payloads, schemas = msgspec.json.schema_components(
        [kind for kind, _ in RECORDS.values()], ref_template=REFERENCE
    )
    messages = {
        name: {"payload": payload, "bindings": _kafka(key={"type": "string", "description": key})}
        for (name, (_, key)), payload in zip(RECORDS.items(), payloads, strict=True)
    }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Hotvent", "version": version("hotvent")},
        "defaultContentType": "application/json",
        "channels": {
            name: _channel(topic, records, settings) for name, (topic, records) in channels.items()
        },
        "operations": {
            name: {
                "action": "receive" if topic in topics.inputs else "send",
                "channel": {"$ref": f"#/channels/{name}"},
            }
            for name, (topic, _) in channels.items()
        },
        "components": {"messages": messages, "schemas": schemas},
    }


def _channel(topic: str, records: list[str], settings: Settings) -> Json:
    from hotvent.streams.kafka.topics import Topics, layout

    config = layout(settings)[topic]
    stated = {name: config[name] for name in ("retention.ms", "max.message.bytes")}
    return {
        "address": topic,
        "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in records},
        "bindings": _kafka(
            topic=topic,
            partitions=settings.kafka.partitions if topic in Topics(settings).inputs else 1,
            topicConfiguration={
                "cleanup.policy": str(config["cleanup.policy"]).split(","),
                **stated,
            },
        ),
    }


def _kafka(**fields: object) -> Json:
    return {"kafka": fields | _BINDING}
