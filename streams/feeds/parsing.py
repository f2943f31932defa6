"""The items of a downloaded feed, as the fields of records."""

import codecs
import io
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

import feedparser
import msgspec

from hotvent.analysis.text.links import is_web_address
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.feeds.addresses import host_of
from hotvent.streams.feeds.fetching import Download, FeedError

_NO_FEED = "it is not RSS, Atom or JSON Feed; a web page names its feed in <link rel=alternate>"


class _JsonFeed(msgspec.Struct):
    items: list[dict[str, Any]]
    title: str | None = None


def items_of(download: Download, encoding: str = "") -> list[Fields]:
    """Return the items. Dates stay as written, since feedparser misreads Chinese ones."""
    body = download.body.removeprefix(codecs.BOM_UTF8).lstrip()
    if body.startswith(b"{"):
        items = _json_items(body)
    else:
        # Servers often send a default charset, so the document's own word comes first.
        declared = b"encoding" in body[:200].partition(b"?>")[0]
        items = _xml_items(body, encoding or ("" if declared else download.charset))
    return [_placed(item, download.base) for item in items]


def _json_items(body: bytes) -> list[Fields]:
    try:
        feed = msgspec.json.decode(body, type=_JsonFeed)
    except (ValueError, RecursionError):
        raise FeedError(_NO_FEED) from None
    return [
        {
            "id": item.get("id"),
            "title": item.get("title"),
            "text": item.get("content_text") or item.get("content_html") or item.get("summary"),
            "published_at": item.get("date_published") or item.get("date_modified"),
            "source": feed.title,
            "url": item.get("url") or item.get("external_url"),
        }
        for item in feed.items
    ]


def _xml_items(body: bytes, charset: str) -> list[Fields]:
    content_type = f"application/xml; charset={charset}" if charset else "application/xml"
    try:
        parsed = feedparser.parse(
            io.BytesIO(body),
            response_headers={"content-type": content_type},
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except Exception as error:  # it lets all kinds escape on broken markup
        raise FeedError(f"its XML cannot be read: {type(error).__name__}") from None
    if not parsed.get("version") and not parsed.entries:
        raise FeedError(_NO_FEED)
    guessed = isinstance(parsed.get("bozo_exception"), feedparser.CharacterEncodingOverride)
    if guessed and parsed.encoding != "utf-8":
        raise FeedError("its encoding is not the declared one; set feeds.encodings=HOST=gb18030")
    return [_xml_item(dict(entry), parsed.feed.get("title")) for entry in parsed.entries]


def _xml_item(entry: Fields, feed_title: str | None) -> Fields:
    contents = [content.get("value") for content in entry.get("content", ())]
    return {
        "id": entry.get("id"),
        "title": entry.get("title"),
        "text": next(filter(None, contents), entry.get("summary")),
        "published_at": entry.get("published") or entry.get("updated"),
        "source": entry.get("source", {}).get("title") or feed_title,
        "url": entry.get("link"),
        "comments": entry.get("slash_comments") or entry.get("thr_total"),
    }


def _placed(item: Fields, base: str) -> Fields:
    """Make an item's id, link and source meaningful outside its own feed."""
    host, own_id, url = host_of(base), str(item["id"] or ""), ""
    with suppress(ValueError):
        url = urljoin(base, str(item["url"]).strip()) if item["url"] else ""
    return item | {
        "id": own_id if ":" in own_id or not own_id else f"{host}:{own_id}",
        "url": url if is_web_address(url) else "",
        "source": item["source"] or host,
    }
