"""The items of a downloaded feed, as the fields of records."""

import io
import re
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urljoin

import feedparser
import msgspec

from hotvent.analysis.text.links import is_web_address
from hotvent.streams.decoding.objects import Fields, parse_json
from hotvent.streams.decoding.text import valid_references
from hotvent.streams.feeds.addresses import host_of
from hotvent.streams.feeds.charsets import decoded
from hotvent.streams.feeds.fetching import FetchError

_NO_FEED = "it is not RSS, Atom or JSON Feed; a web page names its feed in <link rel=alternate>"
_MEDIA_PREFIX = re.compile(r"""xmlns:(\w+)=["']https?://search\.yahoo\.com/mrss""")


class ParsedFeed(NamedTuple):
    items: list[Fields]
    home_page: str
    title: str


class _JsonFeed(msgspec.Struct):
    items: list[dict[str, Any]]
    title: str | None = None
    home_page_url: str | None = None


def parse_feed(body: bytes, charset: str = "", base: str = "", *, advice: str) -> ParsedFeed:
    """Return the items. Dates stay as written, since feedparser misreads Chinese ones.

    `base` is the feed's address, if it is known. `advice` says how to name another encoding.
    """
    if (text := decoded(body, charset)) is None:
        raise FetchError(
            f"its encoding is not the declared one; name the right one, as in {advice}"
        )
    text = text.lstrip()
    feed = _json_feed(text) if text.startswith("{") else _xml_feed(text)
    return feed._replace(items=[_placed(item, base or feed.home_page) for item in feed.items])


def _json_feed(text: str) -> ParsedFeed:
    try:
        feed = msgspec.convert(parse_json(text.encode()), _JsonFeed)
    except (ValueError, RecursionError):
        raise FetchError(_NO_FEED) from None
    items = [
        {
            "id": item.get("id"),
            "title": item.get("title"),
            "text": item.get("content_text") or item.get("content_html") or item.get("summary"),
            "published_at": item.get("date_published") or item.get("date_modified"),
            "source": feed.title,
            "url": item.get("url") or item.get("external_url"),
            "section": item.get("tags"),
        }
        for item in feed.items
    ]
    return ParsedFeed(items, feed.home_page_url or "", feed.title or "")


def _xml_feed(text: str) -> ParsedFeed:
    try:
        parsed = feedparser.parse(
            io.BytesIO(_captions_apart(valid_references(text)).encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except Exception as error:  # it lets all kinds escape on broken markup
        raise FetchError(f"its XML cannot be read: {type(error).__name__}") from None
    if not parsed.get("version") and not parsed.entries:
        raise FetchError(_NO_FEED)
    items = [_xml_item(dict(entry), dict(parsed.feed)) for entry in parsed.entries]
    return ParsedFeed(items, parsed.feed.get("link", ""), parsed.feed.get("title", ""))


def _captions_apart(xml: str) -> str:
    """Rename what describes a picture or a recording: feedparser takes it for the item's own."""
    media = "|".join({"media", *_MEDIA_PREFIX.findall(xml)[:9]})
    tag = rf"<(/?)(?:(?:{media}):(title|description)|itunes:(summary))(?:\s[^<>]*?)?(/?)>"
    return re.sub(tag, r"<\1caption_\2\3\4>", xml)


def _xml_item(entry: Fields, feed: Fields) -> Fields:
    texts = [content.get("value") for content in entry.get("content", ())]
    texts += map(entry.get, ("summary", "caption_summary", "caption_description"))
    link = entry.get("link", "")
    return {
        "id": entry.get("id"),
        "title": entry.get("title") or entry.get("caption_title"),
        "text": next(filter(None, texts), None),
        "published_at": entry.get("published") or entry.get("updated"),
        "source": entry.get("source", {}).get("title") or feed.get("title"),
        "section": _categories(entry) or _categories(feed),
        # feedparser takes any guid for a missing link, even `1001`.
        "url": link if "/" in link or link != entry.get("id") else "",
        "comments": entry.get("slash_comments") or entry.get("thr_total"),
    }


def _categories(element: Fields) -> list[str]:
    return [tag.get("label") or tag.get("term") for tag in element.get("tags", ())]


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
