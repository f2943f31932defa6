"""Fields to records, for files, feeds and topics alike."""

import warnings
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import msgspec

from hotvent.analysis.records import Article, Author, Document, Engagement, Record, Tombstone
from hotvent.config.input import FieldNames
from hotvent.config.settings import Settings
from hotvent.streams.decoding.counts import LARGEST, read_count
from hotvent.streams.decoding.dates import joined, read_date
from hotvent.streams.decoding.errors import BadRecord, NoDate, NoText, quoted
from hotvent.streams.decoding.ids import bounded, hashed, id_of, id_referred_to, link_of
from hotvent.streams.decoding.layout import Layout
from hotvent.streams.decoding.objects import Fields, parse_object
from hotvent.streams.decoding.python_values import as_in_a_file
from hotvent.streams.decoding.sections import section_of
from hotvent.streams.decoding.text import as_text, plain_text
from hotvent.streams.decoding.unread import UnreadTexts

# What `encode` writes carries this field: it is already clean, and in Hotvent's own names.
_FORMAT_FIELD, _FORMAT_VERSION = "hotvent", 1
_LONGEST_SOURCE, _LONGEST_URL = 256, 4096
_CONTENT_FIELDS = {"title", "text", "observed_at", "withdrawn_at"}

_D = TypeVar("_D", bound=Document)


