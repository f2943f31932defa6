"""Hotvent on a real broker: the workers' CPU, recovery, a backfill, and the delay of a live tick.

    python -m benchmarks.broker [--only cpu,delay,recovery,engagement,backfill] [../shared]

It starts its own Kafka and Redis on loopback. Every run of history is also compared with `replay`.
"""

import argparse
import gzip
import json
import logging
import os
import shutil
import signal
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from hotvent.agents.timeline import Timeline
from hotvent.analysis.detector import Detector
from hotvent.streams.files.reading import read_sorted
from hotvent.streams.kafka.feed import following
from hotvent.streams.kafka.messages import Batch, Mark, unpack
from hotvent.streams.kafka.publishing import publishing
from hotvent.streams.kafka.reading import reading
from scripts.cluster import Cluster, Process, eventually
from scripts.services import Kafka, Redis

NEWS = "data/news/articles.jsonl.gz"


def yardstick(news: Path) -> float:
    """Return the CPU seconds that jieba's keyword extractor takes, start-up included."""
    rows = list(map(json.loads, gzip.decompress(news.read_bytes()).splitlines()))
    started = time.process_time()
    import jieba.analyse

    jieba.setLogLevel(logging.ERROR)
    for row in rows:
        jieba.analyse.extract_tags(f"{row.get('title', '')}\n{row.get('text', '')}")
    return time.process_time() - started


def stop_and_count(worker: Process) -> tuple[float, float]:
    """Return a worker's CPU seconds and peak megabytes, with its last checkpoint.

    The peak is never below this process's own size at the fork, so it holds for the first run.
    """
    worker.send_signal(signal.SIGTERM)
    usage = os.wait4(worker.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def send_through(cluster: Cluster, *files: Path) -> float:
    """Return the CPU seconds of one worker for the files."""
    worker, started = cluster.start("worker"), time.monotonic()
    cluster.run("send", *files, "--wait", seconds=3600)
    waited, (seconds, megabytes) = time.monotonic() - started, stop_and_count(worker)
    print(
        f"  `send --wait` took {waited:.0f} s; worker: {seconds:.1f} s of CPU, {megabytes:.0f} MB"
    )
    published = cluster.recorded()
    same = "the same bytes as" if published == cluster.replayed(*files) else "DIFFERENT FROM"
    print(f"  {len(published['hot-terms']):,} ticks, {same} replay")
    return seconds


def cpu(cluster: Cluster, shared: Path) -> None:
    cluster.configure({"every": "1d"})
    seconds, theirs = send_through(cluster, shared / NEWS), yardstick(shared / NEWS)
    print(f"  extract_tags takes {theirs:.1f} s of CPU, {theirs / seconds:.1f} times as much")
    with reading(cluster.settings, cluster.topics.rows) as reader:
        values = [message.value for message in reader.drain()]
    timeline, detector = Timeline(cluster.settings), Detector(cluster.settings)
    started = time.process_time()
    for value in values:
        for release in timeline.take(unpack(value, Batch | Mark)):
            detector.add(entry.row for lane in release.entries.values() for entry in lane)
    print(f"  decoding and ordering the rows: {time.process_time() - started:.2f} s")


def recovery(cluster: Cluster, shared: Path) -> None:
    cluster.configure({"every": "1h"})
    send_through(cluster, shared / NEWS)
    shutil.rmtree(cluster.settings.state_dir)
    worker = cluster.start("worker")
    # "partitions assigned" is logged once the changelog is read, so time it from the start.
    times = [worker.logged(event)["timestamp"] for event in ("worker started", "state restored")]
    started, restored = map(datetime.fromisoformat, times)
    print(
        f"  with no local state, restored {(restored - started).total_seconds():.1f} s after start"
    )


def engagement(cluster: Cluster, shared: Path) -> None:
    cluster.configure({"every": "1h"})
    send_through(cluster, *sorted(shared.glob("data/weibo-topics/*.jsonl.gz")))


def backfill(cluster: Cluster, shared: Path) -> None:
    cluster.configure({"every": "1m"})
    send_through(cluster, shared / NEWS)


def delay(cluster: Cluster, shared: Path, ticks: int = 40) -> None:
    """Keep the last TW of the news as history, and add one article for each live tick."""
    cluster.configure({"every": "2s", "lateness": "1s"})
    settings, articles = (
        cluster.settings,
        list(read_sorted([shared / NEWS], cluster.settings, print)),
    )
    shift = datetime.now(UTC) - articles[-ticks - 1].published_at
    recent = [a for a in articles[:-ticks] if a.time > articles[-1].time - 11 * 86400]
    delays = []
    with publishing(settings) as publisher, following(settings) as feed:
        publisher.publish([replace(articles[0], published_at=datetime.now(UTC))])
        cluster.start("worker")
        eventually(feed.poll)
        publisher.publish(replace(a, published_at=a.published_at + shift) for a in recent)
        eventually(lambda: any(sum(t.terms.window_sizes) > 0.9 * len(recent) for t in feed.poll()))
        for article in articles[-ticks:]:
            publisher.publish([replace(article, published_at=datetime.now(UTC))])
            while not (published := feed.poll(5)):
                pass
            delays.append(time.time() - published[-1].at.timestamp() - settings.lateness)
    print(f"  from the end of lateness to a consumer, over {ticks} ticks: ", end="")
    print(f"median {statistics.median(delays):.2f} s, at most {max(delays):.2f} s")


RUNS: list[Callable[[Cluster, Path], None]] = [cpu, delay, recovery, engagement, backfill]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--only", default=",".join(run.__name__ for run in RUNS))
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        kafka, redis = Kafka(folder / "kafka"), Redis(folder / "redis")
        for server in (kafka, redis):
            stack.callback(server.stop, signal.SIGKILL)
            server.start()
        for run in (run for run in RUNS if run.__name__ in arguments.only.split(",")):
            print(name := run.__name__, flush=True)
            cluster = Cluster({}, folder)
            cluster.configure({"kafka.bootstrap_servers": kafka.address, "redis.url": redis.url})
            cluster.configure({"kafka.topic_prefix": name, "state_dir": folder / name})
            try:
                run(cluster, arguments.shared)
            finally:
                cluster.close()


if __name__ == "__main__":
    main()
