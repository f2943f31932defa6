"""Fixtures for a real Kafka and a real Redis. Each test process starts them once."""

import shutil
import signal
import uuid

import pytest

from hotvent.config.loading import load_settings
from scripts.services import PROGRAMS, Kafka, Redis


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"not installed: {', '.join(missing)}")


def running(server):
    need(*PROGRAMS)
    try:
        server.start()
        yield server
    finally:
        server.stop(signal.SIGKILL)


@pytest.fixture(scope="session")
def kafka_server(tmp_path_factory):
    impatient = {"log.cleaner.backoff.ms": "500", "group.min.session.timeout.ms": "3000"}
    yield from running(Kafka(tmp_path_factory.mktemp("kafka"), impatient))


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
