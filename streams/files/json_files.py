"""The records in JSON Lines, in a JSON array, printed one after another, or in a wrapper.

A wrapper is an object that holds a list of records, as in `{"articles": [...]}`. Web APIs and
exports name that list as they like, so it is recognised by its name and by the fields of its items.
"""

import json
import re
from collections.abc import Iterator

from hotvent.streams.decoding import Decoder
from hotvent.streams.decoding.objects import MAX_BYTES, TOO_DEEP, TOO_LARGE, Fields
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.source import Source

_NAME = (
    r"articles|posts|statuses|tweets|news|items|entries|records|results?|rows|data|\w{0,9}list"
    r"|messages|children|feed|orderedItems|cards|hits"
)
_LIST_NAME = re.compile(_NAME, re.I)
_LIST_OPENING = rf'(?i:"({_NAME})")\s*:\s*\['
_SPANS_LINES = re.compile(
    rf"\s*(\[\s*[{{\]]|\{{[ \t\r]*\n|\{{.{{0,999}}{_LIST_OPENING}\{{?[ \t\r]*\n)".encode()
)
_WRAPPER = re.compile(rf"\s*\{{.{{0,3999}}?{_LIST_OPENING}(?=\s*\{{)", re.DOTALL)
_LINE_OF_JSON = re.compile(rb'^\s*\{ *"[^"]', re.MULTILINE)
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*")
_SECOND_LIST = "only the first list of a large object is read; save the records as JSON Lines"
_SCANNER = json.JSONDecoder(strict=False)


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
    """Text alone does not prove it: an API's response has a `message`, a JSON Feed a `title`."""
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


def is_json(source: Source) -> bool:
    """Tell by content, as a file's name often misleads and standard input has none."""
    start = b"\n".join(source.head[:4096].strip().split(b"\n")[:3])
    looks_so = _SPANS_LINES.match(start) or _LINE_OF_JSON.search(start)
    return bool(looks_so) or source.suffix in (".jsonl", ".ndjson", ".json")


def json_objects(source: Source, report: Report) -> Iterator[tuple[int, bytes]]:
    """Yield each object's first line number and its bytes, holding one at a time in memory."""
    one_long_line = len(source.head) > MAX_BYTES and _WRAPPER.match(
        source.head[:4096].decode("latin-1")
    )
    if one_long_line or _SPANS_LINES.match(source.head):
        return _spanning_lines(source, report)
    return ((number, line) for number, line in source.lines() if not line.isspace())


def _spanning_lines(source: Source, report: Report) -> Iterator[tuple[int, bytes]]:
    """Scan objects from a stream. Of a wrapper over the record limit, read the first list."""
    pieces, text, start, line, inside = source.text(), "", 0, 1, False
    while True:
        gap = _BETWEEN_OBJECTS.match(text, start)
        assert gap
        start, line = gap.end(), line + gap[0].count("\n")
        if inside and "]" in gap[0]:
            if "[" in text[start:] + _read_more(pieces, MAX_BYTES):
                report(Problem(source.name, line, _SECOND_LIST))
            return
        failure = None
        try:
            end = _SCANNER.raw_decode(text, start)[1]
        except (ValueError, RecursionError) as error:
            text, start = text[start:], 0
            if more := _read_more(pieces, len(text)):
                text += more
                continue
            failure, end = error, len(text)
        value = text[start:end].encode()
        if len(value) > MAX_BYTES and not inside and (opening := _WRAPPER.match(text, start)):
            inside, end = True, opening.end()
        elif failure:
            if text:
                report(Problem(source.name, line, f"{_cause(failure, text)}; the rest is unread"))
            return
        else:
            yield line, value
        start, line = end, line + text.count("\n", start, end)


def _read_more(pieces: Iterator[str], held: int) -> str:
    """Read as much as is held already, so that a long object is scanned only a few times."""
    more = ""
    while len(more) <= held <= MAX_BYTES and (piece := next(pieces, "")):
        more += piece
    return more


def _cause(error: Exception, text: str) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    cause = f"the record is not JSON ({getattr(error, 'msg', error)})"
    return f"{cause}, or {TOO_LARGE}" if len(text) > MAX_BYTES else cause
