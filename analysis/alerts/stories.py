"""When a topic raises an alert: once when it bursts, and again if it clearly escalates.

The thresholds are ranks, ratios and standard deviations, so they suit a stream of any size.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct, field

from hotvent.analysis.alerts.rules import HISTORY_HOURS, LINKS, alert_id, has_escalated
from hotvent.analysis.alerts.suppression import Alerted, forget, recall
from hotvent.analysis.alerts.words import WordMatcher
from hotvent.analysis.records import Row
from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics, Topic
from hotvent.analysis.terms.statistics import TermStatistics
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR

FEWEST_ARTICLES = 4
Z_SCORE, TOP_Z_SCORE = 3.0, 2.0
"""In standard deviations of the history of one of the story's leading terms. Less is asked of a top
story, whose names may be in the news every day."""
LEADING_TERMS = 3
TOP_RANK, TOP_ARTICLES = 3, 8
OVER_YESTERDAY, OVER_LAST_ALERT = 2, 1.5


class StoryState(Struct):
    topics: dict[str, Alerted] = field(default_factory=dict, name="told")
    """By topic id."""
    alerted_at: list[int] = []
    """The times of the last 24 hours' alerts."""


class StoryAlerts:
    """Checks the topics that got an article or a count at a tick, hottest first."""

    def __init__(self, settings: Settings, state: StoryState, muted: WordMatcher) -> None:
        self._limit, self._memory = settings.alerts.daily_limit, settings.windows.total
        self._state, self._muted = state, muted

    def observe(
        self, terms: HotTerms, topics: HotTopics, statistics: TermStatistics, arrived: Sequence[Row]
    ) -> Iterator[Alert]:
        now, state, news = int(topics.at.timestamp()), self._state, {row.id for row in arrived}
        state.alerted_at = [at for at in state.alerted_at if now - at < DAY]
        if topics.at.minute == topics.at.second == 0:
            forget(state.topics, now, self._memory)
        for rank, topic in enumerate(topics.topics, 1):
            if news.isdisjoint(topic.article_ids):
                continue
            alerted = recall(state.topics, topic)
            if self._is_due(now, rank, topic, alerted) and _is_rising(
                rank, topic, terms, statistics
            ):
                alert = _alert("escalation" if alerted else "burst", topics, topic)
                alerted = state.topics.setdefault(topic.id, Alerted())
                alerted.at = now
                alerted.size = alerted.own_size = topic.article_count
                alerted.muted = alerted.muted or bool(self._muted.said_by(alert))
                if not alerted.muted:
                    state.alerted_at.append(now)
                    yield alert
            if alerted:
                alerted.see(now, topic)

    def _is_due(self, now: int, rank: int, topic: Topic, alerted: Alerted | None) -> bool:
        # The day's last alerts are kept for the top of the list.
        lowest_rank = min(self._limit - len(self._state.alerted_at), (self._limit + 1) // 2)
        if rank > lowest_rank or topic.article_count < FEWEST_ARTICLES:
            return False
        if not alerted:
            return True
        return _is_top(rank, topic) and (
            _has_grown(now, topic, alerted) or _has_new_wave(now, topic, alerted)
        )


def _is_top(rank: int, topic: Topic) -> bool:
    return rank <= TOP_RANK and topic.article_count >= TOP_ARTICLES


def _has_grown(now: int, topic: Topic, alerted: Alerted) -> bool:
    """Only articles since the last alert count, so that a merge is no escalation."""
    since = sum(topic.timeline.counts[::-1][: (now - alerted.at) // HOUR])
    return has_escalated(
        now - alerted.at, alerted.size, min(topic.article_count, alerted.size + since)
    )


def _has_new_wave(now: int, topic: Topic, alerted: Alerted) -> bool:
    """Tell whether a story that has run for days has a new and bigger wave of articles."""
    yesterday = sum(topic.timeline.counts[-48:-24])
    least = max(OVER_YESTERDAY * yesterday, OVER_LAST_ALERT * alerted.own_size)
    return now - alerted.at >= DAY and topic.article_count >= least


def _is_rising(rank: int, topic: Topic, terms: HotTerms, statistics: TermStatistics) -> bool:
    least = TOP_Z_SCORE if _is_top(rank, topic) else Z_SCORE
    if terms.history_hours < HISTORY_HOURS:  # everyday words look new too
        least = 2 * Z_SCORE if rank <= TOP_RANK else math.inf
    return any(z_score >= least for z_score in islice(statistics.z_scores(topic), LEADING_TERMS))


def _alert(kind: Literal["burst", "escalation"], topics: HotTopics, topic: Topic) -> Alert:
    return Alert(
        id=alert_id(kind, topic.id, topics.at),
        at=topics.at,
        topic_id=topic.id,
        kind=kind,
        label=topic.label,
        terms=topic.terms,
        article_count=topic.article_count,
        links=topic.summary[-LINKS:],
    )
