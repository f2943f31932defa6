"""Kafka and Redis."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from hotvent.config.values import Secret, Section


class KafkaSettings(Section, frozen=True):
    """The broker and the topics on it. The security settings have librdkafka's names."""

    bootstrap_servers: str = "127.0.0.1:9092"
    """Brokers, as `host:port`, separated by commas."""
    topic_prefix: str = "hotvent"
    """The start of every topic name, group id and Redis key."""
    article_topics: tuple[str, ...] = ()
    """Existing topics to read articles from, in place of Hotvent's own."""
    engagement_topics: tuple[str, ...] = ()
    """Existing topics to read counts from, beside `article_topics`."""
    partitions: Annotated[int, Meta(ge=1, le=1000)] = 4
    """The partitions of each input topic that Hotvent creates."""
    replicas: Annotated[int, Meta(ge=0)] = 0
    """The replicas of each topic that Hotvent creates; 0 takes the broker's default."""
    security_protocol: Literal["", "plaintext", "ssl", "sasl_plaintext", "sasl_ssl"] = ""
    """How to connect. Left empty, it is `sasl_ssl` with a `sasl_username`, `ssl` with a
    certificate or a CA, and otherwise `plaintext`."""
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    """How to log in."""
    sasl_username: str = ""
    """Who logs in."""
    sasl_password: Secret = Secret("")
    """The password of `sasl_username`."""
    ssl_ca_location: str = ""
    """A PEM file of the authorities to trust, in place of the system's."""
    ssl_certificate_location: str = ""
    """A PEM file of the client's certificate."""
    ssl_key_location: str = ""
    """A PEM file of that certificate's key."""
    ssl_key_password: Secret = Secret("")
    """The password of that key."""

    def __post_init__(self) -> None:
        if not all(re.fullmatch(r"[\w.:\[\]-]+", server) for server in self.servers):
            raise ValueError("bootstrap_servers takes host:port, several separated by commas")
        for name in (self.topic_prefix, *self.article_topics, *self.engagement_topics):
            if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
                raise ValueError(f"a topic's name holds only a-z, 0-9, '.', '_' and '-': {name!r}")
        if self.engagement_topics and not self.article_topics:
            raise ValueError("engagement_topics needs article_topics")
        if self.protocol.startswith("sasl") != bool(self.sasl_username and self.sasl_password):
            raise ValueError("SASL needs sasl_username, sasl_password and a sasl_ protocol")

    @property
    def servers(self) -> list[str]:
        return [server.strip() for server in self.bootstrap_servers.split(",")]

    @property
    def protocol(self) -> str:
        if self.security_protocol:
            return self.security_protocol
        if self.sasl_username:
            return "sasl_ssl"
        return "ssl" if self.ssl_ca_location or self.ssl_certificate_location else "plaintext"


class RedisSettings(Section, frozen=True):
    """The view of the latest state that Hotvent keeps for readers."""

    url: Secret = Secret("redis://127.0.0.1:6379/0")
    """A `redis://` or `rediss://` address, which may hold a password. Empty turns the view off."""
    cluster: bool = False
    """Whether `url` is a node of a Redis Cluster."""
