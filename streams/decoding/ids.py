"""The ids of articles: their own, or ones derived from what they hold."""

import re

from xxhash import xxh3_64_hexdigest

from hotvent.streams.decoding.errors import BadRecord, quoted
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.decoding.text import as_text

_LONGEST = 256
_ROUNDED = re.compile(r"\d(\.\d+)?[Ee]\+\d\d")
_LINK = re.compile(r"\w\.\w|[/:]\S\S")
_HOME_PAGE = re.compile(r"(https?://)?[\w.-]{1,99}\.[a-z]{2,9}/?", re.I)
_TEXT_FORMULA = re.compile(r'="(.*)"')  # how exporters keep Excel from rounding an id


def id_of(values: Fields, default: str) -> str:
    """Return the record's own id, else the default, else a hash of its URL, else nothing.

    What does not tell articles apart is passed over: an id that a spreadsheet has rounded, and
    the address of a whole site.

    >>> id_of({"id": '="4533033384920123"'}, ""), id_of({"id": "4.53303E+15"}, "")
    ('4533033384920123', '')
    """
    own = as_text(values.get("id", ""))
    if formula := _TEXT_FORMULA.fullmatch(own):
        own = formula[1].strip()
    if identity := default if not own or _ROUNDED.fullmatch(own) else own:
        return bounded(identity)
    url = link_of(values)
    return hashed(url) if url and not _HOME_PAGE.fullmatch(url) else ""


def link_of(values: Fields) -> str:
    """Return the record's link, or nothing if the field holds words, such as a link's caption.

    >>> [link_of({"url": url}) for url in ("t.cn/A6", "点击查看", "N/A", "-")]
    ['t.cn/A6', '', '', '']
    """
    url = as_text(values.get("url", ""))
    return url if _LINK.search(url) else ""


def id_referred_to(values: Fields, default: str) -> str:
    """Return the id of the article that a count or a tombstone is about."""
    if identity := id_of(values, default):
        return identity
    if "id" in values:
        raise BadRecord(f"id: {quoted(values['id'])} has lost digits; save the column as text")
    raise BadRecord("no id or url says which article is meant; add --set input.fields.id=NAME")


def bounded(name: str) -> str:
    return name if len(name) <= _LONGEST else hashed(name)


def hashed(*parts: str) -> str:
    return xxh3_64_hexdigest("\0".join(parts).encode())
