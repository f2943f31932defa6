"""One worker at 100,000 articles a day, on a real broker: ticks, checkpoints and restarts.

    python -m benchmarks.volume [SHARED] [--days 2] [--per-day 100000] [--only stream,channels]

The days, each with a story of a fifth of its articles, are sent at hourly ticks and compared with
`replay`. Then a worker with no local state takes over at one-minute ticks. It is sent a minute at
a time, and makes a checkpoint after each, as on a live stream.

`channels` deals one such day out to eight channels, with the whole stream off, and sends it to one
worker and then to two.
"""

import re
import shutil
import time
from collections.abc import Iterable
from datetime import timedelta
from itertools import chain, groupby, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.broker import NEWS, fresh_cluster, report, restored, send_through, usage_of
from benchmarks.measuring import parser
from benchmarks.synthetic import SyntheticStream
from hotvent import Article
from hotvent.config.channels import Channel
from scripts.cluster import Cluster, Process, eventually

MINUTES, CHANNELS = 10, 8
_EARLIER = timedelta(days=3650)


def write_as_past(path: Path, batches: Iterable[Iterable[Article]]) -> Path:
    """Write made articles ten years back: on a live system, none may be dated ahead."""
    with path.open("wb") as file:
        for article in chain.from_iterable(batches):
            moved = replace(article, published_at=article.published_at - _EARLIER)
            file.write(msgspec.json.encode(moved) + b"\n")
    return path


def minute_by_minute(cluster: Cluster, articles: Iterable[Article]) -> None:
    shutil.rmtree(cluster.settings.state_dir)
    cluster.configure({"every": "1m", "worker.checkpoint_every": "1s"})
    worker = restored(cluster)
    for _, minute in islice(groupby(articles, lambda article: article.time // 60), MINUTES):
        cluster.run("send", write_as_past(cluster.folder / "minute.jsonl", [minute]), "--wait")
        time.sleep(1)
    report(worker)


def one_stream(cluster: Cluster, stream: SyntheticStream, days: int) -> None:
    articles = map(stream.hour, range(24 * days))
    send_through(cluster, write_as_past(cluster.folder / "days.jsonl", articles))
    minute_by_minute(cluster, stream.hour(24 * days))


def metric(worker: Process, name: str) -> float:
    """Return the sum of a metric over its labels."""
    values = re.findall(
        rf"^{re.escape(name)}(?:{{.*}})? (.+)", worker.get("/metrics")[1], re.MULTILINE
    )
    return sum(map(float, values))


def channels(cluster: Cluster, stream: SyntheticStream, days: int) -> None:
    articles = enumerate(chain.from_iterable(map(stream.hour, range(24))))
    dealt = (replace(article, section=f"s{n % CHANNELS}") for n, article in articles)
    day = write_as_past(cluster.folder / "day.jsonl", [dealt])
    cluster.set_channels(Channel(f"c{n}", sections=(f"s{n}",)) for n in range(CHANNELS))
    for count in (1, 2):
        cluster.configure({"whole_stream": False, "kafka.topic_prefix": f"workers-{count}"})
        workers = [cluster.start("worker") for _ in range(count)]

        def shares(workers: list[Process] = workers) -> list[list[str]]:
            return [worker.logged("partitions assigned")["channels"] for worker in workers]

        eventually(lambda: all(shares()) and sum(map(len, shares())) == CHANNELS + 1)
        idle = [metric(worker, "process_resident_memory_bytes") / 2**20 for worker in workers]
        cluster.run("send", day, "--wait", seconds=3600)
        ranking = [metric(worker, "hotvent_ranking_cpu_seconds_total") for worker in workers]
        aligning = sum(
            metric(w, 'hotvent_ranking_cpu_seconds_total{channel="all"}') for w in workers
        )
        logs = list(cluster.folder.rglob(f"workers-{count}.*/*.log"))
        sizes = {
            name: sum(log.stat().st_size for log in logs if f".{name}-" in log.parent.name) // 10**6
            for name in ("articles", "rows", "state", "assignments")
        }
        print(f"  {count} running; the aligner: {aligning:.1f} s; MB on the broker: {sizes}")
        for worker, own, before, seconds in zip(workers, shares(), idle, ranking, strict=True):
            after = metric(worker, "process_resident_memory_bytes") / 2**20
            worker.terminate()
            print(
                f"    {' '.join(own)}: {seconds:.1f} s of ranking in {usage_of(worker)[0]:.1f} s "
                f"of CPU; {after:.0f} MB, from {before:.0f} MB before any article",
                flush=True,
            )


def main() -> None:
    runs = {"stream": one_stream, "channels": channels}
    options = parser(__doc__)
    options.add_argument("--days", type=int, default=2)
    options.add_argument("--per-day", type=int, default=100_000)
    options.add_argument("--only", default=",".join(runs))
    arguments = options.parse_args()
    per_day = arguments.per_day
    stream = SyntheticStream(
        arguments.shared / NEWS, per_day, [per_day // 5, per_day // 100, 200, 48]
    )
    for name in arguments.only.split(","):
        print(name, flush=True)
        with fresh_cluster() as cluster:
            cluster.configure({"every": "1h"})
            runs[name](cluster, stream, arguments.days)


if __name__ == "__main__":
    main()
