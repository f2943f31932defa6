"""Polls feeds into the engine."""

import time
from collections.abc import Container, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path

from hotvent.analysis.records import Article
from hotvent.config.settings import Settings
from hotvent.embedded.engine import Engine
from hotvent.streams.feeds.poller import Poller
from hotvent.web.server import Server
from hotvent.web.status import Failure

_FIRST_ROUND_SECONDS = 15


class Feeds:
    """An article counts as delivered only once it is on disk with the engine's state."""

    def __init__(
        self,
        addresses: Mapping[str, str],
        titles: Mapping[str, str],
        settings: Settings,
        folder: Path,
        engine: Engine,
        server: Server,
    ) -> None:
        self._engine, self._server = engine, server
        self._zone, self._titles = settings.zone, titles
        store = folder / "feeds.sqlite"
        self._poller = Poller(addresses, settings, store)
        # A channel that was added since the last start takes what the feeds still list.
        empty = {name for name, channel in engine.channels.items() if not channel.detector.clock}
        self._added = empty if store.exists() else set()

    def start(self) -> None:
        """Start polling, and wait for the first round, so that its articles are not late."""
        deliver = partial(self._deliver, self._engine.channels)
        again = partial(self._deliver, self._added) if self._added else None
        self._server.background.start(self._poller.run(deliver, again=again))
        deadline, feeds = time.monotonic() + _FIRST_ROUND_SECONDS, self._poller.status.values()
        while time.monotonic() < deadline and not all(f.error or f.last_success for f in feeds):
            self._server.run_pending(wait=0.1)

    def failures(self) -> list[Failure]:
        return [
            Failure(
                name=self._titles.get(address) or feed.title or address,
                address=address,
                kind=feed.fault if feed.error else "items",
                cause=feed.problem,
                since=self._datetime(since),
                next_try=self._datetime(feed.next_try) if feed.next_try else None,
            )
            for address, feed in self._poller.status.items()
            if (since := feed.problem_since)
        ]

    def all_fail(self) -> bool:
        feeds = self._poller.status.values()
        return bool(feeds) and all(feed.error or feed.all_left_out for feed in feeds)

    def _datetime(self, seconds: int) -> datetime:
        return datetime.fromtimestamp(seconds, self._zone)

    async def _deliver(self, channels: Container[str], articles: list[Article]) -> None:
        await self._server.background.in_main_thread(self._store, channels, articles)

    def _store(self, channels: Container[str], articles: list[Article]) -> None:
        route = self._engine.router.channels_of
        self._engine.add([(one, [n for n in route(one) if n in channels]) for one in articles])
        self._engine.commit()
