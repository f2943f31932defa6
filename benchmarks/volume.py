"""One worker at 100,000 articles a day, on a real broker: ticks, checkpoints and restarts.

    python -m benchmarks.volume [SHARED] [--days 2]

The days, each with a story of 20,000 articles, are sent at hourly ticks and compared with
`replay`. Then a worker with no local state takes over at one-minute ticks. It is sent a minute at
a time, and makes a checkpoint after each, as on a live stream.
"""

import shutil
import time
from collections.abc import Iterable
from datetime import timedelta
from itertools import chain, groupby, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.broker import NEWS, fresh_cluster, report, restored, send_through
from benchmarks.measuring import parser
from benchmarks.synthetic import Stream
from hotvent import Article
from scripts.cluster import Cluster

MINUTES = 30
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


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--days", type=int, default=2)
    arguments = options.parse_args()
    stream = Stream(arguments.shared / NEWS, 100_000, [20_000, 1_000, 200, 48])
    hours = 24 * arguments.days
    with fresh_cluster() as cluster:
        cluster.configure({"every": "1h"})
        days = write_as_past(cluster.folder / "days.jsonl", map(stream.hour, range(hours)))
        send_through(cluster, days)
        minute_by_minute(cluster, stream.hour(hours))


if __name__ == "__main__":
    main()
