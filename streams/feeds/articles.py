"""The articles in a downloaded feed."""

import asyncio
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import asdict, replace

from hotvent.analysis.records import Article
from hotvent.config.feeds import by_host
from hotvent.config.input import FieldNames
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder, as_arrived
from hotvent.streams.feeds.addresses import host_of
from hotvent.streams.feeds.fetching import Bookmark, Download, FeedError, fetch
from hotvent.streams.feeds.identity import Item, identified
from hotvent.streams.feeds.parsing import parse_feed
from hotvent.streams.http import new_session


class Harvest(NamedTuple):
    """What one download held."""

    items: list[Item]
    refusals: list[tuple[int, str]]
    """The number of each item that cannot be used, and why."""

    @property
    def articles(self) -> list[Article]:
        return [item.article for item in self.items]


def harvest(address: str, download: Download, fetched: int, settings: Settings) -> Harvest:
    """Read every item. One with no date, or a date a little ahead, is dated when it was fetched."""
    host = host_of(address)
    timezone = by_host(settings.feeds.timezones).get(host, settings.timezone)
    unmapped = replace(settings.input, fields=FieldNames())
    decoder = Decoder(replace(settings, timezone=timezone, input=unmapped))
    feed = parse_feed(download, by_host(settings.feeds.encodings).get(host, ""))
    articles, guids, refusals = [], [], []
    for number, item in enumerate(feed.items, 1):
        try:
            # The id is derived before a date is made up, so that it is the same at every poll.
            document = decoder.document(item)
            assert document
            fields = asdict(document)
            fields["published_at"] = document.published_at or datetime.fromtimestamp(fetched, UTC)
            articles.append(as_arrived(Article(**fields), fetched))
            guids.append(item["id"])
        except BadRecord as error:
            refusals.append((number, str(error)))
    return Harvest(identified(articles, guids, feed.home_page), refusals)


async def harvest_all(addresses: Sequence[str], settings: Settings) -> list[Harvest | FeedError]:
    """Download and read each feed once, whatever has been delivered before."""

    async def read(address: str) -> Harvest | FeedError:
        try:
            if download := await fetch(session, Bookmark(address), settings.feeds):
                return harvest(address, download, int(time.time()), settings)
        except FeedError as error:
            return error
        return Harvest([], [])

    async with new_session(settings.feeds.timeout) as session:
        return await asyncio.gather(*map(read, addresses))
