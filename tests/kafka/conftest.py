import pytest

from hotvent import sample
from scripts.cluster import Cluster
from tests.kafka.helpers import CHANNELS, RECENT, replayed, write_lines


@pytest.fixture
def cluster(services_env, tmp_path):
    cluster = Cluster(services_env, tmp_path)
    cluster.configure({"every": "1h", "worker.session_timeout": "3s"})
    yield cluster
    cluster.close()
    for process in cluster.processes:
        print(f"--- {process.log.name}\n{process.log.read_text()[-3000:]}")


@pytest.fixture(scope="session")
def whole_sample():
    """What an undisturbed replay makes of the sample."""
    return replayed([sample.PATH])


@pytest.fixture(scope="session")
def recent_file(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("recent") / "recent.jsonl", RECENT)


@pytest.fixture(scope="session")
def recent_sample(recent_file):
    return replayed([recent_file])


@pytest.fixture(scope="session")
def recent_in_channels(recent_file):
    return replayed([recent_file], CHANNELS)
