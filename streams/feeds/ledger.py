"""What has been delivered from each feed, kept in SQLite so that a restart repeats nothing."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path

from hotvent.analysis.records import Article
from hotvent.config.errors import HotventError
from hotvent.streams.decoding.ids import hashed
from hotvent.streams.feeds.fetching import Bookmark
from hotvent.streams.sqlite import open_database

FORMAT_VERSION = 1
_TABLES = """
    CREATE TABLE bookmarks (feed PRIMARY KEY, address, etag, last_modified);
    CREATE TABLE delivered (mark, feed, last_seen, PRIMARY KEY (mark, feed));
    CREATE INDEX by_age ON delivered (feed, last_seen);
"""
_ALONE = "PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"


class Ledger:
    """Remembers each article's text as a hash, until it has been out of its feed for `memory`."""

    def __init__(self, path: Path, memory: int) -> None:
        self._path, self._memory = path, memory
        try:
            self._database = open_database(path, FORMAT_VERSION, _TABLES, _ALONE)
        except sqlite3.Error as error:
            raise HotventError(
                f"cannot use {path}: {error}; give each process a state_dir of its own"
            ) from None

    def close(self) -> None:
        self._database.close()

    def bookmark(self, feed: str) -> Bookmark:
        query = "SELECT address, etag, last_modified FROM bookmarks WHERE feed = ?"
        row = self._database.execute(query, (feed,)).fetchone()
        return Bookmark(*row) if row else Bookmark(feed)

    def unseen(self, articles: Iterable[Article]) -> list[Article]:
        """Return those that are new, or edited, whichever feed they first came by."""
        query = "SELECT 1 FROM delivered WHERE mark = ?"
        return [
            article
            for mark, article in {_mark(article): article for article in articles}.items()
            if not self._database.execute(query, (mark,)).fetchone()
        ]

    def note(self, feed: str, bookmark: Bookmark, articles: Iterable[Article], now: int) -> None:
        """Record, all or nothing, that this version of a feed has been delivered."""
        marks = [(_mark(article), hashed(feed), now) for article in articles]
        expired = "DELETE FROM delivered WHERE feed = ? AND last_seen < ?"
        try:
            with self._database as database:
                database.execute("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", (feed, *bookmark))
                database.executemany("REPLACE INTO delivered VALUES (?, ?, ?)", marks)
                database.execute(expired, (hashed(feed), now - self._memory))
        except sqlite3.Error as error:
            raise HotventError(f"cannot write to {self._path}: {error}") from None


def _mark(article: Article) -> str:
    return hashed(article.id, article.title, article.text)
