"""What has been delivered from each feed, kept in SQLite so that a restart repeats nothing."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from hotvent.analysis.records import Article
from hotvent.streams.decoding.ids import hashed
from hotvent.streams.feeds.fetching import Bookmark
from hotvent.streams.feeds.identity import Item
from hotvent.streams.sqlite import explained, open_database

FORMAT_VERSION = 2
_FORMAT_1_TABLES = """
    CREATE TABLE bookmarks (feed PRIMARY KEY, address, etag, last_modified);
    CREATE TABLE delivered (mark, feed, last_seen, PRIMARY KEY (mark, feed));
    CREATE INDEX by_age ON delivered (feed, last_seen);
"""
_SINCE_FORMAT_1 = """
    CREATE TABLE ids (feed, guid, id, last_seen, PRIMARY KEY (feed, guid));
    CREATE TABLE format_1_polls AS SELECT feed, max(last_seen) AS last FROM delivered GROUP BY feed;
"""
_ALONE = "PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"


class Ledger:
    """Remembers each article's id, and its text as a hash, until `memory` after it left a feed."""

    def __init__(self, path: Path, memory: int) -> None:
        self._path, self._memory = path, memory
        with explained(path, "give each process a state_dir of its own"):
            tables, upgrades = _FORMAT_1_TABLES + _SINCE_FORMAT_1, {1: _SINCE_FORMAT_1}
            self._database = open_database(path, FORMAT_VERSION, tables, _ALONE, upgrades)

    def close(self) -> None:
        self._database.close()

    def bookmark(self, feed: str) -> Bookmark:
        query = "SELECT address, etag, last_modified FROM bookmarks WHERE feed = ?"
        row = self._database.execute(query, (feed,)).fetchone()
        return Bookmark(*row) if row else Bookmark(feed)

    def with_known_ids(self, feed: str, items: Iterable[Item]) -> list[Item]:
        """Give each item the id that it has been delivered under, if any, so an edit is an edit."""
        database, key = self._database, (hashed(feed),)
        known = dict(database.execute("SELECT guid, id FROM ids WHERE feed = ?", key))
        taken = set(known.values())
        query = "SELECT coalesce(max(last), 0) FROM format_1_polls WHERE feed = ?"
        (last_format_1_poll,) = database.execute(query, key).fetchone()

        def id_of(item: Item) -> str:
            article = item.article
            for candidate in (item.link_id, item.own_id, item.former_id):
                if self._is_delivered(replace(article, id=candidate)):
                    return candidate
            if item.guid in known:
                return str(known[item.guid])
            if article.time <= last_format_1_poll:
                return item.former_id
            # A feed may give every item one link, and show one item at a time.
            return item.own_id if item.guid and article.id in taken else article.id

        return [item._replace(article=replace(item.article, id=id_of(item))) for item in items]

    def unseen(self, items: Iterable[Item]) -> list[Article]:
        """Return the articles that are new, or edited, whichever feed they first came by."""
        distinct = {_mark(item.article): item.article for item in items}
        return [article for article in distinct.values() if not self._is_delivered(article)]

    def note(self, feed: str, bookmark: Bookmark, items: Sequence[Item], now: int) -> None:
        """Record, all or nothing, that this version of a feed has been delivered."""
        key, advice = hashed(feed), "if it is damaged, move it away"
        marks = [(_mark(item.article), key, now) for item in items]
        ids = [(key, item.guid, item.article.id, now) for item in items if item.guid]
        with explained(self._path, advice), self._database as database:
            database.execute("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", (feed, *bookmark))
            database.executemany("REPLACE INTO delivered VALUES (?, ?, ?)", marks)
            database.executemany("REPLACE INTO ids VALUES (?, ?, ?, ?)", ids)
            for table in ("delivered", "ids"):
                expired = f"DELETE FROM {table} WHERE feed = ? AND last_seen < ?"
                database.execute(expired, (key, now - self._memory))

    def _is_delivered(self, article: Article) -> bool:
        query = "SELECT 1 FROM delivered WHERE mark = ?"
        return bool(self._database.execute(query, (_mark(article),)).fetchone())


def _mark(article: Article) -> str:
    return hashed(article.id, article.title, article.text)
