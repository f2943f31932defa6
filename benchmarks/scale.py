"""Growth with the size of the stream, and whether the stories planted in it are still found.

growth   `replay` on a week of 3,000 and of 30,000 articles a day
ticks    one-minute ticks at 100,000 articles a day, with TW full and again a TW later
posts    the same at 1,000,000 short posts a day
tenfold  a tick with ten new articles, on a day of 2,000 and of 20,000
"""

import gc
import resource
import tempfile
import time
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from benchmarks.measuring import HOTVENT, cost, parser
from benchmarks.synthetic import START, SyntheticStream
from hotvent import HotTopics, Settings
from hotvent.analysis.detector import Detector
from hotvent.analysis.segmenter import Segmenter
from hotvent.cli.main import GC_THRESHOLD
from hotvent.config.values import DAY


def growth(news: Path, _: list[int]) -> None:
    costs = []
    for per_day in (3_000, 30_000):
        stream = SyntheticStream(news, per_day, [per_day // 10, per_day // 100, 24])
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "in.jsonl").open("wb") as file:
                for hour in range(7 * 24):
                    file.write(msgspec.json.Encoder().encode_lines(stream.hour(hour)))
            costs.append(run := cost(*HOTVENT, "replay", file.name, "--out", folder))
            last = Path(folder, "hot-topics.jsonl").read_bytes().splitlines()[-1]
        found = stream.found(msgspec.json.decode(last, type=HotTopics), 6)
        print(f"{per_day:,} a day: {run.cpu:.1f} s, {run.megabytes:.0f} MB, found {found}")
    small, large = costs
    print(f"time × {large.cpu / small.cpu:.1f}, memory × {large.megabytes / small.megabytes:.1f}")


def ticks(news: Path, days: list[int]) -> None:
    _live(SyntheticStream(news, 100_000, [20_000, 1_000, 200, 48]), days or [12, 24], hours=2)


def posts(news: Path, days: list[int]) -> None:
    _live(SyntheticStream(news, 1_000_000, [20_000, 2_000, 500], posts=True), days or [2], hours=1)


def tenfold(news: Path, _: list[int]) -> None:
    """The two days take turns, so that a drift in the machine's speed hits both."""
    segmenter, start, days = Segmenter(Settings()), int(START.timestamp()), {}
    for per_day in (2_000, 20_000):
        stream = SyntheticStream(news, per_day, [per_day // 10, per_day // 100, 24])
        detector = Detector(Settings())
        for hour in range(24):
            list(detector.advance(start + 3600 * hour + 3540))
            detector.add(segmenter.rows(list(stream.hour(hour))))
        list(detector.advance(start + DAY))
        days[per_day] = detector, (a for hour in range(24, 48) for a in stream.hour(hour)), []
    for end in range(start + DAY + 60, start + DAY + 2 * 3600, 60):
        for detector, articles, seconds in days.values():
            at = datetime.fromtimestamp(end - 1, UTC)
            arrived = [replace(article, published_at=at) for article in islice(articles, 10)]
            seconds.append(_tick(detector, segmenter, arrived, end)[1])
    small, large = (np.median(seconds) for *_, seconds in days.values())
    print(f"{1000 * small:.1f} ms and {1000 * large:.1f} ms: × {large / small:.1f}")


def _tick(detector, segmenter, articles, end):
    began = time.process_time()
    detector.add(segmenter.rows(articles))
    *_, tick = detector.advance(end)
    return tick, time.process_time() - began


def _live(stream: SyntheticStream, days: list[int], hours: int) -> None:
    """Time every tick of the last `hours` of those days, segmentation included.

    The other hours are handed over whole, as late articles, which fills the same windows sooner.
    """
    segmenter, detector = Segmenter(Settings()), Detector(Settings())
    for day in range(max(days)):
        seconds = []
        for hour in range(24 * day, 24 * day + 24):
            articles, start = list(stream.hour(hour)), int(START.timestamp()) + 3600 * hour
            if day + 1 in days and hour % 24 >= 24 - hours:
                minutes = {end: [] for end in range(start + 60, start + 3660, 60)}
                for article in articles:
                    minutes[article.time // 60 * 60 + 60].append(article)
            else:
                list(detector.advance(start + 3540))
                minutes = {start + 3600: articles}
            for end, arrived in minutes.items():
                tick, spent = _tick(detector, segmenter, arrived, end)
                seconds.append(spent)
        if day + 1 in days:
            median, slow = np.percentile(seconds[-60 * hours :], [50, 99])
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"{stream.per_day:,} a day, day {day + 1}: a tick takes {median:.3f} s, "
                f"p99 {slow:.3f} s; peak {peak:.0f} MB; found {stream.found(tick.topics, day)}",
                flush=True,
            )


if __name__ == "__main__":
    gc.set_threshold(GC_THRESHOLD)  # as the commands do
    parts = {part.__name__: part for part in (growth, ticks, posts, tenfold)}
    options = parser(__doc__)
    options.add_argument("--part", choices=parts, default="growth")
    options.add_argument("--days", type=int, nargs="+", default=[], help="the days to time")
    arguments = options.parse_args()
    parts[arguments.part](arguments.shared / "data/news/articles.jsonl.gz", arguments.days)
