"""Reads articles from the archive, by their keys or by their words."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hotvent.analysis.records import Author
from hotvent.analysis.snapshots import Assignment, Timeline
from hotvent.config.values import HOUR
from hotvent.history.answers import Articles
from hotvent.history.database import as_json, digest
from hotvent.history.reader import LATEST, History
from hotvent.history.tables import KEY_BITS

Times = NDArray[np.int64]

IN_FORCE = "since <= :time AND (until IS NULL OR until > :time)"
"""Selects the rows of `memberships` that held at a time."""
MATCHING = f"FROM tokens WHERE tokens MATCH :query AND rowid < :time << {KEY_BITS}"


class _Row(Struct):
    id: str
    title: str
    lead: str
    source: str
    url: str
    published_at: datetime
    participants: int | None
    author: str | None
    followers: int | None
    topic_id: str | None


def articles_of(history: History, keys: Sequence[int], time: int = LATEST) -> list[Assignment]:
    """Return articles in the order of their keys, each with the topic that it had at a time."""
    rows = history.rows(
        _Row,
        "SELECT articles.id, title, lead, source, url, published_at, participants, author, "
        f"followers, (SELECT topic_id FROM memberships WHERE key = articles.key AND {IN_FORCE}) "
        "FROM json_each(:keys) AS keys JOIN articles ON articles.key = keys.value "
        "ORDER BY keys.key",
        keys=as_json(keys),
        time=time,
    )
    return list(map(_assignment, rows))


def articles_with_label(history: History, label: str) -> list[Assignment]:
    """Return the article whose headline has labelled a topic or an alert, if it is archived."""
    query = "SELECT key AS number FROM texts JOIN articles ON id = holder WHERE text = :text"
    return articles_of(history, integers(history, query, text=digest(label)).tolist())


def page_of(history: History, keys: Sequence[int], total: int, offset: int, time: int) -> Articles:
    end = offset + len(keys)
    return Articles(articles_of(history, keys, time), total, end if end < total else None)


def find_articles(
    history: History, query: str, time: int = LATEST, offset: int = 0, limit: int = 50
) -> Articles:
    """Return the articles before a time that match an FTS5 query of `words.py`, newest first."""
    total = history.value(f"SELECT count(*) {MATCHING}", query=query, time=time)
    return page_of(history, newest_keys(history, query, time, offset, limit), total, offset, time)


def newest_keys(history: History, query: str, time: int, offset: int, limit: int) -> list[int]:
    keys = (
        f"SELECT rowid AS number {MATCHING} ORDER BY rowid DESC LIMIT {limit:d} OFFSET {offset:d}"
    )
    return sorted(integers(history, keys, query=query, time=time).tolist(), reverse=True)


def times_of_matches(history: History, query: str, time: int, since: int) -> Times:
    """Return when each article that matches was published."""
    times = f"SELECT rowid >> {KEY_BITS} AS number {MATCHING} AND rowid >= :since << {KEY_BITS}"
    return integers(history, times, query=query, time=time, since=since)


def hours_of_matches(history: History, query: str, time: int, zone_of: datetime) -> Times:
    """Return the start of the hour, in the zone of a date, of each match before a time.

    Hours counted back from that time have few digits, so they are quicker to fetch than times.
    """
    last = _start_of_hour(time, zone_of)
    back = f"SELECT (:last_key - rowid) / {HOUR << KEY_BITS} AS number {MATCHING}"
    last_key = ((last + HOUR) << KEY_BITS) - 1
    return last - HOUR * integers(history, back, query=query, time=time, last_key=last_key)


def integers(history: History, select: str, /, **parameters: object) -> NDArray[np.int64]:
    """Return a query's column `number`, many times quicker than row by row."""
    numbers = history.value(f"SELECT group_concat(number) FROM ({select})", **parameters)
    return np.fromstring(numbers or "", np.int64, sep=",")


def timeline_of(times: Times, start: int, end: datetime) -> Timeline:
    """Count times by the hours of `end`'s zone, from the hour of `start` up to `end`."""
    start = _start_of_hour(start, end)
    hours = -((start - int(end.timestamp())) // HOUR)
    counts = np.bincount((times[times >= start] - start) // HOUR, minlength=max(hours, 0))
    return Timeline(datetime.fromtimestamp(start, end.tzinfo), counts.tolist())


def _start_of_hour(time: int, zone_of: datetime) -> int:
    offset = zone_of.utcoffset()
    return time - (time + int(offset.total_seconds() if offset else 0)) % HOUR


def _assignment(row: _Row) -> Assignment:
    return Assignment(
        id=row.id,
        title=row.title,
        lead=row.lead,
        source=row.source,
        author=None if row.author is None else Author(row.author, row.followers or 0),
        url=row.url,
        published_at=row.published_at,
        participants=row.participants,
        topic_id=row.topic_id,
    )
