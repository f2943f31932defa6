"""What has been delivered from each feed, kept in SQLite so that a restart repeats nothing."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from hotvent.analysis.records import SECTION_SEPARATOR, Article
from hotvent.streams.decoding.ids import hashed
from hotvent.streams.feeds.articles import Item
from hotvent.streams.feeds.fetching import Bookmark
from hotvent.streams.sqlite import explained, open_database

FORMAT_VERSION = 2
_FORMAT_1_TABLES = """
    CREATE TABLE bookmarks (feed PRIMARY KEY, address, etag, last_modified);
    CREATE TABLE delivered (mark, feed, last_seen, PRIMARY KEY (mark, feed));
    CREATE INDEX by_age ON delivered (feed, last_seen);
"""
_SINCE_FORMAT_1 = """
    ALTER TABLE delivered ADD COLUMN section;
    CREATE TABLE ids (feed, guid, id, last_seen, PRIMARY KEY (feed, guid));
    CREATE TABLE titles (feed PRIMARY KEY, title);
    CREATE TABLE format_1_polls AS SELECT feed, max(last_seen) AS last FROM delivered GROUP BY feed;
"""
_EXCLUSIVE = "PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"


class FeedStore:
    """Remembers each article's id, and its text as a hash, until `memory` after it left a feed."""

    def __init__(self, path: Path, memory: int) -> None:
        self._path, self._memory = path, memory
        with explained(path, "give each process a state_dir of its own"):
            tables, upgrades = _FORMAT_1_TABLES + _SINCE_FORMAT_1, {1: _SINCE_FORMAT_1}
            self._database = open_database(path, FORMAT_VERSION, tables, _EXCLUSIVE, upgrades)

    def close(self) -> None:
        self._database.close()

    def bookmark(self, feed: str) -> Bookmark:
        query = "SELECT address, etag, last_modified FROM bookmarks WHERE feed = ?"
        row = self._database.execute(query, (feed,)).fetchone()
        return Bookmark(*row) if row else Bookmark(feed)

    def title(self, feed: str) -> str:
        query = "SELECT ifnull(max(title), '') FROM titles WHERE feed = ?"
        return str(self._database.execute(query, (hashed(feed),)).fetchone()[0])

    def with_known_ids(self, feed: str, items: Iterable[Item]) -> list[Item]:
        """Give each item the id it was delivered under, if any, so an edit is no new article."""
        database, key = self._database, (hashed(feed),)
        known = dict(database.execute("SELECT guid, id FROM ids WHERE feed = ?", key))
        taken = set(known.values())
        query = "SELECT coalesce(max(last), 0) FROM format_1_polls WHERE feed = ?"
        (last_format_1_poll,) = database.execute(query, key).fetchone()

        def id_of(item: Item) -> str:
            article, ids = item
            for candidate in (ids.by_link, ids.own, ids.former):
                if self._sections_delivered(replace(article, id=candidate)):
                    return candidate
            if ids.guid in known:
                return str(known[ids.guid])
            if article.time <= last_format_1_poll:
                return ids.former
            # A feed may give every item one link, and show one item at a time.
            return ids.own if ids.guid and article.id in taken else article.id

        return [item._replace(article=replace(item.article, id=id_of(item))) for item in items]

    def unseen(self, items: Iterable[Item]) -> list[Article]:
        """Return the articles that are new, edited or in a new section, whatever their feed."""
        distinct = {_fingerprint(item.article): item.article for item in items}
        return [article for article in distinct.values() if self._is_new(article)]

    def note(
        self, feed: str, bookmark: Bookmark, items: Sequence[Item], now: int, title: str
    ) -> None:
        """Record, all or nothing, that this version of a feed has been delivered."""
        key, advice = hashed(feed), "if it is damaged, move it away"
        fingerprints = [(_fingerprint(article), key, now, article.section) for article, _ in items]
        guids = [(key, ids.guid, article.id, now) for article, ids in items if ids.guid]
        with explained(self._path, advice), self._database as database:
            database.execute("REPLACE INTO bookmarks VALUES (?, ?, ?, ?)", (feed, *bookmark))
            database.execute("REPLACE INTO titles VALUES (?, ?)", (key, title))
            database.executemany("REPLACE INTO delivered VALUES (?, ?, ?, ?)", fingerprints)
            database.executemany("REPLACE INTO ids VALUES (?, ?, ?, ?)", guids)
            for table in ("delivered", "ids"):
                expired = f"DELETE FROM {table} WHERE feed = ? AND last_seen < ?"
                database.execute(expired, (key, now - self._memory))

    def _is_new(self, article: Article) -> bool:
        if not (before := self._sections_delivered(article)):
            return True
        if None in before:  # format 1 knew no sections, and an upgrade repeats nothing
            return False
        known = {name for section in before for name in str(section).split(SECTION_SEPARATOR)}
        return not known.issuperset(article.sections)

    def _sections_delivered(self, article: Article) -> list[str | None]:
        """Return its section in each feed that has delivered this very text under this id."""
        query = "SELECT section FROM delivered WHERE mark = ?"
        return [section for (section,) in self._database.execute(query, (_fingerprint(article),))]


def _fingerprint(article: Article) -> str:
    return hashed(article.id, article.title, article.text)
