"""One topic or term through the history, and the search for them."""

from typing import TypeVar

from hotvent.analysis.snapshots import Alert, Evidence, HotTerm, Sentence, Topic
from hotvent.streams.history.answers import (
    Matches,
    Standing,
    TermBrief,
    TermLife,
    TermPoint,
    TopicBrief,
    TopicLife,
    TopicPoint,
)
from hotvent.streams.history.database import folded
from hotvent.streams.history.reader import LATEST, History

P = TypeVar("P", TermPoint, TopicPoint)


def topic_life(history: History, topic_id: str, time: int = LATEST) -> TopicLife | None:
    """Return a topic's whole life, with the topic itself as it stood at a time."""
    latest = history.unpacked(Topic, "SELECT topic FROM topics WHERE id = ?", topic_id)
    if not latest:
        return None
    points = history.rows(
        TopicPoint,
        "SELECT at, rank, label, topic_points.heat, article_count, stage "
        "FROM topic_points JOIN ticks USING (time) WHERE id = ? ORDER BY time",
        topic_id,
    )
    topic = latest[0]
    if points and time < history.value("SELECT time FROM topics WHERE id = ?", topic_id):
        point = _nearest(points, time)
        topic = history.topics(int(point.at.timestamp()))[point.rank - 1]
    query = "SELECT alert FROM alerts WHERE topic_id = ? ORDER BY time"
    return TopicLife(topic, points, history.unpacked(Alert, query, topic_id))


def term_life(
    history: History, term: str, time: int = LATEST, evidence: Evidence | None = None
) -> TermLife | None:
    """Return a term's whole life, with its figures from its last hot list up to a time.

    `evidence` is how it stands now, hot or not, and takes the place of those figures.
    """
    points = history.rows(
        TermPoint,
        "SELECT at, rank, score, term_points.articles, topic_id "
        "FROM term_points JOIN ticks USING (time) WHERE folded = ? ORDER BY time",
        folded(term),
    )
    if evidence and (last := history.in_force()):
        standing = _standing(history, last, evidence.rank, evidence.term, evidence.examples)
    elif points:
        point = _nearest(points, time)
        listed = int(point.at.timestamp())
        hot = history.terms(listed).terms[point.rank - 1]
        standing = _standing(history, listed, point.rank, hot, [])
    else:
        return None
    named = "SELECT topic_id FROM term_points WHERE folded = ? UNION SELECT ?"
    return TermLife(standing, points, _briefs(history, named, folded(term), standing.term.topic_id))


def search(history: History, text: str, limit: int) -> Matches:
    """Find the terms and topics that hold every word of a text, in either script and any case."""
    words = folded(text).split()
    if not words:
        return Matches([], [])
    terms = history.rows(
        TermBrief,
        "SELECT term, at, best FROM ("
        "  SELECT folded, max(time) AS time, min(rank) AS best FROM term_points"
        f" WHERE {' AND '.join(['instr(folded, ?)'] * len(words))} GROUP BY folded"
        ") JOIN term_points USING (folded, time) JOIN ticks USING (time) "
        "GROUP BY folded ORDER BY time DESC LIMIT ?",
        *words,
        limit,
    )
    topics: dict[str, TopicBrief] = {}
    for where in ("naming", "true"):  # those named by the words come before those that mention them
        holders = [f"SELECT id FROM phrases WHERE {where} AND instr(folded, ?)"] * len(words)
        if len(topics) < limit:
            briefs = _briefs(history, " INTERSECT ".join(holders), *words, limit=limit)
            topics |= {brief.id: brief for brief in briefs}
    return Matches(terms, list(topics.values())[:limit])


def _nearest(points: list[P], time: int) -> P:
    """Return the last point up to a time, or else the first."""
    return next((point for point in reversed(points) if point.at.timestamp() <= time), points[0])


def _standing(
    history: History, time: int, rank: int | None, term: HotTerm, examples: list[Sentence]
) -> Standing:
    """Where no headlines are known, the summary of the term's topic gives the examples."""
    snapshot = history.terms(time)
    summaries = (topic.summary for topic in history.topics(time) if topic.id == term.topic_id)
    return Standing(snapshot.at, rank, term, snapshot.window_sizes, examples or next(summaries, []))


def _briefs(history: History, ids: str, *parameters: object, limit: int = 50) -> list[TopicBrief]:
    """Return the topics that the query `ids` selects. SQLite takes the row of `max(heat)`."""
    return history.rows(
        TopicBrief,
        "SELECT id, at, label, peak, article_count, rank FROM ("
        "  SELECT id, time, label, max(heat) AS peak, article_count, rank FROM topic_points"
        "  WHERE id IN ("
        f"   SELECT id FROM topics WHERE id IN ({ids}) ORDER BY time DESC LIMIT ?"
        "  ) GROUP BY id"
        ") JOIN ticks USING (time) ORDER BY time DESC",
        *parameters,
        limit,
    )
