"""Kafka and Redis."""

from hotvent.config.values import Secret, Section


class KafkaSettings(Section, frozen=True):
    """The broker and the topics on it."""

    bootstrap_servers: str = "127.0.0.1:9092"
    """Brokers, as `host:port`, separated by commas."""
    topic_prefix: str = "hotvent"
    """The start of every topic name, group id and Redis key."""


class RedisSettings(Section, frozen=True):
    """The view of the latest state that Hotvent keeps for readers."""

    url: Secret = Secret("redis://127.0.0.1:6379/0")
    """A `redis://` or `rediss://` address."""
