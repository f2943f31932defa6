"""Reads ticks back from the history."""

import sqlite3
from datetime import datetime
from typing import Any, TypeVar

import msgspec

from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics, Tick, Topic
from hotvent.history.answers import Hour
from hotvent.history.database import unpack
from hotvent.history.redaction import Redaction

LATEST = 2**40

S = TypeVar("S", bound=msgspec.Struct)


class History:
    """One thread's view of the history, without what was withdrawn. Times are epoch seconds."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database, self.redaction = database, Redaction(database)

    def span(self) -> tuple[datetime, datetime] | None:
        """Return the first tick and the last."""
        first = self.value("SELECT at FROM ticks ORDER BY time LIMIT 1")
        last = self.value("SELECT at FROM ticks ORDER BY time DESC LIMIT 1")
        return (datetime.fromisoformat(first), datetime.fromisoformat(last)) if first else None

    def in_force(self, time: int = LATEST) -> int:
        """Return the time of the last tick up to a time, or 0."""
        return self.value("SELECT max(time) FROM ticks WHERE time <= ?", time) or 0

    def at(self, time: int = LATEST) -> datetime:
        """Return the last tick up to a time, or else the first."""
        tick = self.in_force(time) or self.after(time)
        return datetime.fromisoformat(self.value("SELECT at FROM ticks WHERE time = ?", tick))

    def after(self, time: int) -> int:
        """Return the time of the first tick after a time, or 0."""
        return self.value("SELECT min(time) FROM ticks WHERE time > ?", time) or 0

    def terms(self, time: int) -> HotTerms:
        return unpack(self.value("SELECT terms FROM snapshots WHERE time = ?", time), HotTerms)

    def topics(self, time: int) -> list[Topic]:
        content = self.value("SELECT topics FROM snapshots WHERE time = ?", time)
        return self.redaction.topics(unpack(content, list[Topic]))

    def topic(self, time: int, rank: int) -> Topic:
        content = self.value("SELECT topics FROM snapshots WHERE time = ?", time)
        return self.redaction.topics([unpack(content, list[Topic])[rank - 1]])[0]

    def tick(self, time: int, since: int) -> Tick:
        """Return a stored tick, with the endings and alerts of every tick after `since`."""
        terms, between = self.terms(time), "WHERE time > ? AND time <= ? ORDER BY time, rowid"
        ended = self.topics_from(f"SELECT topic FROM endings {between}", since, time)
        alerts = self.alerts_from(f"SELECT alert FROM alerts {between}", since, time)
        topics = HotTopics(
            at=terms.at, topics=self.topics(time), ended=ended, channel=terms.channel
        )
        return Tick(terms, topics, alerts)

    def hours(self) -> list[Hour]:
        return self.rows(
            Hour,
            "SELECT at, articles, heat FROM ticks "
            "WHERE time IN (SELECT max(time) FROM ticks GROUP BY hour) ORDER BY time",
        )

    def archived_since(self) -> int:
        """Return the time from which the archive has every article, or `LATEST`."""
        since: int = self.value("SELECT ifnull(since, ?) FROM archive", LATEST)
        return since

    def topics_from(self, query: str, *parameters: object) -> list[Topic]:
        rows = self.database.execute(query, parameters)
        return self.redaction.topics([unpack(content, Topic) for (content,) in rows])

    def alerts_from(self, query: str, *parameters: object) -> list[Alert]:
        rows = self.database.execute(query, parameters)
        return self.redaction.alerts([unpack(content, Alert) for (content,) in rows])

    def value(self, query: str, /, *parameters: object, **named: object) -> Any:
        row = self.database.execute(query, parameters or named).fetchone()
        return row and row[0]

    def rows(self, kind: type[S], query: str, /, *parameters: object, **named: object) -> list[S]:
        """Return a struct for each row, whose columns are its fields.

        They come as one value, because sqlite3 releases the GIL at every row, and a thread that
        is making a tick then holds it for milliseconds.
        """
        columns = [f'"{field}"' for field in kind.__struct_fields__]
        pairs = ", ".join(f"'{column[1:-1]}', {column}" for column in columns)
        content = self.value(
            f"WITH found ({', '.join(columns)}) AS ({query}) "
            f"SELECT json_group_array(json_object({pairs})) FROM found",
            *parameters,
            **named,
        )
        return [msgspec.convert(row, kind, strict=False) for row in msgspec.json.decode(content)]
