"""A topic with the facts that a report shows beside it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from hotvent.analysis.snapshots import Timeline, Topic
from hotvent.config.errors import HotventError
from hotvent.history.articles import articles_with_label
from hotvent.history.reader import History
from hotvent.history.topics import TopicView

MOST_ARTICLES = 50_000
"""In one report. A sheet of a workbook holds at most 65,530 links."""

Change = Literal["new", "back", "grew", "listed", "left"]


class NoReport(HotventError):
    """The history has nothing of what was asked for."""


class TopicEntry(Struct, frozen=True, kw_only=True):
    topic: Topic
    """As it is listed, or else as it was at its hottest."""
    url: str
    """The link of its headline, if that is known."""
    rank: int | None
    left_at: datetime | None
    """When it left the hot list, if it is not on it."""
    first_reported_at: datetime | None
    total: int
    """The articles of its whole life."""
    timeline: Timeline
    change: Change | None = None
    """Against the list of 24 hours before."""
    count_before: int | None = None
    """Its `article_count` on that list, with those of the topics that it has taken over since."""


def entry_of(history: History, topic: Topic, time: int, rank: int | None) -> TopicEntry:
    life = TopicView(history, topic, time).life()
    outline = life.outline
    quoted = (one.url for one in topic.summary if one.text == topic.label)
    return TopicEntry(
        topic=topic,
        url=link_of(history, topic.label) or next(quoted, ""),
        rank=rank,
        left_at=outline.spells[-1].left_at if outline.spells and not rank else None,
        first_reported_at=outline.first_reported_at,
        total=outline.articles,
        timeline=life.timeline,
    )


def link_of(history: History, headline: str) -> str:
    return next((article.url for article in articles_with_label(history, headline)), "")


def successor_of(history: History, topic_id: str, time: int) -> str:
    """Return the topic that had taken one over by a time, or else that one."""
    query, seen = "SELECT successor FROM merges WHERE id = ? AND time <= ?", {topic_id}
    while (successor := history.value(query, topic_id, time)) and successor not in seen:
        seen.add(topic_id := successor)
    return topic_id
