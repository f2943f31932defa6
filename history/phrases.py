"""Every label, term and summary sentence that a topic has had, stored for searches."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from hotvent.analysis.snapshots import Topic
from hotvent.history.database import digest
from hotvent.history.words import normalized

# The same terms and headlines come back tick after tick.
words_in = lru_cache(maxsize=4096)(normalized)


class Phrase(NamedTuple):
    topic_id: str
    naming: bool
    """It is the topic's label or one of its terms."""
    text: str
    quoted: str
    """The quoted text whose withdrawal removes this phrase, if any."""


def phrases_in(topic: Topic) -> Iterator[Phrase]:
    yield Phrase(topic.id, True, topic.label, topic.label)
    for term in topic.terms:
        yield Phrase(topic.id, True, term, "")
    for sentence in topic.summary:
        yield Phrase(topic.id, False, sentence.text, sentence.text)
    for aspect in topic.aspects:
        for text in (aspect.label, *aspect.terms):
            yield Phrase(topic.id, False, text, aspect.label)


def add_phrases(database: sqlite3.Connection, phrases: Iterable[Phrase]) -> None:
    database.executemany(
        "INSERT OR IGNORE INTO phrases SELECT id, ?2, ?3, ?4 FROM topics WHERE id = ?1 "
        "AND NOT EXISTS (SELECT 1 FROM texts WHERE text = ?4 AND withdrawn)",
        (
            (topic_id, naming, words_in(text), digest(quoted) if quoted else None)
            for topic_id, naming, text, quoted in sorted(phrases)
        ),
    )
