"""A report's content, apart from any format. All of its strings are text, never markup."""

import re
from typing import NamedTuple
from urllib.parse import quote

from hotvent.analysis.snapshots import Timeline
from hotvent.analysis.text.links import is_web_address

# Spaces of all kinds, control characters, and the marks that turn the direction of writing.
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Text(NamedTuple):
    """A text with an optional link and remark."""

    words: str
    url: str = ""
    remark: str = ""
    is_quote: bool = False
    """A quote's link is on its remark, which names the source."""


class Heading(NamedTuple):
    level: int
    text: Text


class Note(NamedTuple):
    """A line of facts."""

    words: str


class Items(NamedTuple):
    texts: list[Text]


class Table(NamedTuple):
    header: list[str]
    rows: list[list[Text | str | int]]


class Chart(NamedTuple):
    timeline: Timeline
    is_small: bool = False


Block = Heading | Note | Items | Table | Chart


class ReportDocument(NamedTuple):
    title: str
    blocks: list[Block]


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def safe_link(url: str) -> str:
    """Return a link that no format reads as markup, or nothing if it is not on the web.

    >>> safe_link("https://example.org/a (1)@b?c=d"), safe_link("javascript:alert(1)")
    ('https://example.org/a%20%281%29%40b?c=d', '')
    """
    return quote(url, safe="%/:?#&=+,;!$*") if is_web_address(url) else ""


def facts(*parts: object) -> str:
    """Join those that are not empty."""
    return " · ".join(str(part) for part in parts if part)
