"""One set of connection settings for every Kafka client, and their faults as one line."""

import logging
import re
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.errors import KafkaError

from hotvent.config.errors import HotventError
from hotvent.config.services import KafkaSettings
from hotvent.config.settings import Settings
from hotvent.streams.tls import client_context

MAX_RECORD_BYTES = 8 * 2**20
_CONNECT_MS = 5000
_COMPLAINT = re.compile(r"Bootstrap connection to \S+ failed: (.*) \(backoff")


class _Complaints(logging.Handler):
    """Takes the client's log, which alone says why it could not connect, and keeps that."""

    last = ""

    def emit(self, record: logging.LogRecord) -> None:
        complaint = _COMPLAINT.match(record.getMessage())
        if complaint and "Time" not in complaint[1]:  # the last attempt is often just cut short
            self.last = complaint[1]


logging.getLogger("kafka").addHandler(_complaints := _Complaints())
logging.getLogger("kafka").propagate = False


class KafkaFailure(HotventError):
    """The broker could not be reached, or refused a request."""


def connection(settings: Settings) -> dict[str, Any]:
    """Return the arguments that connect a client, of kafka-python and of aiokafka alike."""
    kafka = settings.kafka
    arguments: dict[str, Any] = {
        "bootstrap_servers": kafka.servers,
        "client_id": "hotvent",
        "security_protocol": kafka.protocol.upper(),
        "ssl_context": _tls(kafka) if kafka.protocol.endswith("ssl") else None,
    }
    if kafka.sasl_username:
        arguments["sasl_mechanism"] = kafka.sasl_mechanism
        arguments["sasl_plain_username"] = kafka.sasl_username
        arguments["sasl_plain_password"] = kafka.sasl_password.reveal()
    return arguments


@contextmanager
def admin(settings: Settings) -> Iterator[KafkaAdminClient]:
    with explained(settings), closing(KafkaAdminClient(**_blocking(settings))) as client:
        yield client


@contextmanager
def consumer(settings: Settings) -> Iterator[KafkaConsumer]:
    """Open a consumer of committed records that joins no group and creates no topic."""
    options = {
        "isolation_level": "read_committed",
        "auto_offset_reset": "earliest",
        "enable_auto_commit": False,
        "allow_auto_create_topics": False,
        "fetch_max_wait_ms": 200,
    }
    with explained(settings), closing(KafkaConsumer(**_blocking(settings), **options)) as client:
        yield client


@contextmanager
def producer(settings: Settings) -> Iterator[KafkaProducer]:
    """Open an idempotent producer. What has not been confirmed when it closes may be lost."""
    options = {
        "max_request_size": MAX_RECORD_BYTES,
        "batch_size": 2**18,
        "linger_ms": 20,
        "allow_auto_create_topics": False,
    }
    with explained(settings):
        client = KafkaProducer(**_blocking(settings), **options)
        try:
            yield client
        finally:
            client.close(timeout=1)


@contextmanager
def explained(settings: Settings) -> Iterator[None]:
    """Turn a client's errors into a `KafkaFailure` that names the broker and the way out."""
    try:
        yield
    except KafkaError as error:
        cause = _complaints.last if "bootstrap" in str(error) and _complaints.last else str(error)
        kafka, cause = settings.kafka, " ".join(cause.split())[:300]
        advice = "check that it runs, and kafka.bootstrap_servers and the security settings"
        if "Authorization" in type(error).__name__:
            advice = "give this user the ACLs in docs/kafka.md"
        elif kafka.sasl_username:  # a broker that refuses a login may just hang up
            advice += ", above all sasl_username, sasl_password and sasl_mechanism"
        raise KafkaFailure(
            f"Kafka at {kafka.bootstrap_servers} ({kafka.protocol}) failed: {cause}; {advice}"
        ) from None


def _blocking(settings: Settings) -> dict[str, Any]:
    timing = {"bootstrap_timeout_ms": _CONNECT_MS, "reconnect_backoff_max_ms": 1000}
    return connection(settings) | timing


def _tls(kafka: KafkaSettings) -> ssl.SSLContext:
    try:
        context = client_context(kafka.ssl_ca_location)
        if kafka.ssl_certificate_location:
            key, password = kafka.ssl_key_location or None, kafka.ssl_key_password.reveal()
            context.load_cert_chain(kafka.ssl_certificate_location, key, password)
    except OSError as error:
        raise HotventError(
            f"cannot load the TLS files: {error.strerror}; check the kafka.ssl_ settings"
        ) from None
    return context
