"""Removes withdrawn articles from the topics as they were last listed."""

from collections import ChainMap, Counter

from msgspec.structs import replace

from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Topic
from hotvent.analysis.summaries.labels import label_of
from hotvent.analysis.text.characters import fold
from hotvent.analysis.topics.tracker import Tracker
from hotvent.analysis.windows.identities import given_id
from hotvent.analysis.windows.store import Update


def redact(tracker: Tracker, update: Update) -> None:
    if not (ids := {tombstone.id for tombstone in update.withdrawals}):
        return
    entries = ChainMap({entry.row.id: entry for entry in update.gone}, update.day.by_id)
    for track in tracker.with_topic.values():
        assert track.topic
        quoted = set(track.quoted.values())
        shown = quoted.union(track.topic.article_ids, *(a.article_ids for a in track.topic.aspects))
        if gone := {each for each in shown if each in ids or given_id(each) in ids}:
            rows = {each: entries[each].row for each in shown if each in entries}
            track.topic = _without(track.topic, gone, bool(gone & quoted), rows)
            track.aspects, track.is_outdated = [], True


def _without(topic: Topic, gone: set[str], was_quoted: bool, rows: dict[str, TermRow]) -> Topic:
    """Remove some articles from a topic, with their quotes and the terms that only they hold.

    `rows` are those of its articles that were in the day at this tick.
    """
    kept = [each for each in topic.article_ids if each not in gone]
    others = [rows[each] for each in kept if each in rows]
    summary = [sentence for sentence in topic.summary if sentence.id not in gone]
    texts = [*(label_of(row.headline) for row in others), *(each.text for each in summary), ""]
    known = "".join([*(row.folded for row in others), *map(fold, texts)])
    sources = Counter(topic.sources) - Counter(rows[each].source for each in gone if each in rows)
    return replace(
        topic,
        label=texts[0] if was_quoted else topic.label,
        terms=[term for term in topic.terms if fold(term) in known],
        article_count=topic.article_count - len(topic.article_ids) + len(kept),
        article_ids=kept,
        sources=dict(sources),
        source_count=topic.source_count and topic.source_count - len(topic.sources) + len(sources),
        summary=summary,
        aspects=[],
    )
