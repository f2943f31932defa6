"""Hotvent on a real broker: the workers' CPU, recovery, the other commands, and backfills.

    python -m benchmarks.broker [--only cpu,commands,engagement,backfill] [../shared]

It starts its own Kafka and Redis on loopback. Every run is also compared with `replay`.
"""

import os
import re
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path

from benchmarks import measuring
from hotvent import sample
from hotvent.client import Client
from scripts.cluster import Cluster, Process
from scripts.services import Kafka, Redis

NEWS = "data/news/articles.jsonl.gz"
COMMANDS = [
    "serve",
    "status",
    "check --topic {name}.articles",
    "record --exit --out {out}",
    "record --inputs --exit --out {out}",
    "rebuild",
    "rebuild {sample}",
]


def usage_of(process: Process) -> tuple[float, float]:
    """Wait for a command to end, and return its CPU seconds and peak megabytes.

    The peak is never below this process's own size at the fork.
    """
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {process.args}\n{process.log.read_text()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def until_done(cluster: Cluster, *arguments: object) -> tuple[float, float]:
    return usage_of(cluster.start(*arguments))


def until_ready(cluster: Cluster, *arguments: object) -> tuple[float, float]:
    """Return the CPU seconds and peak megabytes that a server takes to load its history."""
    server = cluster.start(*arguments, "--port", 0)
    while Client(server.url()).status().mode == "loading":
        time.sleep(0.2)
    server.terminate()
    return usage_of(server)


def report(worker: Process) -> float:
    """Stop a worker, print what it has cost, last checkpoint included, and return its CPU."""
    metrics = dict(re.findall(r"^hotvent_(\S+) (.+)", worker.get("/metrics")[1], re.MULTILINE))
    worker.terminate()
    seconds, megabytes = usage_of(worker)
    ranking = float(metrics['ranking_cpu_seconds_total{channel="all"}'])
    print(
        f"  worker: {seconds:.1f} s of CPU, {ranking:.1f} s of ranking, {megabytes:.0f} MB", end=""
    )
    for step in ("tick", "checkpoint"):
        count, total = (float(metrics[f"{step}_duration_seconds_{n}"]) for n in ("count", "sum"))
        print(f"; {count:,.0f} {step}s of {total / count:.3f} s", end="")
    print(f" and {float(metrics['checkpoint_bytes_total']) / count / 1e6:.1f} MB each")
    return seconds


def restored(cluster: Cluster) -> Process:
    """Start a worker, and print how long it takes to restore its state."""
    worker = cluster.start("worker")
    # "partitions assigned" is logged once the changelog is read, so time it from the start.
    times = [worker.logged(event)["timestamp"] for event in ("worker started", "state restored")]
    start, end = map(datetime.fromisoformat, times)
    print(f"  with no local state, restored {(end - start).total_seconds():.1f} s after start")
    return worker


def send_through(cluster: Cluster, *files: Path) -> float:
    """Return the CPU seconds of one worker for the files."""
    worker, started = cluster.start("worker"), time.monotonic()
    sending, _ = until_done(cluster, "send", *files, "--wait")
    print(f"  `send --wait` took {time.monotonic() - started:.0f} s, and {sending:.1f} s of CPU")
    seconds, published = report(worker), cluster.recorded()
    same = "the same bytes as" if published == cluster.replayed(*files) else "DIFFERENT FROM"
    print(f"  {len(published['hot-terms']):,} ticks, {same} replay", flush=True)
    return seconds


def cpu(cluster: Cluster, shared: Path) -> None:
    cluster.configure({"every": "1d"})
    seconds, theirs = send_through(cluster, shared / NEWS), measuring.yardstick(shared / NEWS).cpu
    print(f"  extract_tags takes {theirs:.1f} s of CPU, {theirs / seconds:.1f} times as much")


def commands(cluster: Cluster, shared: Path) -> None:
    """Time the commands that read the topics, after the sample and after the news."""
    out = cluster.folder / "out"
    for name, file in {"sample": sample.PATH, "news": shared / NEWS}.items():
        cluster.configure({"every": "1h", "kafka.topic_prefix": name})
        send_through(cluster, file)
        shutil.rmtree(cluster.settings.state_dir)
        restored(cluster).end()
        for command in COMMANDS:
            words = [
                word.format(name=name, out=out, sample=sample.PATH) for word in command.split()
            ]
            started, run = time.monotonic(), until_ready if command == "serve" else until_done
            seconds, _ = run(cluster, *words)
            print(f"{time.monotonic() - started:5.1f} s, {seconds:4.1f} s of CPU: {command}")


def engagement(cluster: Cluster, shared: Path) -> None:
    cluster.configure({"every": "1h"})
    send_through(cluster, *sorted(shared.glob("data/weibo-topics/*.jsonl.gz")))


def backfill(cluster: Cluster, shared: Path) -> None:
    cluster.configure({"every": "1m"})
    send_through(cluster, shared / NEWS)


@contextmanager
def fresh_cluster() -> Iterator[Cluster]:
    """Start an empty Kafka and Redis on loopback, and give the commands that use them."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        kafka, redis = Kafka(folder / "kafka"), Redis(folder / "redis")
        for server in (kafka, redis):
            stack.callback(server.stop, signal.SIGKILL)
            server.start()
        cluster = stack.enter_context(closing(Cluster({}, folder)))
        cluster.configure({"kafka.bootstrap_servers": kafka.address, "redis.url": redis.url})
        cluster.configure({"state_dir": folder / "state"})
        yield cluster


def main() -> None:
    runs = {run.__name__: run for run in (cpu, commands, engagement, backfill)}
    parser = measuring.parser(__doc__)
    parser.add_argument("--only", default=",".join(runs))
    arguments = parser.parse_args()
    for name in arguments.only.split(","):
        print(name, flush=True)
        with fresh_cluster() as cluster:
            runs[name](cluster, arguments.shared)


if __name__ == "__main__":
    main()
