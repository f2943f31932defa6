"""One topic's history, as it was known at a given time."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from hotvent.analysis.snapshots import Timeline, Topic
from hotvent.config.values import HOUR
from hotvent.history.alerts import find_alerts
from hotvent.history.answers import (
    Articles,
    Outline,
    Relative,
    Spell,
    Spread,
    TopicBrief,
    TopicLife,
    TopicPoint,
)
from hotvent.history.articles import timeline_of
from hotvent.history.members import Members
from hotvent.history.reader import LATEST, History

_POINTS = "FROM topic_points JOIN ticks USING (time) WHERE id = :id AND time <= :time"


class _Merge(Struct):
    id: str
    at: datetime


class TopicView:
    """A topic as it was known at a time. `topic` is its state as it was last published."""

    def __init__(self, history: History, topic: Topic, time: int) -> None:
        self._history, self.topic, self._time = history, topic, time
        self._members = Members(history, topic.id, time)

    def life(self) -> TopicLife:
        history, topic, time = self._history, self.topic, self._time
        at, points, outline = history.at(time), self._points(), self.outline()
        successor = self._relatives("successor, at FROM merges WHERE id = ?1 AND time <= ?2")
        parent = _Merge(topic.split_from or "", topic.entered_at)
        return TopicLife(
            at=at,
            topic=topic,
            rank=points[-1].rank if points and points[-1].at == at else None,
            peak=self.peak(),
            outline=outline,
            timeline=self._timeline(outline, at),
            points=points,
            alerts=find_alerts(history, time, limit=1000, topic_id=topic.id)[::-1],
            merged_into=next(iter(successor), None),
            merged_from=self._relatives(
                "id, at FROM merges WHERE successor = ?1 AND time <= ?2 ORDER BY time"
            ),
            split_from=next(iter(self._named([parent])), None),
        )

    def outline(self) -> Outline:
        history, topic = self._history, self.topic
        first, articles = topic.first_reported_at, topic.total_articles
        if archived := self._is_archived():
            times = self._members.times()
            articles, zone = len(times), topic.entered_at.tzinfo
            first = datetime.fromtimestamp(int(times.min()), zone) if articles else None
        elif articles is None:
            articles = max(topic.article_count, sum(topic.timeline.counts))
        # For an interval that ends after the time, the best rank comes from the stored lists.
        spells = history.rows(
            Spell,
            "SELECT entered_at, iif(until <= :time, left_at, NULL), "
            "  iif(ifnull(until, (SELECT max(time) FROM ticks)) <= :time, best_rank, ("
            "    SELECT min(rank) FROM topic_points"
            "    WHERE id = :id AND time BETWEEN since AND :time)) "
            "FROM spells WHERE id = :id AND since <= :time ORDER BY since",
            id=topic.id,
            time=self._time,
        )
        return Outline(
            id=topic.id,
            spells=spells,
            first_reported_at=first,
            articles=articles,
            archived=archived,
        )

    def peak(self) -> Topic:
        brief = _hottest(self._history, self.topic.id, self._time)
        if not (brief and brief.rank):
            return self.topic
        return self._history.topic(int(brief.at.timestamp()), brief.rank)

    def articles(
        self,
        offset: int = 0,
        limit: int = 50,
        source: str | None = None,
        author: str | None = None,
        aspect: str | None = None,
    ) -> Articles:
        """`aspect` is the label of one that the topic has, or had at its hottest."""
        ids = None
        if aspect is not None:
            aspects = [*self.topic.aspects, *self.peak().aspects]
            ids = next((one.article_ids for one in aspects if one.label == aspect), [])
        return self._members.page(offset, limit, source, author, ids)

    def spread(self) -> Spread:
        return self._members.spread(self._is_archived())

    def _is_archived(self) -> bool:
        start = self.topic.first_reported_at or self.topic.timeline.start
        return start.timestamp() >= self._history.archived_since()

    def _timeline(self, outline: Outline, at: datetime) -> Timeline:
        """Count by the hour up to the last article, or up to `at` while the topic is listed."""
        if not (outline.archived and outline.articles):
            return self.topic.timeline
        times, is_listed = self._members.times(), outline.spells and not outline.spells[-1].left_at
        end = (
            at if is_listed else datetime.fromtimestamp(int(times.max()) // HOUR * HOUR, at.tzinfo)
        )
        return timeline_of(times, int(times.min()), end)

    def _points(self) -> list[TopicPoint]:
        points = self._history.rows(
            TopicPoint,
            "SELECT at, rank, label, topic_points.heat, article_count, stage "
            f"{_POINTS} ORDER BY time",
            id=self.topic.id,
            time=self._time,
        )
        firsts = {point.label: point for point in reversed(points)}
        labels = {label: _label_at(self._history, point) for label, point in firsts.items()}
        return [replace(point, label=labels[point.label]) for point in points]

    def _relatives(self, query: str) -> list[Relative]:
        return self._named(self._history.rows(_Merge, f"SELECT {query}", self.topic.id, self._time))

    def _named(self, merges: list[_Merge]) -> list[Relative]:
        briefs = briefs_of(self._history, [merge.id for merge in merges], self._time)
        labels = {brief.id: brief.label for brief in briefs}
        return [Relative(one.id, labels[one.id], one.at) for one in merges if one.id in labels]


def topic_view(history: History, topic_id: str, time: int = LATEST) -> TopicView | None:
    """Return None for a topic that is unknown, or had not been listed by the time."""
    entered = history.value("SELECT min(since) FROM spells WHERE id = ?", topic_id)
    if entered is not None and entered > time:
        return None
    if not (topic := last_published(history, topic_id, time)):
        # Its first ticks have been thinned out: use the earliest that remains.
        later = history.value(
            "SELECT min(time) FROM (SELECT time FROM topic_points WHERE id = ?1 "
            "UNION ALL SELECT time FROM endings WHERE id = ?1 "
            "UNION ALL SELECT time FROM topics WHERE id = ?1)",
            topic_id,
        )
        time = history.after(later - 1) if later else time
        topic = last_published(history, topic_id, time)
    return TopicView(history, topic, time) if topic else None


def outlines_at(history: History, time: int) -> list[Outline]:
    """Return the outline of each topic of the tick at a time."""
    return [TopicView(history, topic, time).outline() for topic in history.topics(time)]


def briefs_of(history: History, topic_ids: Iterable[str], time: int = LATEST) -> list[TopicBrief]:
    """Return the topics that had been listed by a time, each at its hottest until then."""
    briefs = (_hottest(history, one, time) or _unranked(history, one, time) for one in topic_ids)
    return [replace(brief, label=_label_at(history, brief)) for brief in briefs if brief]


def _hottest(history: History, topic_id: str, time: int) -> TopicBrief | None:
    query = (
        f"SELECT id, at, label, topic_points.heat, article_count, rank {_POINTS} "
        "ORDER BY topic_points.heat DESC, time LIMIT 1"
    )
    return next(iter(history.rows(TopicBrief, query, id=topic_id, time=time)), None)


def _unranked(history: History, topic_id: str, time: int) -> TopicBrief | None:
    if not (topic := last_published(history, topic_id, time)):
        return None
    return TopicBrief(
        topic.id, topic.entered_at, topic.label, topic.heat, topic.article_count, None
    )


def _label_at(history: History, place: TopicPoint | TopicBrief) -> str:
    if place.rank and history.redaction.covers(place.label):
        return history.topic(int(place.at.timestamp()), place.rank).label
    return place.label


def last_published(history: History, topic_id: str, time: int) -> Topic | None:
    # After a rewind, `topics` may hold a state from beyond the last tick.
    time = min(time, history.in_force())
    if latest := history.topics_from(
        "SELECT topic FROM topics WHERE id = ? AND time <= ?", topic_id, time
    ):
        return latest[0]
    listed, rank = history.database.execute(
        "SELECT max(time), rank FROM topic_points WHERE id = ? AND time <= ?", (topic_id, time)
    ).fetchone()
    ended = history.topics_from(
        "SELECT topic FROM endings WHERE id = ? AND time > ? AND time <= ? "
        "ORDER BY time DESC LIMIT 1",
        *(topic_id, listed or 0, time),
    )
    return ended[0] if ended else history.topic(listed, rank) if listed else None
