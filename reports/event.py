"""One topic's whole life, or all that was written with some words."""

from collections import Counter
from datetime import datetime

from msgspec import Struct

from hotvent.analysis.snapshots import Assignment, Timeline
from hotvent.history.answers import Spread, TopicLife, TopicPoint
from hotvent.history.articles import MATCHING, timeline_of
from hotvent.history.members import Selection
from hotvent.history.reader import History
from hotvent.history.topics import TopicView, topic_view
from hotvent.history.words import all_of, phrases_of
from hotvent.reports.entries import (
    MOST_ARTICLES,
    NoReport,
    TopicEntry,
    entry_of,
    link_of,
    successor_of,
)

_MOST_TOPICS, _MOST_LABELS = 50, 12


class LabelChange(Struct, frozen=True):
    """A headline, and when it first was its topic's label on the hot list."""

    point: TopicPoint
    url: str


class EventReport(Struct, frozen=True, kw_only=True):
    at: datetime
    query: str
    """Empty in the report of a topic."""
    entries: list[TopicEntry]
    """The topic, or else the topics of the articles, those with the most of them first."""
    main: TopicEntry | None
    """The topic whose summary and aspects are shown."""
    first: Assignment | None
    """The first report of that topic."""
    label_changes: list[LabelChange]
    timeline: Timeline
    spread: Spread
    total: int
    is_archived: bool
    """Whether the archive has every article that `total` counts."""
    articles: list[Assignment]
    """The oldest first."""
    topic_ids: list[str | None]
    """The topic of each article."""


def read_topic(history: History, time: int, topic_id: str) -> EventReport:
    """A topic that another has taken over is reported as part of that one."""
    view = topic_view(history, successor_of(history, topic_id, time), time)
    if not view:
        raise NoReport(f"no topic with the id {topic_id!r} had been listed by that time")
    life, spread = view.life(), view.spread()
    entry, articles = _entry(history, life, time), view.articles(limit=MOST_ARTICLES).articles
    return EventReport(
        at=life.at,
        query="",
        entries=[entry],
        main=entry,
        first=spread.first,
        label_changes=_label_changes(history, life.points),
        timeline=life.timeline,
        spread=spread,
        total=entry.total,
        is_archived=life.outline.archived,
        articles=articles,
        topic_ids=[entry.topic.id] * len(articles),
    )


def read_query(history: History, time: int, query: str) -> EventReport:
    """Its articles are those whose headline or lead holds every word, as in a search."""
    keys = f"SELECT rowid AS key {MATCHING}"
    found, at = Selection(history, keys, time, query=all_of(phrases_of(query))), history.at(time)
    if not len(times := found.times()):
        raise NoReport(f"no archived article up to that time has {query!r} in its headline or lead")
    articles = found.page(limit=MOST_ARTICLES).articles
    ids = {one.topic_id for one in articles}
    successors = {one: one and successor_of(history, one, time) for one in ids}
    topic_ids = [successors[article.topic_id] for article in articles]
    counts = Counter(filter(None, topic_ids))
    views = (topic_view(history, one, time) for one, _ in counts.most_common(_MOST_TOPICS))
    lives = {view.topic.id: view.life() for view in views if view}
    entries = [_entry(history, life, time) for life in lives.values()]
    # A topic in which under half of the articles match is listed, but gives no labels.
    about = [entry for entry in entries if 2 * counts[entry.topic.id] >= entry.total]
    main = next(iter(about), None)
    return EventReport(
        at=at,
        query=query,
        entries=entries,
        main=main,
        first=TopicView(history, main.topic, time).spread().first if main else None,
        label_changes=_label_changes(
            history, [point for one in about for point in lives[one.topic.id].points]
        ),
        timeline=timeline_of(
            times, int(times.min()), datetime.fromtimestamp(int(times.max()), at.tzinfo)
        ),
        spread=found.spread(archived=history.archived_since() <= history.after(0)),
        total=len(times),
        is_archived=True,
        articles=articles,
        topic_ids=topic_ids,
    )


def _entry(history: History, life: TopicLife, time: int) -> TopicEntry:
    return entry_of(history, life.topic if life.rank else life.peak, time, life.rank)


def _label_changes(history: History, points: list[TopicPoint]) -> list[LabelChange]:
    """Return the first headline, the last, and the hottest of each stretch of those between."""
    firsts: dict[str, TopicPoint] = {}
    heat = Counter[str]()
    for point in sorted(points, key=lambda point: point.at):
        firsts.setdefault(point.label, point)
        heat[point.label] += round(100 * point.heat)
    labels = list(firsts)
    if len(labels) > _MOST_LABELS:
        between, count = labels[1:-1], _MOST_LABELS - 2
        edges = [len(between) * number // count for number in range(count + 1)]
        hottest = (
            max(between[edges[n] : edges[n + 1]], key=heat.__getitem__) for n in range(count)
        )
        labels = [labels[0], *hottest, labels[-1]]
    return [LabelChange(firsts[label], link_of(history, label)) for label in labels]
