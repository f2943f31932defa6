"""The history of any word, or of a watchlist, up to a given time."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct

from hotvent.analysis.snapshots import Evidence
from hotvent.history.answers import (
    Coverage,
    Standing,
    TermLife,
    TermPoint,
    TopicBrief,
    WatchlistLife,
)
from hotvent.history.articles import IN_FORCE, MATCHING, hours_of_matches, timeline_of
from hotvent.history.database import folded
from hotvent.history.explainer import TermExplainer
from hotvent.history.reader import LATEST, History
from hotvent.history.topics import briefs_of
from hotvent.history.words import all_of, any_of

_SAMPLE, _MOST_SOURCES, _MOST_TOPICS = 5000, 20, 50


class _Count(Struct):
    source: str
    topic_id: str | None
    articles: int


def term_life(
    history: History, term: str, time: int = LATEST, evidence: Evidence | None = None
) -> TermLife:
    """`evidence` has the detector's figures for the word, if the detector is at this time."""
    explainer, covered = TermExplainer(history, time), coverage(history, all_of([term]), time)
    points = history.rows(
        TermPoint,
        "SELECT at, rank, score, term_points.articles, topic_id "
        "FROM term_points JOIN ticks USING (time) WHERE folded = ? AND time <= ? ORDER BY time",
        folded(term),
        time,
    )
    verdict, standing = explainer.of(term, evidence), None
    if evidence:
        now, examples = explainer.snapshot, history.redaction.sentences(evidence.examples)
        standing = Standing(now.at, evidence.rank, evidence.term, now.window_sizes, examples)
    if points and not (standing and (standing.examples or not verdict.rank)):
        standing = _standing_on_list(history, points[-1])
    named = [verdict.topic_id, *(point.topic_id for point in reversed(points))]
    return TermLife(
        verdict=verdict,
        standing=standing,
        points=points,
        topics=_topics(history, named, covered, time),
        coverage=covered,
    )


def watchlist_life(
    history: History, name: str, evidence: Mapping[str, Evidence | None], time: int = LATEST
) -> WatchlistLife:
    """`evidence` has each of the list's words."""
    explainer, covered = TermExplainer(history, time), coverage(history, any_of(evidence), time)
    return WatchlistLife(
        name=name,
        verdicts=[explainer.of(word, found) for word, found in evidence.items()],
        topics=_topics(history, [], covered, time),
        coverage=covered,
    )


def coverage(history: History, query: str, time: int = LATEST) -> Coverage:
    """Count the articles that match an FTS5 query of `words.py`."""
    time = history.in_force(time)
    at = history.at(time)
    times = hours_of_matches(history, query, time, at)
    first = max(history.archived_since(), history.after(0) - 1)
    counts = history.rows(
        _Count,
        "SELECT source, topic_id, count(*) FROM ("
        f" SELECT rowid AS key {MATCHING} ORDER BY rowid DESC LIMIT {_SAMPLE}"
        ") CROSS JOIN articles INDEXED BY article_figures USING (key) "
        f"LEFT JOIN memberships ON memberships.key = articles.key AND {IN_FORCE} GROUP BY 1, 2",
        query=query,
        time=time,
    )
    sources, topics = Counter[str](), Counter[str]()
    for count in counts:
        sources[count.source] += count.articles
        topics[count.topic_id or ""] += count.articles
    sampled = sources.total()
    del sources[""], topics[""]
    return Coverage(
        total=len(times),
        timeline=timeline_of(times, int(times.min(initial=min(first, int(at.timestamp())))), at),
        sampled=sampled,
        sources=dict(sources.most_common(_MOST_SOURCES)),
        topics=dict(topics.most_common(_MOST_TOPICS)),
    )


def _standing_on_list(history: History, point: TermPoint) -> Standing:
    """Return the term's figures on a hot list, with its topic's summary as the examples."""
    time = int(point.at.timestamp())
    snapshot = history.terms(time)
    summaries = (topic.summary for topic in history.topics(time) if topic.id == point.topic_id)
    term = snapshot.terms[point.rank - 1]
    return Standing(point.at, point.rank, term, snapshot.window_sizes, next(summaries, []))


def _topics(
    history: History, named: Iterable[str | None], covered: Coverage, time: int
) -> list[TopicBrief]:
    ids = list(dict.fromkeys(filter(None, [*named, *covered.topics])))[:_MOST_TOPICS]
    briefs = briefs_of(history, ids, time)
    return sorted(briefs, key=lambda one: (covered.topics.get(one.id, 0), one.at), reverse=True)
