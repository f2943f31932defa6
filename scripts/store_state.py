"""Store what the installed Hotvent leaves behind partway through the sample, for tests/upgrade/.

    python -m scripts.store_state tests/upgrade/NAME.tar.xz

The archive holds:

    before.jsonl, after.jsonl   the sample, cut while the bridge story is listed and has alerted
    run/                        the folder of `hotvent run before.jsonl`
    topics.json, topics.jsonl   the topics of workers that were sent before.jsonl, and their records
    replay/                     the outputs of `hotvent replay` on the whole sample
"""

import json
import shutil
import signal
import sys
import tarfile
import tempfile
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from hotvent import sample
from hotvent.client import Client, FeedError
from hotvent.streams.files.reading import read_sorted
from hotvent.streams.kafka.progress import latest_progress
from hotvent.streams.kafka.publishing import publishing
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topics import layout
from hotvent.streams.recordings import envelope_line
from scripts.cluster import Cluster, eventually
from scripts.services import Kafka

EVERY = "3h"
CHECKPOINTED, WAITING, SEGMENTED, CUT = (
    f"2026-06-16T{hour}+08:00" for hour in ("06:00", "07:30", "09:00", "12:00")
)


def cut_out(path: Path, start: str | None, end: str | None) -> Path:
    def is_before(line: bytes, moment: str) -> bool:
        row = json.loads(line)
        dated = row.get("published_at") or row["observed_at"]
        return datetime.fromisoformat(dated) < datetime.fromisoformat(moment)

    lines = sample.PATH.read_bytes().splitlines(keepends=True)
    lines = [line for line in lines if not (start and is_before(line, start))]
    path.write_bytes(b"".join(line for line in lines if not end or is_before(line, end)))
    return path


def store_run(cluster: Cluster, out: Path) -> None:
    process = cluster.start("run", out / "before.jsonl")

    def has_played() -> bool:
        try:
            return Client(process.url()).terms().at == datetime.fromisoformat(CUT)
        except FeedError:
            return False

    eventually(has_played)
    assert process.end() == 0
    shutil.copytree(Path(cluster.settings.state_dir, "run"), out / "run")


def store_topics(cluster: Cluster, out: Path) -> None:
    """Leave records at every stage: counted, waiting for their tick, segmented, and unread."""
    settings, piece = cluster.settings, cluster.folder / "piece.jsonl"
    worker = cluster.start("worker")
    cluster.run("send", cut_out(piece, None, CHECKPOINTED), "--wait")
    waiting = list(read_sorted([cut_out(piece, CHECKPOINTED, WAITING)], settings, print))
    goal = sum(latest_progress(settings).offsets.values()) + len(waiting)
    with publishing(settings) as publisher:
        publisher.publish(waiting)
    eventually(lambda: sum(latest_progress(settings).offsets.values()) == goal)
    assert worker.end() == 0
    worker = cluster.start("worker")
    worker.logged("state restored")
    cluster.run("send", cut_out(piece, WAITING, SEGMENTED), "--wait")
    worker.end(signal.SIGKILL)
    cluster.run("send", cut_out(piece, SEGMENTED, CUT))

    configs = layout(settings)
    with reading(settings, *configs) as reader:
        (out / "topics.jsonl").write_bytes(b"".join(map(envelope_line, reader.drain())))
        names = [place.topic for place in reader.partitions]
    topics = {
        name: {
            "num_partitions": names.count(name),
            "configs": {key: str(value) for key, value in config.items()},
        }
        for name, config in configs.items()
    }
    (out / "topics.json").write_text(json.dumps(topics, indent=1))


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (out := folder / "out").mkdir()
        stack.callback((kafka := Kafka(folder / "kafka")).stop, signal.SIGKILL)
        kafka.start()
        stack.callback((cluster := Cluster({}, folder)).close)
        cluster.configure({"kafka.bootstrap_servers": kafka.address, "redis.url": ""})
        cluster.configure({"every": EVERY, "state_dir": folder / "state", "web.port": 0})
        cluster.configure({"worker.checkpoint_every": "1h"})
        cut_out(out / "before.jsonl", None, CUT)
        cut_out(out / "after.jsonl", CUT, None)
        cluster.run("replay", sample.PATH, "--out", out / "replay")
        store_run(cluster, out)
        store_topics(cluster, out)
        with tarfile.open(sys.argv[1], "w:xz", preset=9) as archive:
            archive.add(out, ".")


if __name__ == "__main__":
    main()
