"""Send real news through Kafka under a seeded storm of faults, and compare it with `replay`.

    python -m scripts.soak [--seed 1] [--faults 60] [--every 1h] [--brokers 1] [../shared]

Two to four workers rank the whole stream and three channels. It starts its own Kafka and Redis on
loopback, stops by itself, and exits 1 on any difference.
"""

import argparse
import gzip
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

import redis
from kafka.admin import ConfigResource, ConfigResourceType

from hotvent.config.channels import Channel
from hotvent.config.values import DAY, MINUTE
from hotvent.streams.kafka.clients import admin, producer
from hotvent.streams.kafka.messages import by_name
from hotvent.streams.kafka.progress import latest_progress
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topic_ids import topic_ids
from hotvent.streams.kafka.topics import ensure_topics, layout
from scripts.cluster import Cluster, Process, damage, eventually
from scripts.services import KafkaCluster, Redis

GARBAGE = [b"\xff\xfe", b"{broken", b"[" * 50_000, b"{}", b"x" * 3_000_000]
SESSION_SECONDS = 6
CHANNELS = [
    Channel("world", sources=("rfi", "dw")),
    Channel("财经", words=("股市", "经济", "央行")),
    Channel("technology", sources=("solidot",), words=("芯片",)),
]


class Storm:
    """Each public method is one fault."""

    def __init__(
        self, cluster: Cluster, kafka: KafkaCluster, store: Redis, rng: random.Random
    ) -> None:
        self._cluster, self._kafka, self._redis, self._rng = cluster, kafka, store, rng
        self.workers: list[Process] = []
        self.garbage = 0
        for _ in range(3):
            self._add_worker()

    def kill(self) -> None:
        self._replace(signal.SIGKILL)

    def kill_and_delete_state(self) -> None:
        self._replace(signal.SIGKILL, lambda folder: shutil.rmtree(folder, ignore_errors=True))

    def kill_and_damage_state(self) -> None:
        self._replace(signal.SIGKILL, damage)

    def stop(self) -> None:
        self._replace(signal.SIGTERM)

    def stop_and_damage_state(self) -> None:
        self._replace(signal.SIGTERM, damage)

    def join_or_leave(self) -> None:
        if len(self.workers) > self._rng.choice([2, 3]):
            self.workers.pop(self._rng.randrange(len(self.workers))).end()
        else:
            self._add_worker()

    def freeze(self) -> None:
        (worker := self._rng.choice(self.workers)).send_signal(signal.SIGSTOP)
        time.sleep(self._rng.uniform(1, 2 * SESSION_SECONDS))
        worker.send_signal(signal.SIGCONT)

    def restart_broker(self) -> None:
        broker = self._rng.choice(self._kafka.nodes)
        broker.stop(self._rng.choice([signal.SIGKILL, signal.SIGTERM]))
        broker.start()

    def freeze_broker(self) -> None:
        """Where other brokers are left, `status` must answer and the workers must carry on."""
        os.kill(pid := self._rng.choice(self._kafka.nodes).pid, signal.SIGSTOP)
        try:
            if len(self._kafka.nodes) < 3:
                time.sleep(self._rng.uniform(1, 2 * SESSION_SECONDS))
                return
            frozen_at, settings = time.time(), self._cluster.settings
            self._cluster.run("status")
            answered = time.time() - frozen_at
            eventually(lambda: latest_progress(settings).written_at > frozen_at + 1)
            print(f"status took {answered:.0f} s; progress by {time.time() - frozen_at:.0f} s")
        finally:
            os.kill(pid, signal.SIGCONT)

    def recreate_topic(self) -> None:
        """What an input topic holds unread is lost with it, so wait until there is none."""
        settings, inputs = self._cluster.settings, self._cluster.topics.inputs
        with reading(settings, *inputs) as reader:
            ends = {partition: end for partition, end in by_name(reader.ends()).items() if end}
        ids = topic_ids(settings, inputs)
        eventually(lambda: ends.items() <= latest_progress(settings).offsets_in(ids).items(), 600)
        self._cluster.recreate(self._cluster.topics.articles, self._rng.randint(1, 6))

    def write_with_a_fast_clock(self) -> None:
        """Write a count that is 50 minutes ahead, and two articles that are 30 days ahead."""
        soon, far = (datetime.fromtimestamp(time.time() + n, UTC) for n in (50 * MINUTE, 30 * DAY))
        count = {"id": "unknown", "observed_at": soon.isoformat(), "likes": 1}
        self._write([json.dumps(count).encode()], soon)
        self._write(
            [json.dumps({"text": "未来", "published_at": far.isoformat()}).encode()] * 2, far
        )
        self.garbage += 2

    def restart_redis(self) -> None:
        self._redis.stop(signal.SIGKILL)
        time.sleep(self._rng.uniform(0, 3))
        self._redis.start()

    def flush_redis(self) -> None:
        redis.from_url(self._redis.url).flushall()

    def write_garbage(self) -> None:
        self._write(GARBAGE, datetime.now(UTC))
        self.garbage += len(GARBAGE)

    def _write(self, values: list[bytes], stamped: datetime) -> None:
        """Each record has a key of its own, by which its dead letters are known."""
        topic, stamp = self._cluster.topics.articles, int(1000 * stamped.timestamp())
        with producer(self._cluster.settings) as client:
            for value in values:
                client.send(
                    topic, value, b"%x" % self._rng.getrandbits(64), timestamp_ms=stamp
                ).get()

    def _add_worker(self) -> None:
        self.workers.append(self._cluster.start("worker", "--wait"))
        self.workers[-1].logged("worker started")

    def _replace(self, how: signal.Signals, harm=lambda folder: None) -> None:
        worker = self.workers.pop(self._rng.randrange(len(self.workers)))
        if (status := worker.end(how)) not in (0, -signal.SIGKILL):
            sys.exit(f"a worker ended with {status}:\n{worker.log.read_text()}")
        harm(worker.logged("worker started")["folder"])
        self._add_worker()


