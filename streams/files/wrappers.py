"""Articles inside the answer of a web API or an export, as in `{"articles": [...]}`."""

import re
from collections.abc import Iterator

from hotvent.streams.decoding import Decoder
from hotvent.streams.decoding.objects import Fields

_NAME = (
    r"articles|posts|statuses|tweets|news|items|entries|records|results?|rows|data|\w{0,9}list"
    r"|messages|children|feed|orderedItems|cards|hits"
)
_LIST_NAME = re.compile(_NAME, re.I)
LIST_OPENING = rf'(?i:"({_NAME})")\s*:\s*\['
"""A pattern for where such a list starts in the text."""


def records_in(fields: Fields, decoder: Decoder) -> list[Fields]:
    """Return the records that an object only wraps, or else the object itself, and its replies.

    >>> from hotvent.config.settings import Settings
    >>> records_in({"message": "ok", "data": {"list": [{"title": "甲"}]}}, Decoder(Settings()))
    [{'title': '甲'}]
    """
    for listed in _lists(fields):
        if _is_article(_found(fields, decoder)):
            break
        records = [record for each in listed for record in _within(each, decoder)]
        if any(_found(record, decoder) & {"title", "text", "observed_at"} for record in records):
            return records
    return _with_replies(fields, decoder)


def _within(fields: Fields, decoder: Decoder) -> list[Fields]:
    """An entry of a list may be a wrapper again, as each chat of a Telegram account is."""
    has_text = _found(fields, decoder) & {"title", "text"}
    return _with_replies(fields, decoder) if has_text else records_in(fields, decoder)


def _with_replies(fields: Fields, decoder: Decoder) -> list[Fields]:
    inner, layout = decoder.opened(fields)
    if layout.collector.replies and isinstance(
        replies := inner.get(layout.collector.replies), dict
    ):
        listed = (each for listed in _lists(replies) for each in listed)
        return [fields, *(reply for each in listed for reply in _with_replies(each, decoder))]
    return [fields]


def _is_article(found: set[str]) -> bool:
    """An answer may have a `message` and a `timestamp`, and a JSON Feed has a `title`."""
    return bool(found & {"title", "text"}) and len(found & {"id", "title", "published_at"}) > 1


def _lists(fields: Fields) -> Iterator[list[Fields]]:
    for name, value in fields.items():
        if type(value) is dict:
            yield from _lists(value)
        elif type(value) is list and _all_objects(value) and _LIST_NAME.fullmatch(name):
            yield value


def _all_objects(values: list[object]) -> bool:
    return set(map(type, values)) == {dict}


def _found(fields: Fields, decoder: Decoder) -> set[str]:
    inner, layout = decoder.opened(fields)
    return set(layout.pick(inner))
