"""Stores the assignments: each article as it last was, and the topics that it has been in."""

import sqlite3
from collections.abc import Iterable, Sequence

from hotvent.analysis.snapshots import Assignment
from hotvent.history.database import as_json
from hotvent.history.tables import KEY_BITS

_LARGEST_INTEGER = 2**63 - 1
_EXTRA_DELETIONS = 2000
"""An archive that is over its size shrinks by this many articles a tick, so none takes long."""

# A tick's articles go in as one JSON array, because sqlite3 releases the GIL at every row of
# `executemany`, and the indexer's thread then holds it for milliseconds.
_FIELDS = "published_at", "source", "author", "followers", "participants", "url", "title", "lead"


def _given(*names: str) -> str:
    columns = (f"json_extract(value, '$[{n}]') AS {name}" for n, name in enumerate(names))
    return f"WITH given AS (SELECT key AS place, {', '.join(columns)} FROM json_each(:rows))"


# Articles that already have a key in their second come last, so that they use up no serials.
_STORE = f"""
INSERT INTO articles {_given("time", "id", *_FIELDS)}
SELECT
    (SELECT ifnull(max(key), (time << {KEY_BITS}) - 1) FROM articles
     WHERE key >= time << {KEY_BITS} AND key < (time + 1) << {KEY_BITS})
    + row_number() OVER (PARTITION BY time ORDER BY
        EXISTS (SELECT 1 FROM articles WHERE id = given.id AND key >> {KEY_BITS} = time), place),
    id, {", ".join(_FIELDS)}
FROM given WHERE true
ON CONFLICT (id) DO UPDATE SET
    key = iif(key >> {KEY_BITS} = excluded.key >> {KEY_BITS}, key, excluded.key),
    {", ".join(f"{name} = excluded.{name}" for name in _FIELDS)}
"""
_LEAVE = f"""
UPDATE memberships SET until = max(since, :time) WHERE (key, since) IN ({_given("id", "topic_id")}
    SELECT key, since FROM given CROSS JOIN articles USING (id) CROSS JOIN memberships USING (key)
    WHERE until IS NULL AND memberships.topic_id IS NOT given.topic_id)
"""
# An article's first membership starts at its publication, since a compacted topic has no earlier
# assignment of it.
_JOIN = f"""
INSERT OR REPLACE INTO memberships {_given("id", "topic_id")}
SELECT key, ifnull((SELECT max(until) FROM memberships WHERE key = articles.key),
    min(key >> {KEY_BITS}, :time)), NULL, topic_id
FROM given CROSS JOIN articles USING (id)
WHERE NOT EXISTS (SELECT 1 FROM memberships WHERE key = articles.key AND until IS NULL)
"""


class Archive:
    """Holds the newest `size` articles. The caller commits."""

    def __init__(self, database: sqlite3.Connection, size: int) -> None:
        self._database, self._size = database, size

    def add(self, time: int, assignments: Sequence[Assignment]) -> None:
        """Store the assignments of the tick at a time, before that tick itself is stored."""
        database = self._database
        if assignments and self._size:
            database.execute(
                "UPDATE archive SET since = (SELECT ifnull(max(time), ?) FROM ticks) "
                "WHERE since IS NULL",
                [-(2**40)],
            )
            latest = {assignment.id: assignment for assignment in assignments}.values()
            database.execute(_STORE, {"rows": as_json(list(map(_row, latest)))})
            moves = {"rows": as_json([(one.id, one.topic_id) for one in latest]), "time": time}
            database.execute(_LEAVE, moves)
            database.execute(_JOIN, moves)
        (excess,) = database.execute("SELECT size - ? FROM archive", [self._size]).fetchone()
        if excess > 0:
            self._drop_oldest(min(excess, len(assignments) + _EXTRA_DELETIONS))
        if not self._size:
            database.execute("UPDATE archive SET since = NULL")

    def remove(self, article_ids: Iterable[str]) -> None:
        self._database.executemany("DELETE FROM articles WHERE id = ?", zip(article_ids))

    def ids_from(self, article_id: str) -> list[str]:
        """Return the stored ids that are this one, or begin with it and a tilde."""
        query = "SELECT id FROM articles WHERE id = ?1 OR (id > ?1 || '~' AND id < ?1 || '~~')"
        return [found for (found,) in self._database.execute(query, [article_id])]

    def trim(self, oldest: int) -> None:
        """Drop the articles that were published before a time."""
        query = "SELECT count(*) FROM articles WHERE key < ?"
        if count := self._database.execute(query, [oldest << KEY_BITS]).fetchone()[0]:
            self._drop_oldest(count)

    def rewind(self, time: int) -> None:
        """Undo the moves between topics from a time on. At time 0, delete the articles too."""
        self._database.execute("DELETE FROM memberships WHERE since >= ?", [time])
        self._database.execute("UPDATE memberships SET until = NULL WHERE until >= ?", [time])
        if not time:
            self._database.execute("DELETE FROM articles")
            self._database.execute("UPDATE archive SET since = NULL")

    def _drop_oldest(self, count: int) -> None:
        query = "SELECT key FROM articles ORDER BY key LIMIT 1 OFFSET ?"
        (last,) = self._database.execute(query, [count - 1]).fetchone()
        self._database.execute("DELETE FROM articles WHERE key <= ?", [last])
        self._database.execute("UPDATE archive SET since = max(since, ?)", [(last >> KEY_BITS) + 1])


def _row(article: Assignment) -> tuple[object, ...]:
    author = article.author
    return (
        int(article.published_at.timestamp()),
        article.id,
        article.published_at.isoformat(),
        article.source,
        author and author.id,
        author and min(author.followers, _LARGEST_INTEGER),
        article.participants and min(article.participants, _LARGEST_INTEGER),
        article.url,
        article.title,
        article.lead,
    )
