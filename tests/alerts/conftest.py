import pytest

from tests.alerts.receivers import Receiver
from tests.services import kafka_server, redis_server, services_env  # noqa: F401


@pytest.fixture
def receiver():
    """Starts a local service of the given kind."""
    started = []

    def start(kind):
        started.append(Receiver(kind))
        return started[-1]

    yield start
    for server in started:
        server.shutdown()
        server.server_close()
