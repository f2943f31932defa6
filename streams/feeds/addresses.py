"""The addresses of feeds: given, listed in OPML, and as they may be shown."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree
from xxhash import xxh32_hexdigest
from yarl import URL

from hotvent.analysis.text.links import is_web_address
from hotvent.config.errors import HotventError
from hotvent.streams.decoding.text import valid_references
from hotvent.streams.feeds.charsets import decoded

_BARE_AMPERSAND = re.compile(r"&(?!(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")


def is_feed(source: str) -> bool:
    """Tell a feed's address or an OPML file from a file of records."""
    return is_web_address(source) or source.lower().endswith((".opml", ".xml"))


def feed_addresses(sources: Iterable[str]) -> list[str]:
    """Return each address once: those given, and those in the OPML files that are given."""
    addresses = []
    for source in sources:
        if is_web_address(source):
            addresses.append(source)
        elif "://" in source:
            raise HotventError("a feed's address must start with http:// or https://")
        else:
            addresses += _listed(Path(source))
    return list(dict.fromkeys(addresses))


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


def _listed(path: Path) -> list[str]:
    if (text := decoded(path.read_bytes())) is None:
        raise HotventError(f"{path} is not in the encoding that it declares; save it as UTF-8")
    try:
        xml = _BARE_AMPERSAND.sub("&amp;", valid_references(text.lstrip()))
        outlines = ElementTree.fromstring(xml).iter("outline")
    except (ParseError, ValueError) as error:
        raise HotventError(f"{path} is not an OPML file: {error}") from None
    addresses = [
        value.strip()
        for outline in outlines
        for name, value in outline.items()
        if name.lower() == "xmlurl" and value.strip()
    ]
    if not addresses:
        raise HotventError(
            f"{path} lists no feed: OPML has <outline xmlUrl=…> for each, "
            "and a feed itself is given by its address"
        )
    return addresses
