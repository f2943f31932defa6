"""Articles inside the answer of a web API or an export, as in `{"articles": [...]}`."""

import re
from collections.abc import Iterator

from hotvent.config.input import FieldNames
from hotvent.streams.decoding.layout import Layout
from hotvent.streams.decoding.objects import Fields

_NAME = r"articles|posts|statuses|tweets|news|items|entries|records|results?|rows|data|\w{0,9}list"
_LIST_NAME = re.compile(_NAME, re.I)
LIST_OPENING = rf'(?i:"({_NAME})")\s*:\s*\['
"""A pattern for where such a list starts in the text."""


def unwrapped(fields: Fields, mapping: FieldNames) -> list[Fields] | None:
    """Return the records that an object only wraps, or None if it is a record itself.

    >>> unwrapped({"message": "ok", "data": {"list": [{"title": "甲"}]}}, FieldNames())
    [{'title': '甲'}]
    >>> unwrapped({"title": "甲", "date": "2020-08-01", "items": [{"title": "乙"}]}, FieldNames())
    """
    for records in _lists(fields):
        if _found(records[0], mapping) & {"title", "text", "observed_at"}:
            return None if _is_article(_found(fields, mapping)) else records
    return None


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


def _found(fields: Fields, mapping: FieldNames) -> set[str]:
    return set(Layout(fields, mapping).pick(fields))
