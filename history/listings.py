"""Records the intervals for which each topic was listed (the table `spells`), and its merges.

Old snapshots are thinned out to one an hour; these rows are not.
"""

import sqlite3
from datetime import datetime

from hotvent.analysis.snapshots import HotTopics
from hotvent.history.database import as_json


def add_listings(database: sqlite3.Connection, snapshot: HotTopics, previous: int) -> None:
    """Record what changed since the tick at `previous`."""
    now = _moment(snapshot.at)
    listed = {one for (one,) in database.execute("SELECT id FROM spells WHERE until IS NULL")}
    left = listed - {topic.id for topic in snapshot.topics}
    database.execute(
        "UPDATE spells SET until = ?, left_at = ? "
        "WHERE until IS NULL AND id IN (SELECT value FROM json_each(?))",
        (*now, as_json(left)),
    )
    for rank, topic in enumerate(snapshot.topics, 1):
        if topic.id in listed:
            query = "UPDATE spells SET best_rank = min(best_rank, ?) WHERE id = ? AND until IS NULL"
            database.execute(query, (rank, topic.id))
        else:
            # The tick at which it entered may have been thinned out before it came here.
            entered = _moment(topic.entered_at)
            entered = entered if previous < entered[0] < now[0] else now
            query = "REPLACE INTO spells (id, since, entered_at, best_rank) VALUES (?, ?, ?, ?)"
            database.execute(query, (topic.id, *entered, rank))
            database.execute("DELETE FROM merges WHERE id = ?", [topic.id])
        for taken in left.intersection(topic.merged_from):  # old history has no `merged_into`
            database.execute("REPLACE INTO merges VALUES (?, ?, ?, ?)", (taken, topic.id, *now))
    for topic in snapshot.ended:
        database.execute(
            "INSERT INTO spells (id, since, entered_at, until, left_at) SELECT ?1, ?2, ?3, ?4, ?5 "
            "WHERE NOT EXISTS (SELECT 1 FROM spells WHERE id = ?1)",
            (topic.id, *_moment(topic.entered_at), *_moment(topic.left_at or snapshot.at)),
        )
        if topic.merged_into:
            merge = topic.id, topic.merged_into, *_moment(topic.merged_at or snapshot.at)
            database.execute("REPLACE INTO merges VALUES (?, ?, ?, ?)", merge)


def rewind_listings(database: sqlite3.Connection, time: int) -> None:
    database.execute("DELETE FROM merges WHERE time >= ?", [time])
    database.execute("DELETE FROM spells WHERE since >= ?", [time])
    database.execute("UPDATE spells SET until = NULL, left_at = NULL WHERE until >= ?", [time])


def trim_listings(database: sqlite3.Connection, oldest: int) -> None:
    database.execute("DELETE FROM merges WHERE time < ?", [oldest])
    expired = "SELECT id FROM topics WHERE time < ?1"
    database.execute(f"DELETE FROM spells WHERE until < ?1 OR id IN ({expired})", [oldest])


def _moment(at: datetime) -> tuple[int, str]:
    return int(at.timestamp()), at.isoformat()
