"""Adds ticks to the history, and keeps it within its bounds."""

import sqlite3
from collections.abc import Mapping
from datetime import timedelta

from hotvent.analysis.snapshots import Tick, Topic
from hotvent.config.values import DAY, HOUR
from hotvent.streams.history.database import folded, pack
from hotvent.streams.stored_parts import StoredParts


class HistoryWriter:
    """Nothing is seen by readers, or survives a crash, until `commit`.

    `keep` is how far back the history reaches, in seconds: every tick of the last 24 hours, and
    before that the last of each hour. None keeps everything.
    """

    def __init__(self, database: sqlite3.Connection, keep: int | None = None) -> None:
        self.database, self._keep = database, keep
        self._last: int = database.execute("SELECT ifnull(max(time), 0) FROM ticks").fetchone()[0]
        self._thinned = 0
        # A topic says much the same tick after tick, so these are written once for each commit.
        self._topics: dict[str, tuple[int, Topic]] = {}
        self._phrases: set[tuple[str, bool, str]] = set()

    def add(self, tick: Tick) -> None:
        """Add the next tick. An earlier one starts the history anew from there."""
        time = int(tick.at.timestamp())
        if time <= self._last:
            self.rewind(time)
        self._last = time
        self._add_snapshots(time, tick)
        self._add_points(time, tick)
        for topic in [*tick.topics.topics, *tick.topics.ended]:
            self._describe(time, topic)
        self.database.executemany(
            "INSERT INTO endings VALUES (?, ?)",
            [(time, pack(topic)) for topic in tick.topics.ended],
        )
        self.database.executemany(
            "INSERT OR IGNORE INTO alerts VALUES (?, ?, ?, ?)",
            [(alert.id, time, alert.topic_id, pack(alert)) for alert in tick.alerts],
        )

    def progress(self) -> StoredParts:
        """Return what was stored with the last commit. It holds until the next."""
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
        if self._keep is not None:
            self._trim(self._last - self._keep)
        self.database.commit()

    def rewind(self, time: int = 0) -> None:
        """Forget what was published from a time on, because it is being published again."""
        self._add_descriptions()
        for table in ("ticks", "endings", "alerts"):
            self.database.execute(f"DELETE FROM {table} WHERE time >= ?", (time,))
        self.database.execute(
            "DELETE FROM topics WHERE time >= ? "
            "AND NOT EXISTS (SELECT 1 FROM topic_points WHERE id = topics.id)",
            (time,),
        )
        self._last = self._thinned = 0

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
            "INSERT INTO term_points VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (time, rank, folded(hot.term), hot.term, hot.score, hot.articles, hot.topic_id)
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

    def _describe(self, time: int, topic: Topic) -> None:
        """Keep a topic's latest state, and for searches everything that was ever said of it."""
        self._topics[topic.id] = time, topic
        details = [sentence.text for sentence in topic.summary]
        details += [text for aspect in topic.aspects for text in (aspect.label, *aspect.terms)]
        self._phrases.update((topic.id, True, name) for name in (topic.label, *topic.terms))
        self._phrases.update((topic.id, False, detail) for detail in details)

    def _add_descriptions(self) -> None:
        self.database.executemany(
            "INSERT INTO topics VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET time = excluded.time, topic = excluded.topic",
            ((topic.id, time, pack(topic)) for time, topic in self._topics.values()),
        )
        self.database.executemany(
            "INSERT OR IGNORE INTO phrases VALUES (?, ?, ?)",
            ((topic_id, naming, folded(text)) for topic_id, naming, text in sorted(self._phrases)),
        )
        self._topics, self._phrases = {}, set()

    def _trim(self, oldest: int) -> None:
        for table in ("ticks", "topics", "endings", "alerts"):
            self.database.execute(f"DELETE FROM {table} WHERE time < ?", (oldest,))
        self.database.execute(
            "DELETE FROM ticks WHERE hour > ? AND hour <= ? "
            "AND time < (SELECT max(time) FROM ticks AS same WHERE same.hour = ticks.hour)",
            (self._thinned, self._last - DAY),
        )
        self._thinned = self._last - DAY
