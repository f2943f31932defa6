"""Adds ticks to the history, and keeps it within its bounds."""

import sqlite3
from collections.abc import Mapping
from datetime import timedelta

from hotvent.analysis.snapshots import Tick, Topic
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR
from hotvent.history.alerts import filter_columns
from hotvent.history.archive import Archive
from hotvent.history.database import folded, pack
from hotvent.history.index import check_index, forget_indexed
from hotvent.history.listings import add_listings, rewind_listings, trim_listings
from hotvent.history.migration import finish_migration
from hotvent.history.phrases import Phrase, add_phrases, phrases_in, words_in
from hotvent.history.withdrawals import Withdrawals, withdrawn_among
from hotvent.streams.stored_parts import StoredParts


class HistoryWriter:
    """Nothing is seen by readers, or survives a crash, until `commit`.

    `keep` is how far back the history reaches, in seconds: every tick of the last 24 hours, and
    before that the last of each hour. None keeps everything. `archive_size` is the most articles.
    """

    def __init__(
        self,
        database: sqlite3.Connection,
        keep: int | None = None,
        archive_size: int = Settings().archive_size,
    ) -> None:
        self.database, self._keep = database, keep
        self._archive = Archive(database, archive_size)
        self._withdrawals = Withdrawals(database, self._archive)
        finish_migration(database, self._withdrawals)
        check_index(database)
        self._last, self._thinned = self._last_tick(), 0
        # Topics change little between ticks, so these are written once for each commit.
        self._topics: dict[str, tuple[int, Topic]] = {}
        self._phrases: set[Phrase] = set()

    def add(self, tick: Tick) -> None:
        """Add the next tick. One that is not after the last rewinds the history to it first."""
        time = int(tick.at.timestamp())
        if time <= self._last:
            self.rewind(time)
        self._add_articles(time, tick)
        add_listings(self.database, tick.topics, previous=self._last)
        self._last = time
        self._add_snapshots(time, tick)
        self._add_points(time, tick)
        for topic in [*tick.topics.topics, *tick.topics.ended]:
            self._topics[topic.id] = time, topic
            self._phrases.update(phrases_in(topic))
            self._withdrawals.trace_topic(time, topic)
        self.database.executemany(
            "INSERT INTO endings VALUES (?, ?, ?)",
            [(time, pack(topic), topic.id) for topic in tick.topics.ended],
        )
        for alert in tick.alerts:
            self._withdrawals.trace_alert(time, alert)
            self.database.execute(
                "INSERT OR IGNORE INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?)",
                (alert.id, time, alert.topic_id, pack(alert), *filter_columns(alert)),
            )

    def progress(self) -> StoredParts:
        """Return the state stored with the last commit. It is valid until the next commit."""
        query = "SELECT content FROM progress WHERE name = ?"
        names = {name for (name,) in self.database.execute("SELECT name FROM progress")}
        return StoredParts(names, lambda name: self.database.execute(query, [name]).fetchone()[0])

    def commit(self, progress: Mapping[str, bytes | None] = {}) -> None:
        """Publish the ticks, together with the state of whatever made them.

        `progress` replaces what was stored before; None keeps the content that a name has.
        """
        self._add_descriptions()
        self.database.executemany(
            "DELETE FROM progress WHERE name = ?",
            [(name,) for name in self.progress() if name not in progress],
        )
        self.database.executemany(
            "INSERT OR REPLACE INTO progress VALUES (?, ?)",
            [(name, content) for name, content in progress.items() if content is not None],
        )
        forget_indexed(self.database)
        if self._keep is not None:
            self._trim(self._last - self._keep)
        self.database.commit()

    def rewind(self, time: int = 0) -> None:
        """Forget what was published from a time on, because it is being published again.

        Withdrawals still hold.
        """
        self._add_descriptions()
        for table in ("ticks", "endings", "alerts"):
            self.database.execute(f"DELETE FROM {table} WHERE time >= ?", (time,))
        self.database.execute(
            "DELETE FROM topics WHERE time >= ? "
            "AND NOT EXISTS (SELECT 1 FROM topic_points WHERE id = topics.id)",
            (time,),
        )
        rewind_listings(self.database, time)
        self._archive.rewind(time)
        self._last, self._thinned = self._last_tick(), 0

    def _last_tick(self) -> int:
        time: int = self.database.execute("SELECT ifnull(max(time), 0) FROM ticks").fetchone()[0]
        return time

    def _add_articles(self, time: int, tick: Tick) -> None:
        for tombstone in tick.withdrawals:
            self._withdrawals.add(time, tombstone.id)
        gone = withdrawn_among(self.database, [article.id for article in tick.assignments])
        self._archive.add(time, [one for one in tick.assignments if one.id not in gone])

    def _add_snapshots(self, time: int, tick: Tick) -> None:
        inside = tick.at - timedelta(seconds=1)  # the tick that ends at midnight is the day's last
        hour = time - 1 - inside.minute * 60 - inside.second + HOUR
        heat = max((topic.heat for topic in tick.topics.topics), default=0)
        self.database.execute(
            "INSERT INTO ticks VALUES (?, ?, ?, ?, ?, ?)",
            (time, tick.at.isoformat(), inside.date().isoformat(), hour, tick.terms.articles, heat),
        )
        self.database.execute(
            "INSERT INTO snapshots VALUES (?, ?, ?)",
            (time, pack(tick.terms), pack(tick.topics.topics)),
        )

    def _add_points(self, time: int, tick: Tick) -> None:
        self.database.executemany(
            "INSERT INTO term_points (time, rank, folded, words, term, score, articles, topic_id) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    time,
                    rank,
                    folded(hot.term),
                    words_in(hot.term),
                    hot.term,
                    hot.score,
                    hot.articles,
                    hot.topic_id,
                )
                for rank, hot in enumerate(tick.terms.terms, 1)
            ],
        )
        self.database.executemany(
            "INSERT INTO topic_points VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (time, rank, topic.id, topic.label, topic.heat, topic.article_count, topic.stage)
                for rank, topic in enumerate(tick.topics.topics, 1)
            ],
        )

    def _add_descriptions(self) -> None:
        self.database.executemany(
            "INSERT INTO topics VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET time = excluded.time, topic = excluded.topic",
            ((topic.id, time, pack(topic)) for time, topic in self._topics.values()),
        )
        add_phrases(self.database, self._phrases)
        self._withdrawals.flush()
        self._topics, self._phrases = {}, set()

    def _trim(self, oldest: int) -> None:
        trim_listings(self.database, oldest)
        for table in ("ticks", "topics", "endings", "alerts"):
            self.database.execute(f"DELETE FROM {table} WHERE time < ?", (oldest,))
        self._archive.trim(oldest)
        self._withdrawals.trim(oldest)
        self.database.execute(
            "DELETE FROM ticks WHERE hour > ? AND hour <= ? "
            "AND time < (SELECT max(time) FROM ticks AS same WHERE same.hour = ticks.hour)",
            (self._thinned, self._last - DAY),
        )
        self._thinned = self._last - DAY
