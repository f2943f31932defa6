"""The ids of articles: their own, or ones derived from what they hold."""

import re

from xxhash import xxh3_64_hexdigest

from hotvent.streams.decoding.errors import BadRecord, quoted
from hotvent.streams.decoding.objects import Fields
from hotvent.streams.decoding.text import as_text

_LONGEST = 256
_ROUNDED = re.compile(r"\d(\.\d+)?[Ee]\+\d\d")
_TEXT_FORMULA = re.compile(r'="(.*)"')  # how exporters keep Excel from rounding an id


def id_of(values: Fields, default: str) -> str:
    """Return the record's own id, else the default, else a hash of its URL, else nothing.

    An id that a spreadsheet has rounded no longer tells articles apart, so it is passed over.

    >>> id_of({"id": '="4533033384920123"'}, ""), id_of({"id": "4.53303E+15"}, "")
    ('4533033384920123', '')
    """
    own = as_text(values.get("id", ""))
    if formula := _TEXT_FORMULA.fullmatch(own):
        own = formula[1].strip()
    if identity := default if not own or _ROUNDED.fullmatch(own) else own:
        return bounded(identity)
    url = as_text(values.get("url", ""))
    return url and hashed(url)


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
