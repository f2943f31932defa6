"""Polls each feed on its own schedule, and delivers the new articles."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import structlog

from hotvent.analysis.records import Article
from hotvent.analysis.text.shortening import shortened
from hotvent.config.feeds import FeedSettings
from hotvent.config.settings import Settings
from hotvent.config.values import DAY
from hotvent.streams.feeds.addresses import masked
from hotvent.streams.feeds.articles import read_download
from hotvent.streams.feeds.fetching import Bookmark, Fault, FeedGone, FetchError, fetch
from hotvent.streams.feeds.store import FeedStore
from hotvent.streams.http import backoff, new_session

Deliver = Callable[[list[Article]], Awaitable[None]]

_AT_ONCE, _LONGEST_TITLE = 64, 80
log = structlog.get_logger()


@dataclass
class FeedStatus:
    """A feed's counts and errors since the process started."""

    title: str = ""
    articles: int = 0
    left_out: str = ""
    """How many items of its latest version could not be used, and why."""
    all_left_out: bool = False
    last_success: int | None = None
    error: str = ""
    fault: Fault = "unreadable"
    failures: int = 0
    """Failures in a row."""
    problem_since: int | None = None
    next_try: int | None = None

    @property
    def problem(self) -> str:
        return self.error or self.left_out


class Poller:
    """Delivers each article once.

    `addresses` gives each feed's folder. `store` is the file that keeps what has been delivered.
    """

    def __init__(self, addresses: Mapping[str, str], settings: Settings, store: Path) -> None:
        self._addresses, self._settings, self._path = addresses, settings, store
        self._downloading, self._delivering = asyncio.Semaphore(_AT_ONCE), asyncio.Lock()
        self.status = {masked(address): FeedStatus() for address in addresses}

    async def run(self, deliver: Deliver, once: bool = False, again: Deliver | None = None) -> None:
        """Poll until cancelled or until every feed is gone, or just `once`.

        Articles count as delivered when `deliver` returns. If it raises, so does this, and they
        are offered again at the next start. `again` is given, once for each feed, the articles that
        it still lists and that were delivered before.
        """
        self._again = dict.fromkeys(self._addresses, again) if again else {}
        with closing(FeedStore(self._path, self._settings.windows.total + DAY)) as self._store:
            async with new_session(self._settings.feeds.timeout) as session:
                tasks = [
                    asyncio.create_task(self._follow(address, session, deliver, once))
                    for address in self._addresses
                ]
                try:
                    await asyncio.gather(*tasks)
                finally:
                    for task in tasks:
                        task.cancel()
                    await asyncio.gather(*tasks, return_exceptions=True)

    async def _follow(
        self, address: str, session: aiohttp.ClientSession, deliver: Deliver, once: bool
    ) -> None:
        name = masked(address)
        status = self.status[name]
        status.title = self._store.title(address)
        while True:
            retry_after = 0.0
            try:
                await self._poll(address, session, deliver, status)
                status.error, status.failures, status.last_success = "", 0, int(time.time())
            except FetchError as error:
                status.error, status.fault, retry_after = str(error), error.fault, error.retry_after
                status.failures += 1
                log.warning("feed failed", feed=name, cause=status.error)
                once |= isinstance(error, FeedGone)
            now = time.time()
            pause = pause_after(status.failures, retry_after, self._settings.feeds)
            pause *= random.uniform(1, 1.1)  # so that feeds drift apart
            status.problem_since = (status.problem_since or int(now)) if status.problem else None
            status.next_try = None if once else int(now + pause)
            if once:
                return
            await asyncio.sleep(pause)

    async def _poll(
        self, address: str, session: aiohttp.ClientSession, deliver: Deliver, status: FeedStatus
    ) -> None:
        bookmark = self._store.bookmark(address)
        if again := self._again.get(address):
            bookmark = Bookmark(bookmark.address)
        async with self._downloading:
            download = await fetch(session, bookmark, self._settings.feeds)
        if not download:
            return
        now, name = int(time.time()), masked(address)
        items, refusals, title = await asyncio.to_thread(
            read_download, address, download, now, self._settings, self._addresses[address]
        )
        status.title = shortened(title, _LONGEST_TITLE)
        status.left_out, status.all_left_out = "", bool(refusals) and not items
        if refusals:
            count, cause = len(refusals), refusals[0][1]
            status.left_out = f"{count} of its {count + len(items)} items cannot be used: {cause}"
            log.warning("feed items left out", feed=name, items=count, cause=cause)
        recent = [item for item in items if item.article.time > now - self._settings.windows.total]
        async with self._delivering:
            recent = self._store.with_known_ids(address, recent)
            new = sorted(self._store.unseen(recent), key=lambda article: article.time)
            if again:
                unseen = {article.id for article in new}
                await again([item.article for item in recent if item.article.id not in unseen])
                del self._again[address]
            if new:
                await deliver(new)
            # Drop the validators, so that rejected items are read again after a setting changes.
            bookmark = Bookmark(download.bookmark.address) if refusals else download.bookmark
            self._store.note(address, bookmark, recent, now, status.title)
        status.articles += len(new)
        log.info("feed read", feed=name, new=len(new), too_old=len(items) - len(recent))


def pause_after(failures: int, retry_after: float, settings: FeedSettings) -> float:
    """Return the seconds until the next request: doubled by each failure, or as the server asks.

    >>> [pause_after(failures, 0, FeedSettings()) for failures in (0, 1, 2, 9)]
    [300, 600, 1200, 3600]
    """
    pause = backoff(settings.interval, failures, settings.longest_backoff)
    return max(int(settings.interval), pause, min(retry_after, DAY))
