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
from hotvent.streams.feeds.parsing import items_of
from hotvent.streams.http import new_session


class Harvest(NamedTuple):
    """What one download held."""

    articles: list[Article]
    refusals: list[tuple[int, str]]
    """The number of each item that cannot be used, and why."""


def harvest(address: str, download: Download, fetched: int, settings: Settings) -> Harvest:
    """Read every item. One with no date, or a date a little ahead, is dated when it was fetched."""
    host, found = host_of(address), Harvest([], [])
    timezone = by_host(settings.feeds.timezones).get(host, settings.timezone)
    unmapped = replace(settings.input, fields=FieldNames())
    decoder = Decoder(replace(settings, timezone=timezone, input=unmapped))
    encoding = by_host(settings.feeds.encodings).get(host, "")
    for number, item in enumerate(items_of(download, encoding), 1):
        try:
            # The id is derived before a date is made up, so that it is the same at every poll.
            document = decoder.document(item)
            assert document
            fields = asdict(document)
            fields["published_at"] = document.published_at or datetime.fromtimestamp(fetched, UTC)
            found.articles.append(as_arrived(Article(**fields), fetched))
        except BadRecord as error:
            found.refusals.append((number, str(error)))
    return found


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
