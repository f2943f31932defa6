"""Fixtures for a real Kafka and a real Redis. Import them into a folder's conftest."""

import signal
import uuid

import pytest

from hotvent.config.loading import load_settings
from scripts.services import Kafka, Redis, missing_programs


def running(server):
    if missing := missing_programs():
        pytest.skip(f"not installed: {', '.join(missing)}")
    try:
        server.start()
        yield server
    finally:
        server.stop(signal.SIGKILL)


@pytest.fixture(scope="session")
def kafka_server(tmp_path_factory):
    eager_cleaning = {"log.cleaner.backoff.ms": "500"}
    yield from running(Kafka(tmp_path_factory.mktemp("kafka"), eager_cleaning))


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    yield from running(Redis(tmp_path_factory.mktemp("redis")))


@pytest.fixture
def services_env(kafka_server, redis_server, tmp_path):
    """The environment variables of a Hotvent that shares the servers, but not its topics."""
    return {
        "HOTVENT_KAFKA__BOOTSTRAP_SERVERS": kafka_server.address,
        "HOTVENT_KAFKA__TOPIC_PREFIX": f"test-{uuid.uuid4().hex[:8]}",
        "HOTVENT_REDIS__URL": redis_server.url,
        "HOTVENT_STATE_DIR": str(tmp_path / "state"),
    }


@pytest.fixture
def services_settings(services_env):
    return load_settings(environ=services_env)
