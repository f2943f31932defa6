"""How fast the feed answers, and how soon 1,000 subscribers have a tick.

    python -m benchmarks.feed [SHARED] [--input FILE] [--subscribers 1000] [--stalled 20]

The server is this process, held to one core. The subscribers are a second process, on loopback;
beside them some stalled ones ask for the whole history and read none of it. A tick's delay runs
from before it is stored until the last subscriber has its last byte.
"""

import asyncio
import multiprocessing
import os
import statistics
import time
from collections import deque
from collections.abc import Iterable
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlsplit
from urllib.request import urlopen

from benchmarks import measuring
from benchmarks.archive import wait_for_index
from hotvent.analysis.snapshots import Tick
from hotvent.client import Client
from hotvent.config.loading import load_settings
from hotvent.history.replayed import read_ticks
from hotvent.web.server import Server, serving

TIMED_TICKS, REPEATS = 20, 20


def load(server: Server, ticks: Iterable[Tick]) -> deque[Tick]:
    """Store all but the last ticks, and return those."""
    held, count, started = deque[Tick](), 0, time.process_time()
    for tick in ticks:
        held.append(tick)
        if len(held) > TIMED_TICKS:
            server.history.add(held.popleft())
            count += 1
    server.history.commit()
    server.runtime.mode = "archive"
    server.run_pending()
    print(f"{count:,} ticks loaded in {time.process_time() - started:.1f} s of CPU")
    wait_for_index(server)
    print(f"loaded and indexed in {time.process_time() - started:.1f} s of CPU\n")
    return held


def time_endpoints(url: str) -> None:
    client = Client(url)
    hours = client.hours()
    middle = hours[len(hours) // 2].at
    term = client.terms(middle).terms[0]
    paths = ["terms", "topics", f"terms/{term.term}", f"topics/{term.topic_id}", "alerts"]
    paths += [f"{path}?at={middle:%Y-%m-%dT%H:%M}" for path in paths]
    paths += ["search?q=美国", "search?q=美国 大选", "search?q=的&limit=1000", "alerts?limit=1000"]
    paths += ["status", "hours", "cloud?start=2000-01-01"]
    others = ["alerts.atom", "openapi.json", "asyncapi.json", "schemas/alert.json"]
    print(f"{'median ms':>9}{'kB':>6}")
    for path in [*(f"api/{path}" for path in paths), *others, "livez", "readyz", ""]:
        times = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            with urlopen(url + quote(path, safe="/?=&")) as response:
                size = len(response.read())
            times.append(time.perf_counter() - started)
        print(f"{1000 * statistics.median(times):9.1f}{size / 1000:6.0f}  /{path}")
    started = time.perf_counter()
    count = sum(1 for _ in islice(client.ticks(after=hours[0].at), len(hours) - 1))
    print(f"{1000 * (time.perf_counter() - started):9.0f}{'':8}/api/events, {count:,} past ticks")


class Subscriber(asyncio.Protocol):
    """Reports the time at which each event has arrived whole."""

    def __init__(self, arrivals: asyncio.Queue[float]) -> None:
        self.arrivals, self.tail = arrivals, b""

    def data_received(self, data: bytes) -> None:
        self.tail = (self.tail + data[-8:])[-8:]
        if self.tail.endswith(b"}\n\n\r\n"):  # the end of an event, and of its HTTP chunk
            self.arrivals.put_nowait(time.time())


async def subscribe(url: str, count: int, stalled: int, pipe: Connection) -> None:
    address, loop, arrivals = urlsplit(url), asyncio.get_running_loop(), asyncio.Queue[float]()
    transports = []
    for number in range(stalled + count):
        transport, _ = await loop.create_connection(
            lambda: Subscriber(arrivals), address.hostname, address.port
        )
        resume = "Last-Event-ID: 0\r\n" if number < stalled else ""
        if resume:
            transport.pause_reading()
        transport.write(f"GET /api/events HTTP/1.1\r\nHost: localhost\r\n{resume}\r\n".encode())
        transports.append(transport)
    for _ in range(1 + TIMED_TICKS):
        async with asyncio.timeout(60):
            pipe.send(max([await arrivals.get() for _ in range(count)]))


def subscribers(url: str, count: int, stalled: int, pipe: Connection, cores: set[int]) -> None:
    os.sched_setaffinity(0, cores)
    asyncio.run(subscribe(url, count, stalled, pipe))


def time_ticks(server: Server, ticks: Iterable[Tick], pipe: Connection) -> None:
    pipe.recv()
    time.sleep(2)  # the stalled subscribers fill their sockets
    delays, cpu = [], time.process_time()
    for tick in ticks:
        started = time.time()
        server.history.add(tick)
        server.history.commit()
        server.run_pending()
        delays.append(pipe.recv() - started)
    cpu = (time.process_time() - cpu) / len(delays)
    print(
        f"\nuntil the last subscriber has a tick: median {statistics.median(delays):.3f} s, "
        f"worst {max(delays):.3f} s; the server's CPU for each tick: {cpu:.3f} s"
    )


def main() -> None:
    parser = measuring.parser(__doc__)
    parser.add_argument("--input", type=Path, help="articles to use in place of the news")
    parser.add_argument("--subscribers", type=int, default=1000)
    parser.add_argument("--stalled", type=int, default=20)
    options = parser.parse_args()
    first, *others = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {first})
    news = options.input or options.shared / "data" / "news" / "articles.jsonl.gz"
    settings = load_settings(overrides={"web.port": 0}, environ={})
    with TemporaryDirectory() as replayed, serving(settings) as server:
        measuring.cost(*measuring.HOTVENT, "replay", news, "--out", replayed)
        held = load(server, read_ticks(Path(replayed)))
        time_endpoints(server.url)
        ours, theirs = multiprocessing.Pipe()
        arguments = server.url, options.subscribers, options.stalled, theirs, set(others or [first])
        context = multiprocessing.get_context("spawn")
        context.Process(target=subscribers, args=arguments, daemon=True).start()
        theirs.close()
        time_ticks(server, held, ours)


if __name__ == "__main__":
    main()