FAULTS = [name for name in vars(Storm) if not name.startswith("_")]


def split(news: Path, count: int, folder: Path, rng: random.Random) -> list[Path]:
    """Write the news as files of whole days, shuffled, with some articles repeated or edited."""
    rows = list(map(json.loads, gzip.decompress(news.read_bytes()).splitlines()))
    rows += rng.sample(rows, len(rows) // 50)
    rows += [row | {"text": row.get("text", "") + "（更正）"} for row in rng.sample(rows, 200)]
    rng.shuffle(rows)
    days = [datetime.fromisoformat(row["published_at"]).timestamp() // 86400 for row in rows]
    calendar = sorted(set(days))
    number = {day: index * count // len(calendar) for index, day in enumerate(calendar)}
    files = {n: folder / f"news-{n:03}.jsonl" for n in sorted(set(number.values()))}
    for n, file in files.items():
        ours = (row for row, day in zip(rows, days, strict=True) if number[day] == n)
        file.write_text("".join(json.dumps(row) + "\n" for row in ours))
    return list(files.values())


def compact_eagerly(cluster: Cluster) -> None:
    ensure_topics(cluster.settings, layout(cluster.settings))
    eager = {"segment.ms": "5000", "min.cleanable.dirty.ratio": "0.1"}
    with admin(cluster.settings) as client:
        client.alter_configs(
            [ConfigResource(ConfigResourceType.TOPIC, cluster.topics.state, eager)]
        )


def soak(
    cluster: Cluster, storm: Storm, files: list[Path], faults: list[str], rng: random.Random
) -> None:
    """Send one file after another, and strike while the workers are busy with each."""
    for index, file in enumerate(files):
        last = file == files[-1]
        if not last:
            cluster.run("send", file)
        for fault in faults[index :: len(files)]:
            time.sleep(rng.uniform(0, 3))
            print(f"{time.strftime('%X')} {file.name}: {fault}", flush=True)
            getattr(storm, fault)()
        if last:
            cluster.run("send", file, "--wait", seconds=1800)
    if dead := [worker for worker in storm.workers if worker.poll() is not None]:
        sys.exit(f"a worker died:\n{dead[0].log.read_text()}")


def verdicts(cluster: Cluster, storm: Storm, store: Redis, files: list[Path]) -> dict[str, bool]:
    published, expected = cluster.recorded(), cluster.replayed(*files)
    checks = {f"{len(lines)} {name}": published[name] == lines for name, lines in expected.items()}
    with reading(cluster.settings, cluster.topics.dead_letters) as reader:
        letters = {letter.key for letter in reader.drain()}
    checks[f"{storm.garbage} dead letters"] = len(letters) == storm.garbage
    client = redis.from_url(store.url)
    checks["Redis"] = eventually(
        lambda: (
            client.get("hotvent:hot-terms") == expected["hot-terms"][-1]
            and json.loads(client.get("hotvent:channels:world:hot-terms") or "{}")
            == json.loads(expected["channels/world/hot-terms"][-1]) | {"channel": "world"}
        )
    )
    return checks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=60)
    parser.add_argument("--every", default="1h")
    parser.add_argument("--brokers", type=int, default=1)
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    rng, folder = random.Random(arguments.seed), Path(tempfile.mkdtemp(prefix="hotvent-soak-"))
    faults = FAULTS * (rounds := arguments.faults // len(FAULTS))
    faults += rng.sample(FAULTS, arguments.faults - rounds * len(FAULTS))
    rng.shuffle(faults)
    files = split(
        arguments.shared / "data/news/articles.jsonl.gz", len(faults) // 2 + 1, folder, rng
    )
    print(f"logs are in {folder}")
    with ExitStack() as stack:
        lenient = {"log.message.timestamp.after.max.ms": str(1000 * 365 * DAY)}
        kafka = KafkaCluster(folder / "kafka", arguments.brokers, lenient)
        store = Redis(folder / "redis")
        for server in (kafka, store):
            stack.callback(server.stop, signal.SIGKILL)
            server.start()
        stack.callback((cluster := Cluster({}, folder)).close)
        cluster.configure({"kafka.bootstrap_servers": kafka.address, "redis.url": store.url})
        cluster.configure({"every": arguments.every, "state_dir": folder / "state"})
        cluster.configure({"worker.checkpoint_every": "2s"})
        cluster.configure({"worker.session_timeout": f"{SESSION_SECONDS}s"})
        cluster.set_channels(CHANNELS)
        compact_eagerly(cluster)
        soak(cluster, storm := Storm(cluster, kafka, store, rng), files, faults, rng)
        checks = verdicts(cluster, storm, store, files)
    print(f"{len(faults)} faults: {dict(Counter(faults))}")
    for name, same in checks.items():
        print(f"{name}: {'as expected' if same else 'DIFFERENT'}")
    if not all(checks.values()):
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
