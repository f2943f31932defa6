"""One set of connection settings for every Kafka client, and their faults as one line."""

import logging
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlsplit

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.errors import KafkaError, KafkaTimeoutError

from hotvent.config.errors import HotventError
from hotvent.config.services import KafkaSettings
from hotvent.config.settings import Settings
from hotvent.streams.tls import client_context

MAX_RECORD_BYTES = 8 * 2**20
_CONNECT_MS, _CONNECT_ONE_OF_MANY_MS, _REQUEST_MS = 5000, 3000, 10_000
_ATTEMPTS = 4
_P = ParamSpec("_P")
_T = TypeVar("_T")
_silent_since: dict[str, float] = {}


# kafka-python logs every retry, and `explained` says it once.
logging.getLogger("kafka").addHandler(logging.NullHandler())
logging.getLogger("kafka").propagate = False


class KafkaFailure(HotventError):
    """The broker could not be reached, or refused a request."""


class BrokerFailure(KafkaFailure):
    """The cluster answers, but a request got no reply: one broker may be frozen or gone."""


def retried(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Call again after a `BrokerFailure`, for as long as a cluster needs to elect new leaders."""

    @wraps(function)
    def call(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        for _ in range(_ATTEMPTS - 1):
            with suppress(BrokerFailure):
                return function(*args, **kwargs)
            time.sleep(1)
        return function(*args, **kwargs)

    return call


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
    with explained(settings), closing(_connect(KafkaAdminClient, settings)) as client:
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
    with explained(settings), closing(_connect(KafkaConsumer, settings, **options)) as client:
        yield client


@contextmanager
def producer(settings: Settings) -> Iterator[KafkaProducer]:
    """Open an idempotent producer. What has not been confirmed when it closes may be lost."""
    with explained(settings):
        client = new_producer(settings)
        try:
            yield client
        finally:
            client.close(timeout=1)


def new_producer(settings: Settings, **options: Any) -> KafkaProducer:
    options |= {
        "max_request_size": MAX_RECORD_BYTES,
        "batch_size": 2**18,
        "linger_ms": 20,
        "allow_auto_create_topics": False,
    }
    return _connect(KafkaProducer, settings, **options)


@contextmanager
def explained(settings: Settings) -> Iterator[None]:
    """Turn a client's errors into a `KafkaFailure` that names the broker and the way out."""
    try:
        yield
    except KafkaError as error:
        unreached = "bootstrap" in str(error)
        cause = (unreached and _connection_fault(settings.kafka)) or str(error)
        kafka, cause = settings.kafka, " ".join(cause.split())[:300]
        advice = "check that it runs, and kafka.bootstrap_servers and the security settings"
        if "Authorization" in type(error).__name__:
            advice = "give this user the ACLs in docs/kafka.md"
        elif kafka.sasl_username:  # a broker that refuses a login may just hang up
            advice += ", above all sasl_username, sasl_password and sasl_mechanism"
        passing = not unreached and (error.retriable or isinstance(error, KafkaTimeoutError))
        raise (BrokerFailure if passing else KafkaFailure)(
            f"Kafka at {kafka.bootstrap_servers} ({kafka.protocol}) failed: {cause}; {advice}"
        ) from None


def _connection_fault(kafka: KafkaSettings) -> str:
    """Say why the first server cannot be reached: the client raises only that time ran out."""
    address = urlsplit(f"//{kafka.servers[0]}")
    try:
        with socket.create_connection((address.hostname, address.port or 9092), 1) as plain:
            if kafka.protocol.lower().endswith("ssl"):
                _tls(kafka).wrap_socket(plain, server_hostname=address.hostname).close()
    except (OSError, ValueError) as error:
        return str(error)
    return ""


def _connect(kind: Callable[..., _T], settings: Settings, **options: Any) -> _T:
    """Try the servers in turn, silent ones last. The client would wait on a frozen one alone."""
    *others, last = sorted(settings.kafka.servers, key=lambda name: _silent_since.get(name, 0))
    options |= connection(settings) | {
        "bootstrap_timeout_ms": _CONNECT_ONE_OF_MANY_MS if others else _CONNECT_MS,
        "request_timeout_ms": _REQUEST_MS,
        "reconnect_backoff_max_ms": 1000,
    }
    for server in others:
        try:
            return kind(**options | {"bootstrap_servers": server})
        except KafkaTimeoutError:
            _silent_since[server] = time.monotonic()
    return kind(**options | {"bootstrap_servers": last})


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
