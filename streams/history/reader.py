"""Reads ticks back from the history."""

import sqlite3
from datetime import datetime
from typing import Any, TypeVar

import msgspec

from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics, Tick, Topic
from hotvent.streams.history.answers import Hour
from hotvent.streams.history.database import unpack

LATEST = 2**62

S = TypeVar("S", bound=msgspec.Struct)
T = TypeVar("T")


class History:
    """One thread's view of the history. Times are epoch seconds."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def span(self) -> tuple[datetime, datetime] | None:
        """Return the first tick and the last."""
        first = self.value("SELECT at FROM ticks ORDER BY time LIMIT 1")
        last = self.value("SELECT at FROM ticks ORDER BY time DESC LIMIT 1")
        return (datetime.fromisoformat(first), datetime.fromisoformat(last)) if first else None

    def in_force(self, time: int = LATEST) -> int:
        """Return the time of the last tick up to a time, or 0."""
        return self.value("SELECT max(time) FROM ticks WHERE time <= ?", time) or 0

    def after(self, time: int) -> int:
        """Return the time of the first tick after a time, or 0."""
        return self.value("SELECT min(time) FROM ticks WHERE time > ?", time) or 0

    def terms(self, time: int) -> HotTerms:
        return unpack(self.value("SELECT terms FROM snapshots WHERE time = ?", time), HotTerms)

    def topics(self, time: int) -> list[Topic]:
        return unpack(self.value("SELECT topics FROM snapshots WHERE time = ?", time), list[Topic])

    def tick(self, time: int, since: int) -> Tick:
        """Return a stored tick with all that ended or alerted `since`, in thinned ticks too."""
        terms, between = self.terms(time), "WHERE time > ? AND time <= ? ORDER BY time, rowid"
        ended = self.unpacked(Topic, f"SELECT topic FROM endings {between}", since, time)
        alerts = self.unpacked(Alert, f"SELECT alert FROM alerts {between}", since, time)
        return Tick(terms, HotTopics(at=terms.at, topics=self.topics(time), ended=ended), alerts)

    def alerts(self, until: int, limit: int) -> list[Alert]:
        """Return the alerts up to a time, newest first."""
        query = "SELECT alert FROM alerts WHERE time <= ? ORDER BY time DESC, rowid DESC LIMIT ?"
        return self.unpacked(Alert, query, until, limit)

    def hours(self) -> list[Hour]:
        query = "SELECT at, articles, heat, max(time) FROM ticks GROUP BY hour ORDER BY hour"
        return self.rows(Hour, query)

    def value(self, query: str, *parameters: object) -> Any:
        row = self.database.execute(query, parameters).fetchone()
        return row and row[0]

    def unpacked(self, kind: type[T], query: str, *parameters: object) -> list[T]:
        return [unpack(content, kind) for (content,) in self.database.execute(query, parameters)]

    def rows(self, kind: type[S], query: str, *parameters: object) -> list[S]:
        """Return a struct for each row, whose first columns are its fields."""
        rows = self.database.execute(query, parameters)
        fields = kind.__struct_fields__
        return [msgspec.convert(dict(zip(fields, row, strict=False)), kind) for row in rows]
