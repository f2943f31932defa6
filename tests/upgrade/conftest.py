import tarfile
from pathlib import Path

import pytest

from scripts.cluster import Cluster

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name.partition(".tar")[0])
def stored(request, tmp_path):
    """A folder of what an earlier version stored. `scripts/store_state.py` lists its files."""
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path / "stored", filter="data")
    return tmp_path / "stored"


@pytest.fixture
def cluster(stored, tmp_path):
    cluster = Cluster({}, tmp_path)
    cluster.configure({"every": "3h", "state_dir": stored, "web.port": 0, "redis.url": ""})
    yield cluster
    cluster.close()
    for process in cluster.processes:
        print(f"--- {process.log.name}\n{process.log.read_text()[-3000:]}")
