"""The addresses of feeds: given, listed in OPML, and as they may be shown."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree
from xxhash import xxh32_hexdigest
from yarl import URL

from hotvent.analysis.text.links import is_web_address
from hotvent.config.errors import HotventError
from hotvent.streams.decoding.sections import section_of
from hotvent.streams.decoding.text import valid_references
from hotvent.streams.feeds.charsets import decoded
from hotvent.streams.files.saved_feeds import is_saved_feed

_BARE_AMPERSAND = re.compile(r"&(?!(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")


class _Subscription(NamedTuple):
    address: str
    title: str
    folders: list[str]


def is_feed(source: str) -> bool:
    """Tell a feed's address or an OPML file from a file of records, which a saved feed is."""
    if "://" in source:
        return True
    if not source.lower().endswith((".opml", ".xml")):
        return False
    with Path(source).open("rb") as file:
        return not is_saved_feed(file.read(4096))


def feed_addresses(sources: Iterable[str]) -> dict[str, str]:
    """Return the addresses that are given or listed in OPML files, each with its folders."""
    folders: dict[str, str] = {}
    for address, _, names in _subscriptions(sources):
        folders[address] = section_of([folders.get(address), *names])
    return folders


def feed_titles(sources: Iterable[str]) -> dict[str, str]:
    """Return the titles that OPML files give their feeds, by `masked` address."""
    return {masked(address): title for address, title, _ in _subscriptions(sources) if title}


def host_of(address: str) -> str:
    try:
        return URL(address).host or ""
    except ValueError:
        return ""


def masked(address: str) -> str:
    """Return an address without the password and query, which may be credentials.

    A short hash stands for the query, so that two feeds never share a name.

    >>> masked("https://me:secret@example.org/rss?token=abc")[:-4]
    'https://example.org/rss?…'
    """
    mark = xxh32_hexdigest(address.encode(errors="replace"))[:4]
    if not host_of(address):
        return f"(malformed address {mark})"
    url = URL(address)
    shown = url.origin().with_path(url.path).human_repr()
    return f"{shown}?…{mark}" if url.query_string else shown


def _subscriptions(sources: Iterable[str]) -> Iterator[_Subscription]:
    for source in sources:
        if is_web_address(source):
            yield _Subscription(source, "", [])
        elif "://" in source:
            raise HotventError("a feed's address must start with http:// or https://")
        else:
            yield from _listed(Path(source))


def _listed(path: Path) -> list[_Subscription]:
    if (text := decoded(path.read_bytes())) is None:
        raise HotventError(f"{path} is not in the encoding that it declares; save it as UTF-8")
    try:
        xml = _BARE_AMPERSAND.sub("&amp;", valid_references(text.lstrip()))
        addresses = list(_outlines(ElementTree.fromstring(xml), []))
    except (ParseError, ValueError, RecursionError) as error:
        raise HotventError(f"{path} is not an OPML file: {error}") from None
    if not addresses:
        raise HotventError(
            f"{path} lists no feed: OPML has <outline xmlUrl=…> for each, "
            "a feed itself is given by its address, and a saved one to `hotvent send`"
        )
    return addresses


def _outlines(element: Element, folders: list[str]) -> Iterator[_Subscription]:
    """Yield each feed, with the folders around it and those in its `category`."""
    given = {name.lower(): value.strip() for name, value in element.items()}
    title = given.get("text") or given.get("title", "")
    if address := given.get("xmlurl"):
        yield _Subscription(address, title, [*folders, *given.get("category", "").split("/")])
    elif element.tag == "outline":
        folders = [*folders, title]
    for child in element:
        yield from _outlines(child, folders)