class Decoder:
    """Reads records by their usual field names, or by those in the settings.

    `notify` is called once for each field whose long text is not read.
    """

    def __init__(self, settings: Settings, notify: Callable[[str], None] = warnings.warn) -> None:
        self._zone, self._settings = settings.zone, settings.input
        self._layout = lru_cache(maxsize=256)(self._new_layout)
        self._notify, self._unread = notify, UnreadTexts()

    def decode(self, value: bytes, key: bytes | None = None) -> Record:
        """Return the record in one JSON object. Any bytes give a record or a `BadRecord`."""
        default_id = key.decode(errors="replace") if key and self._settings.id_from_key else ""
        return self.record(parse_object(value), default_id)

    def record(self, fields: Fields, default_id: str = "") -> Record:
        """Return the article, engagement row or tombstone that the fields hold."""
        fields, layout = self.opened(fields)
        values = self._values(fields, layout)
        if "withdrawn_at" in values:
            return Tombstone(id_referred_to(values, default_id), self._date(values, "withdrawn_at"))
        if "observed_at" in values and not (values["title"] or values["text"]):
            if (participants := self._participants(values)) is None:
                raise self._missing("participants", "count", fields)
            observed_at = self._date(values, "observed_at")
            return Engagement(id_referred_to(values, default_id), observed_at, participants)
        if "published_at" not in values and (values["title"] or values["text"]):
            raise self._missing("published_at", "date", fields)
        return self._document(Article, values, fields, default_id)

    def document(self, fields: Fields) -> Document | None:
        """Return the text that the fields hold, dated or not; None for a count or a tombstone."""
        fields, layout = self.opened(fields)
        values = self._values(fields, layout)
        has_text = values["title"] or values["text"]
        if "withdrawn_at" in values or ("observed_at" in values and not has_text):
            return None
        return self._document(Document, values, fields, "")

    def layout(self, fields: Fields) -> Layout:
        """Return where each field is found."""
        return self._layout(tuple(fields), _FORMAT_FIELD in fields)

    def opened(self, fields: Fields) -> tuple[Fields, Layout]:
        """Return the fields, with those in an envelope that holds the text, and their layout."""
        layout = self.layout(fields)
        for key in layout.envelopes:
            if (
                isinstance(inner := fields[key], dict)
                and not _CONTENT_FIELDS & layout.pick(fields).keys()
            ):
                merged = fields | {key: None} | inner
                inside = self.layout(merged)
                if inside.collector.name or {"title", "text"} & inside.places.keys():
                    return merged, inside
        return fields, layout

    def _new_layout(self, keys: tuple[str, ...], own: bool) -> Layout:
        return Layout(keys, FieldNames() if own else self._settings.fields)

    def _values(self, fields: Fields, layout: Layout) -> Fields:
        if fields.get(_FORMAT_FIELD, _FORMAT_VERSION) != _FORMAT_VERSION:
            raise BadRecord(
                f"the record has format {quoted(fields[_FORMAT_FIELD])}; upgrade Hotvent"
            )
        values = layout.pick(fields)
        clean = as_text if _FORMAT_FIELD in fields else plain_text
        values["title"], values["text"] = (
            clean(values.get("title", "")),
            clean(values.get("text", "")),
        )
        if not values["text"] and len(layout.places.get("text", ())) > 1:  # it was only a picture
            values["text"] = next(filter(None, map(clean, layout.values_of("text", fields))), "")
        if _FORMAT_FIELD not in fields:
            keys, title, text = layout.possible_bodies, values["title"], values["text"]
            for notice in self._unread.notices(fields, keys, title, text):
                self._notify(notice)
        if layout.collector.timezone:
            values["zone"] = ZoneInfo(layout.collector.timezone)
        if layout.has_several_dates and "published_at" in values:
            values["published_at"] = joined(layout.values_of("published_at", fields))
        return values

    def _document(self, kind: type[_D], values: Fields, fields: Fields, default_id: str) -> _D:
        title, text = values["title"], values["text"]
        if not (title or text):
            layout = self.layout(fields)
            if layout.collector.name:
                raise NoText(f"a record from {layout.collector.name} with no text is passed over")
            only_title = layout.places.keys() & {"title", "text"} == {"title"}
            raise self._missing("title" if only_title else "text", "title or text", fields)
        try:
            published_at = self._date(values, "published_at") if "published_at" in values else None
        except NoDate:
            if kind is Article:
                raise
            published_at = None
        source = as_text(values.get("source", ""))[:_LONGEST_SOURCE].rstrip()
        url = as_text(values.get("url", "")) if _FORMAT_FIELD in fields else link_of(values)
        author = self._author(values) if "author" in values or "followers" in values else None
        if not (identity := id_of(values, default_id)):
            seconds = str(int(published_at.timestamp())) if published_at else ""
            identity = hashed(source, author.id if author else "", seconds, title, text)
        return kind(
            id=identity,
            title=title,
            text=text,
            published_at=published_at,
            source=source,
            url=url if len(url) <= _LONGEST_URL else "",
            participants=self._participants(values),
            author=author,
            section=section_of(values["section"]) if "section" in values else "",
        )

    def _author(self, values: Fields) -> Author | None:
        name, followers = as_text(values.get("author", "")), self._count(values, "followers")
        return Author(bounded(name), followers or 0) if name or followers else None

    def _participants(self, values: Fields) -> int | None:
        if "participants" in values and (total := self._count(values, "participants")) is not None:
            return total
        counts = [self._count(values, f) for f in ("comments", "likes", "reposts") if f in values]
        known = [count for count in counts if count is not None]
        return min(sum(known), LARGEST) if known else None

    def _count(self, values: Fields, field: str) -> int | None:
        try:
            return read_count(values.get(field), self._settings.decimal_comma)
        except BadRecord as error:
            raise BadRecord(
                f"{field}: {error} (--set input.fields.{field}=none leaves the field unread)"
            ) from None

    def _date(self, values: Fields, field: str) -> datetime:
        try:
            moment = read_date(values[field], values.get("zone", self._zone), self._settings)
            return moment.astimezone(self._zone)
        except BadRecord as error:
            raise type(error)(f"{field}: {error}") from None

    def _missing(self, field: str, what: str, fields: Fields) -> BadRecord:
        if places := self.layout(fields).places.get(field):
            return BadRecord(f"no {what}: the field {quoted(places[0][0])} is empty")
        return BadRecord(
            f"no {what} in the fields {quoted(', '.join(fields))}; "
            f"if it has another name, add --set input.fields.{field}=NAME"
        )


def encode(record: Record) -> bytes:
    """Return JSON that every `Decoder`, whatever its field mapping, reads as this same record."""
    return msgspec.json.encode(fields_of(record))


def fields_of(record: Record | Document | Mapping[str, Any]) -> Fields:
    """Return the fields of a record, or of a caller's mapping, for `Decoder.record`."""
    if isinstance(record, Record | Document):
        fields = msgspec.to_builtins(record, enc_hook=as_in_a_file)
        return {**fields, _FORMAT_FIELD: _FORMAT_VERSION}
    if not isinstance(record, Mapping):
        raise TypeError(f"expected an Article or a dict of its fields, got {quoted(record)}")
    return {str(key): as_in_a_file(value) for key, value in record.items()}
