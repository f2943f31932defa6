"""How fast pages and searches answer from a full archive, and what it costs a tick.

    python -m benchmarks.archive [SHARED] [--articles 1000000] [--folder DIR]

The ticks are a replay of the news. Their articles are made up: each pairs a real headline with a
real lead, so words are as frequent as in the news. A third are in a listed topic, and one topic
has a twentieth of them all. One in a thousand is withdrawn. With `--folder` the history is kept,
and a second run only measures.
"""

import random
import statistics
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote
from urllib.request import urlopen

from msgspec.structs import replace

from benchmarks import measuring
from hotvent.analysis.records import Author, Tombstone
from hotvent.analysis.segmenter import LEAD_CHARACTERS
from hotvent.analysis.snapshots import Assignment, Tick
from hotvent.client import Client
from hotvent.config.loading import load_settings
from hotvent.history.reader import History
from hotvent.history.replayed import read_ticks
from hotvent.web.server import Server, serving

REPEATS, TIMED_TICKS = 7, 20
WORDS = ["华为", "TikTok", "特朗普", "中华人民共和国", "美国", "的"]
WATCHED = [
    "华为",
    "台积电",
    "中芯国际",
    "苹果",
    "小米",
    "腾讯",
    "阿里巴巴",
    "TikTok",
    "疫苗",
    "特斯拉",
]


class SyntheticArticles:
    """Makes up the assignments of ticks."""

    def __init__(self, news: list[dict], big_topic: str) -> None:
        self.news, self.big_topic, self.random = news, big_topic, random.Random(0)

    def added_to(self, tick: Tick, count: int) -> Tick:
        articles = [self.article(tick) for _ in range(count)]
        gone = [Tombstone(one.id, tick.at) for one in articles if self.random.random() < 0.001]
        return replace(tick, assignments=articles, withdrawals=gone)

    def article(self, tick: Tick) -> Assignment:
        draw, number = self.random, self.random.getrandbits(64)
        listed = [topic.id for topic in tick.topics.topics] or [None]
        (topic_id,) = draw.choices([self.big_topic, draw.choice(listed), None], [5, 28, 67])
        return Assignment(
            id=f"{number:x}",
            title=draw.choice(self.news)["title"],
            lead=draw.choice(self.news)["text"][:LEAD_CHARACTERS],
            source=f"source {int(draw.paretovariate(0.7)) % 2000}",
            author=Author(f"author {number % 100_000}", number % 100_000),
            url=f"https://example.org/{number:x}",
            published_at=tick.at - timedelta(seconds=draw.randint(1, 3600)),
            participants=int(draw.paretovariate(1)),
            topic_id=topic_id,
        )


def wait_for_index(server: Server, backlog: int = 0) -> None:
    server.run_pending()
    while Client(server.url).status().unindexed > backlog:
        server.run_pending(wait=0.5)


def fill(server: Server, ticks: list[Tick], articles: SyntheticArticles, count: int) -> None:
    started = time.process_time()
    for number, tick in enumerate(ticks):
        server.history.add(articles.added_to(tick, count))
        if number % 20 == 0 or tick is ticks[-1]:
            server.history.commit()
            wait_for_index(server, backlog=20 * count)
    print(f"made, stored and indexed in {time.process_time() - started:.0f} s of CPU")


def paths(big_topic: str, middle: str) -> Iterator[str]:
    for word in WORDS:
        yield from (f"search?q={word}", f"terms/{word}", f"terms/{word}/articles")
    yield from ("search?q=美国 大选 拜登", "search?q=美国&offset=100000", f"terms/美国?at={middle}")
    yield from ("watchlists", "watchlists/firms", "watchlists/firms/articles")
    for part in ("", "/spread", "/articles?limit=1000", "/articles?source=source 1"):
        yield f"topics/{big_topic}{part}"
    yield from ("topics", "outlines", "alerts?limit=60", "status")


def time_paths(server: Server, big_topic: str) -> None:
    client = Client(server.url)
    wait_for_index(server)
    hours = client.hours()
    print(f"the big topic has {client.topic_articles(big_topic).total:,} articles")
    print(*(f"{word}: {client.term_articles(word).total:,}" for word in WORDS), sep=", ")
    print(f"\n{'median ms':>9}{'worst':>7}{'CPU':>5}")
    for path in paths(big_topic, f"{hours[len(hours) // 2].at:%Y-%m-%dT%H:%M}"):
        times, cpu_before = [], time.process_time()
        for _ in range(REPEATS):
            started = time.perf_counter()
            with urlopen(f"{server.url}api/{quote(path, safe='/?=&')}") as response:
                response.read()
            times.append(1000 * (time.perf_counter() - started))
        cpu = 1000 * (time.process_time() - cpu_before) / REPEATS
        print(f"{statistics.median(times):9.0f}{max(times):7.0f}{cpu:5.0f}  /api/{path}")


def time_ticks(server: Server, tick: Tick, articles: SyntheticArticles) -> None:
    """The archive is full, so as many articles leave as come. The index works between ticks."""
    at = History(server.history.database).at()
    for count in (0, 100, 1000):
        times = []
        for _ in range(TIMED_TICKS):
            at += timedelta(minutes=1)
            later = Tick(replace(tick.terms, at=at), replace(tick.topics, at=at), [])
            later, started = articles.added_to(later, count), time.perf_counter()
            server.history.add(later)
            server.history.commit()
            times.append(1000 * (time.perf_counter() - started))
            wait_for_index(server)
        print(f"storing a tick of {count} articles: median {statistics.median(times):.0f} ms")


def main() -> None:
    parser = measuring.parser(__doc__)
    parser.add_argument("--articles", type=int, default=1_000_000)
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    news = options.shared / "data" / "news" / "articles.jsonl.gz"
    watchlists = [{"name": "firms", "words": WATCHED}]
    overrides = {"web.port": 0, "history": "999d", "archive_size": options.articles}
    settings = load_settings(overrides=overrides | {"alerts.watchlists": watchlists}, environ={})
    with TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        if not (folder / "replay").exists():
            measuring.cost(*measuring.HOTVENT, "replay", news, "--out", folder / "replay")
        ticks = [replace(tick, assignments=[]) for tick in read_ticks(folder / "replay")]
        big_topic = ticks[-1].topics.topics[0].id
        articles = SyntheticArticles(measuring.read_rows(news), big_topic)
        with serving(settings, folder) as server:
            if not Client(server.url).hours():
                fill(server, ticks, articles, options.articles * 101 // 100 // len(ticks))
            time_paths(server, big_topic)
            articles.random.seed()
            time_ticks(server, ticks[-1], articles)
        for file in folder.glob("*.sqlite"):
            print(f"{file.name}: {file.stat().st_size / 1e9:.1f} GB")


if __name__ == "__main__":
    main()
