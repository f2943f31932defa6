"""Which articles have been withdrawn, and which published texts were quoted from them.

A label carries no article id, and its article may later be edited or leave the archive. So each
text's source is looked up when the text is first published. `redaction.py` reads the result.
"""

import re
import sqlite3
from collections.abc import Collection, Iterable, Sequence

from hotvent.analysis.snapshots import Alert, Sentence, Topic
from hotvent.history.archive import Archive
from hotvent.history.database import as_json, digest

_VARIANT = re.compile(r"~[0-9a-f]{8,}\Z")
_SOURCE = """
WITH RECURSIVE merged (id) AS (
    SELECT :topic UNION SELECT merges.id FROM merges JOIN merged ON successor = merged.id)
SELECT id FROM articles WHERE id IN (SELECT value FROM json_each(:ids)) AND instr(title, :text)
UNION ALL
SELECT id FROM articles WHERE key IN (SELECT key FROM memberships WHERE topic_id IN merged)
    AND (instr(title, :text) OR instr(lead, :text))
LIMIT 1
"""


def withdrawn_among(database: sqlite3.Connection, article_ids: Collection[str]) -> set[str]:
    if not (article_ids and database.execute("SELECT 1 FROM withdrawals").fetchone()):
        return set()
    digests = {article_id: _digests(article_id) for article_id in article_ids}
    (found,) = database.execute(
        "SELECT group_concat(article) FROM withdrawals "
        "WHERE article IN (SELECT value FROM json_each(?))",
        [as_json(set().union(*digests.values()))],
    ).fetchone()
    gone = set(map(int, found.split(","))) if found else set()
    return {article_id for article_id, either in digests.items() if either & gone}


def is_withdrawn_text(database: sqlite3.Connection, text: str) -> bool:
    query = "SELECT 1 FROM texts WHERE text = ? AND withdrawn"
    return bool(database.execute(query, [digest(text)]).fetchone())


class Withdrawals:
    """Stores withdrawals, and the source of each published text. The caller commits."""

    def __init__(self, database: sqlite3.Connection, archive: Archive) -> None:
        self._database, self._archive = database, archive
        self._traced: dict[int, int] = {}
        """When each text was last published, for those since the last `flush`."""

    def add(self, time: int, article_id: str) -> None:
        """Withdraw the articles with an id, whether they have come yet or not."""
        database, article = self._database, digest(article_id)
        database.execute("REPLACE INTO withdrawals VALUES (?, ?)", (article, time))
        stored = self._archive.ids_from(article_id)
        self._archive.remove(one for one in stored if article in _digests(one))
        quoted = "(SELECT text FROM quotations WHERE article = ?)"
        query = f"UPDATE texts SET withdrawn = 1, holder = NULL WHERE text IN {quoted}"
        database.execute(query, [article])
        database.execute(f"DELETE FROM phrases WHERE text IN {quoted}", [article])
        self.flush()

    def trace_topic(self, time: int, topic: Topic) -> None:
        for sentence in topic.summary:
            self.trace(time, sentence.text, [sentence])
        ids = [*topic.article_ids, *(sentence.id for sentence in topic.summary)]
        for label in (topic.label, *(aspect.label for aspect in topic.aspects)):
            self.trace(time, label, topic.summary, topic.id, ids)

    def trace_alert(self, time: int, alert: Alert) -> None:
        self.trace(time, alert.label, alert.links, alert.topic_id)

    def trace(
        self,
        time: int,
        text: str,
        sentences: Sequence[Sentence] = (),
        topic_id: str | None = None,
        article_ids: Sequence[str] = (),
    ) -> None:
        """Store which article a text is quoted from: one of `sentences`, else one in the archive.

        If none is found, as in migrated history, all the given articles count as its sources, and
        withdrawing any of them withdraws the text. A withdrawn text is restored when it is
        published again from an article that is not withdrawn.
        """
        database, key = self._database, digest(text)
        is_fresh, self._traced[key] = key not in self._traced, time
        if not is_fresh:
            return
        known = database.execute("SELECT withdrawn FROM texts WHERE text = ?", [key]).fetchone()
        if known == (0,):
            return
        source = self._source_of(text.removesuffix("…"), sentences, topic_id, article_ids)
        if known and not source:
            return
        sources = {source} if source else {*article_ids, *(one.id for one in sentences)}
        withdrawn = bool(withdrawn_among(database, sources))
        database.execute("DELETE FROM texts WHERE text = ?", [key])
        database.execute("INSERT INTO texts VALUES (?, ?, ?, ?)", (key, time, withdrawn, source))
        database.execute(
            "INSERT INTO quotations SELECT value, ? FROM json_each(?)",
            (key, as_json(set().union(*map(_digests, sources)))),
        )

    def flush(self) -> None:
        query = "UPDATE texts SET time = max(time, ?2) WHERE text = ?1"
        self._database.executemany(query, self._traced.items())
        self._traced = {}

    def trim(self, oldest: int) -> None:
        for table in ("withdrawals", "texts"):
            self._database.execute(f"DELETE FROM {table} WHERE time < ?", [oldest])

    def _source_of(
        self, text: str, sentences: Iterable[Sentence], topic_id: str | None, ids: Sequence[str]
    ) -> str | None:
        quoted = [sentence.id for sentence in sentences if text in sentence.text]
        if remaining := set(quoted) - withdrawn_among(self._database, quoted):
            return min(remaining)
        if not topic_id:
            return None
        parameters = {"text": text, "topic": topic_id, "ids": as_json(ids)}
        found = self._database.execute(_SOURCE, parameters).fetchone()
        return found[0] if found else None


def _digests(article_id: str) -> set[int]:
    """A tombstone also withdraws other texts that came under its id, and were given `id~hash`."""
    return {digest(article_id), digest(_VARIANT.sub("", article_id))}
