"""Which of a record's fields is its title, which its date, and so on."""

import re
import unicodedata
from collections.abc import Iterable, Set
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from hotvent.config.input import FieldNames
from hotvent.streams.decoding.collectors import COLLECTORS, ENVELOPES, Collector
from hotvent.streams.decoding.names import USUAL_NAMES
from hotvent.streams.decoding.objects import Fields

Place = tuple[str, tuple[str, ...]]  # a key of the record, and the steps from there inwards

_IGNORED = re.compile(r"[\s_.:\ufeff-]|\([^()]*\)")
_LONGEST_NAME = 200
_BELOW_ZERO = re.compile(r"-\d")
_NO_COLLECTOR = Collector("", "")


class Layout:
    """Finds fields in records that have the given keys.

    >>> Layout(["标题", "User"], FieldNames()).places["author"][0]
    ('User', ('id',))
    """

    def __init__(self, keys: Iterable[str], names: FieldNames) -> None:
        by_name = {_folded(key[:_LONGEST_NAME]): key for key in reversed(list(keys))}
        self.collector = collector = _collector_of(by_name.keys())
        ignored = set(map(_folded, collector.ignored.split()))
        # A column that the settings give to one field is not guessed to be another.
        claimed = ignored | {_folded(getattr(names, field)) for field in USUAL_NAMES}
        unclaimed = {name: key for name, key in by_name.items() if name not in claimed}
        self.places: dict[str, list[Place]] = {}
        for field, usual in USUAL_NAMES.items():
            own, guesses = getattr(names, field), f"{collector.names.get(field, '')} {usual}"
            places = _places([own], by_name) if own else _places(guesses.split(), unclaimed)
            if places and own != "none":
                self.places[field] = places
        self._templates = {f: t for f, t in collector.templates.items() if not getattr(names, f)}
        self.has_several_dates = len({key for key, _ in self.places.get("published_at", ())}) > 1
        self.envelopes = [key for key in ENVELOPES if key in by_name.values()]
        others = {key for f, places in self.places.items() if f != "text" for key, _ in places}
        self.possible_bodies = [] if names.text else [
            key for key in reversed(unclaimed.values()) if key not in others
        ]  # fmt: skip

    def pick(self, fields: Fields) -> Fields:
        """Return each field's value, from the first of its places that holds one."""
        picked = {}
        for field, places in self.places.items():
            for key, steps in places:
                if _is_filled(value := _follow(fields[key], steps) if steps else fields[key]):
                    picked[field] = value
                    break
        return self._as_collected(picked, fields) if self.collector.name else picked

    def _as_collected(self, picked: Fields, fields: Fields) -> Fields:
        picked = {f: value for f, value in picked.items() if value not in self.collector.blanks}
        for field, template in self._templates.items():
            with suppress(LookupError, TypeError):
                picked[field] = template.format_map(fields)
        if isinstance(picked.get("url"), str):
            picked["url"] = re.sub(*self.collector.link, picked["url"])
        if _BELOW_ZERO.match(str(picked.get("likes"))):  # a score of votes up and down
            picked["likes"] = 0
        return picked

    def values_of(self, field: str, fields: Fields) -> list[Any]:
        """Return the values in all of a field's places."""
        values = (_follow(fields[key], steps) for key, steps in self.places[field])
        return list(filter(_is_filled, values))

    def origins(self, fields: Fields) -> dict[str, Place]:
        """Return the places that `pick` takes the values from."""
        return {
            field: filled[0]
            for field, places in self.places.items()
            if (filled := [p for p in places if _is_filled(_follow(fields[p[0]], p[1]))])
        }


def _collector_of(names: Set[str]) -> Collector:
    return next((each for each, signature in _signatures() if signature <= names), _NO_COLLECTOR)


@cache
def _signatures() -> list[tuple[Collector, set[str]]]:
    return [(each, set(map(_folded, each.signature.split()))) for each in COLLECTORS]


def _is_filled(value: object) -> bool:
    return value is not None and value != "" and not isinstance(value, dict)


def _places(names: list[str], keys: dict[str, str]) -> list[Place]:
    places: list[Place] = []
    for name in names:
        first, *steps = name.split(".")
        if (whole := _folded(name)) in keys:
            places.append((keys[whole], ()))
        elif steps and _folded(first) in keys:
            places.append((keys[_folded(first)], tuple(steps)))
    return list(dict.fromkeys(places))


def _follow(value: Any, steps: tuple[str, ...]) -> Any:
    for place, step in enumerate(steps, 1):
        if isinstance(value, list) and step == "*":
            counts = (_follow(item, steps[place:]) for item in value)
            return sum(count for count in counts if isinstance(count, int))
        if isinstance(value, list):
            value = value[int(step)] if step.isdecimal() and int(step) < len(value) else None
        elif not isinstance(value, dict):
            return None
        elif step in value:
            value = value[step]
        else:
            alike = (key for key in value if _folded(key[:_LONGEST_NAME]) == _folded(step))
            value = value.get(next(alike, step))
    return value


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", name).casefold())
