"""The articles in a downloaded feed."""

import asyncio
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import asdict, replace

from hotvent.analysis.records import Article, Document
from hotvent.config.feeds import by_host
from hotvent.config.input import FieldNames
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder, as_arrived
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.decoding.sections import section_of
from hotvent.streams.feeds.addresses import host_of
from hotvent.streams.feeds.fetching import Bookmark, Download, FetchError, fetch
from hotvent.streams.feeds.identity import Ids, ids_of_items
from hotvent.streams.feeds.parsing import ParsedFeed, parse_feed
from hotvent.streams.http import new_session


class Item(NamedTuple):
    article: Article
    ids: Ids


class FeedContents(NamedTuple):
    """What one download held."""

    items: list[Item]
    refusals: list[tuple[int, str]]
    """The number of each item that cannot be used, and why."""
    title: str = ""

    @property
    def articles(self) -> list[Article]:
        return [item.article for item in self.items]


def read_download(
    address: str, download: Download, fetched: int, settings: Settings, folder: str = ""
) -> FeedContents:
    """Read every item. One with no date, or a date a little ahead, is dated when it was fetched.

    `folder` is a section that all of them are in.
    """
    host = host_of(address)
    charset = by_host(settings.feeds.encodings).get(host, download.charset)
    advice = "feeds.encodings=HOST=gb18030 or HOST=big5"
    feed = parse_feed(download.body, charset, download.base, advice=advice)
    timezone = by_host(settings.feeds.timezones).get(host, settings.timezone)
    documents, refusals = documents_in(feed, replace(settings, timezone=timezone))
    items = []
    # The ids are derived before a date is made up, so that they are the same at every poll.
    for number, ids in ids_of_items(feed, documents).items():
        document = documents[number]
        fields: Fields = asdict(document) | {
            "id": ids.best,
            "published_at": document.published_at or datetime.fromtimestamp(fetched, UTC),
            "section": section_of([folder, document.section]),
        }
        try:
            items.append(Item(as_arrived(Article(**fields), fetched), ids))
        except BadRecord as error:
            refusals.append((number, str(error)))
    return FeedContents(items, sorted(refusals), feed.title)


def documents_in(
    feed: ParsedFeed, settings: Settings
) -> tuple[dict[int, Document], list[tuple[int, str]]]:
    """Return the items by their numbers, and the numbers of those that are refused, with why."""
    decoder = Decoder(replace(settings, input=replace(settings.input, fields=FieldNames())))
    documents, refusals = {}, []
    for number, item in enumerate(feed.items, 1):
        try:
            if document := decoder.document(item):
                documents[number] = document
        except BadRecord as error:
            refusals.append((number, str(error)))
    return documents, refusals


async def read_feeds(
    feeds: Mapping[str, str], settings: Settings
) -> list[FeedContents | FetchError]:
    """Download and read each feed once, whatever has been delivered before."""

    async def read(address: str) -> FeedContents | FetchError:
        try:
            if download := await fetch(session, Bookmark(address), settings.feeds):
                return read_download(address, download, int(time.time()), settings, feeds[address])
        except FetchError as error:
            return error
        return FeedContents([], [])

    async with new_session(settings.feeds.timeout) as session:
        return await asyncio.gather(*map(read, feeds))
