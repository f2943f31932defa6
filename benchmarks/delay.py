"""From the end of a live tick's allowed lateness to the dashboard's screen, on a real broker.

    python -m benchmarks.delay [SHARED]

Kafka, Redis, `worker`, `serve` and Chromium run on loopback. The last TW of the news is moved to
the present, and each tick has one more article. Ticks come every few seconds to keep the run
short, and each is followed by a checkpoint, as a one-minute tick is.
"""

import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright

from benchmarks.broker import NEWS, fresh_cluster
from benchmarks.measuring import parser
from hotvent import Article
from hotvent.streams.files.reading import read_sorted
from hotvent.streams.kafka.publishing import publishing
from scripts.cluster import Cluster

TICKS = 40
_QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
# Waits for the board of a tick after a time; gives that tick, and when its frame had been drawn.
_NEXT_BOARD = """async (after) => {
    const shown = () => Date.parse(document.querySelector(".dateline time")?.dateTime) / 1000;
    await new Promise((done) => {
        const look = () => shown() > after && done();
        new MutationObserver(look).observe(document.querySelector("#page"), { childList: true });
        look();
    });
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return [shown(), Date.now() / 1000];
}"""


@contextmanager
def dashboard(cluster: Cluster) -> Iterator[Page]:
    url = cluster.start("serve", "--port", 0).url()
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        flags = [f"--disable-{name}" for name in _QUIET]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.goto(url)
        yield page


def delays(cluster: Cluster, articles: list[Article]) -> Iterator[float]:
    settings, last = cluster.settings, articles[-TICKS - 1]
    recent = [a for a in articles[:-TICKS] if a.time > last.time - settings.windows.total + 3600]
    with publishing(settings) as publisher, dashboard(cluster) as page:

        def next_board(*news: Article) -> list[float]:
            publisher.publish(news)
            return page.evaluate(_NEXT_BOARD, max(article.time for article in news))

        cluster.start("worker").logged("state restored")
        shift = datetime.now(UTC) - last.published_at
        next_board(*(replace(a, published_at=a.published_at + shift) for a in recent))
        for article in articles[-TICKS:]:
            time.sleep(1)
            at, drawn = next_board(replace(article, published_at=datetime.now(UTC)))
            yield drawn - at - settings.lateness
        terms = page.request.get(f"{page.url}api/terms").json()
        print(f"{sum(terms['window_sizes']):,} articles in TW, {terms['articles']} in the day")
        print(f"{page.locator('.cards > *').count()} topics on the screen")


def main() -> None:
    news = parser(__doc__).parse_args().shared / NEWS
    with fresh_cluster() as cluster:
        cluster.configure({"every": "3s", "lateness": "1s", "worker.checkpoint_every": "1s"})
        seconds = list(delays(cluster, list(read_sorted([news], cluster.settings, print))))
    print(f"{TICKS} ticks: median {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
