"""Bytes to a JSON object, within the limits on a record."""

import json
import re
from typing import Any

import msgspec

from hotvent.streams.decoding.errors import NOT_UTF8, BadRecord

MAX_BYTES, MAX_DEPTH = 4 * 2**20, 64
TOO_LARGE = f"the record is over the limit of {MAX_BYTES // 2**20} MiB"
TOO_DEEP = f"the record is nested over the limit of {MAX_DEPTH} levels"

Fields = dict[str, Any]

_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_CONTAINERS = frozenset({dict, list})


def parse_object(value: bytes) -> Fields:
    """Return the fields of one JSON object. Any other bytes raise `BadRecord`."""
    if len(value) > MAX_BYTES:
        raise BadRecord(TOO_LARGE)
    try:
        fields = parse_json(value)
    except RecursionError:
        raise BadRecord(TOO_DEEP) from None
    except ValueError as error:
        raise BadRecord(_diagnosis(value, error)) from None
    if not isinstance(fields, dict):
        raise BadRecord("the record is JSON, but not an object such as {...}")
    if not _CONTAINERS.isdisjoint(map(type, fields.values())):
        _check_depth(fields)
    return fields


def parse_json(value: bytes) -> Any:
    try:
        return msgspec.json.decode(value)
    except msgspec.DecodeError:
        # Exporters write what the standard forbids: NaN, raw tabs, half of an emoji.
        text = value.decode("utf-8-sig")
        loose = json.loads(text, strict=False, parse_constant=lambda _: None)
        return json.loads(json.dumps(loose, ensure_ascii=False).encode(errors="replace"))


def _diagnosis(value: bytes, error: ValueError) -> str:
    # Bare Protobuf starts with the tag of field 1, which for a string is a line feed.
    binary = value.startswith(b"\n") or _CONTROL_BYTE.search(value, 0, 64)
    if binary and not value.lstrip().startswith(b'{"'):
        return "the record is binary, as Avro and Protobuf are; Hotvent reads JSON, so convert it"
    if isinstance(error, UnicodeError):
        return NOT_UTF8
    if isinstance(error, json.JSONDecodeError):
        return f"the record is not JSON ({error.msg}: character {error.pos + 1})"
    return "the record holds a number too long to read"


def _check_depth(fields: Fields) -> None:
    level: list[Any] = [fields]
    for _ in range(MAX_DEPTH):
        values = (item.values() if isinstance(item, dict) else item for item in level)
        if not (level := [item for items in values for item in items if type(item) in _CONTAINERS]):
            return
    raise BadRecord(TOO_DEEP)
