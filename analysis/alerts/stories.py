"""When a story is worth an alert: once when it bursts, and again if it clearly escalates.

The thresholds are ranks, ratios and standard deviations, so they suit a stream of any size.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from hotvent.analysis.alerts.rules import HISTORY_HOURS, LINKS, alert_id, has_escalated
from hotvent.analysis.alerts.told import Told, forget, recall
from hotvent.analysis.alerts.words import Words
from hotvent.analysis.records import Row
from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics, Topic
from hotvent.analysis.terms.evidence import Witness
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR

FEWEST_ARTICLES = 4
RISE, TOP_RISE = 3.0, 2.0
"""In standard deviations of the history of one of the story's leading terms. Less is asked of a top
story, whose names may be in the news every day."""
LEADING_TERMS = 3
TOP_RANK, TOP_ARTICLES = 3, 8
OVER_YESTERDAY, OVER_LAST_ALERT = 2, 1.5


class StoryState(Struct):
    told: dict[str, Told] = {}
    """By topic id."""
    alerted_at: list[int] = []
    """The times of the last 24 hours' alerts."""


class StoryAlerts:
    """Judges the topics that have news at a tick, hottest first."""

    def __init__(self, settings: Settings, state: StoryState, muted: Words) -> None:
        self._limit, self._memory = settings.alerts.daily_limit, settings.windows.total
        self._state, self._muted = state, muted

    def observe(
        self, terms: HotTerms, topics: HotTopics, witness: Witness, arrived: Sequence[Row]
    ) -> Iterator[Alert]:
        now, state, news = int(topics.at.timestamp()), self._state, {row.id for row in arrived}
        state.alerted_at = [at for at in state.alerted_at if now - at < DAY]
        forget(state.told, now, self._memory)
        for rank, topic in enumerate(topics.topics, 1):
            if news.isdisjoint(topic.article_ids):
                continue
            told = recall(state.told, topic)
            if self._is_due(now, rank, topic, told) and _is_rising(rank, topic, terms, witness):
                alert = _alert("escalation" if told else "burst", topics, topic)
                told = state.told.setdefault(topic.id, Told())
                told.at, told.size, told.own_size = now, topic.article_count, topic.article_count
                told.muted = told.muted or bool(self._muted.said_by(alert))
                if not told.muted:
                    state.alerted_at.append(now)
                    yield alert
            if told:
                told.see(now, topic)

    def _is_due(self, now: int, rank: int, topic: Topic, told: Told | None) -> bool:
        # The day's last alerts are kept for the top of the list.
        lowest_rank = min(self._limit - len(self._state.alerted_at), (self._limit + 1) // 2)
        if rank > lowest_rank or topic.article_count < FEWEST_ARTICLES:
            return False
        if not told:
            return True
        return _is_top(rank, topic) and (_has_grown(now, topic, told) or _flares(now, topic, told))


def _is_top(rank: int, topic: Topic) -> bool:
    return rank <= TOP_RANK and topic.article_count >= TOP_ARTICLES


def _has_grown(now: int, topic: Topic, told: Told) -> bool:
    """Only articles since the last alert count, so that a merge is no escalation."""
    since = sum(topic.timeline.counts[::-1][: (now - told.at) // HOUR])
    return has_escalated(now - told.at, told.size, min(topic.article_count, told.size + since))


def _flares(now: int, topic: Topic, told: Told) -> bool:
    """Tell whether a story that has run for days has a new and bigger wave of articles."""
    yesterday = sum(topic.timeline.counts[-48:-24])
    least = max(OVER_YESTERDAY * yesterday, OVER_LAST_ALERT * told.own_size)
    return now - told.at >= DAY and topic.article_count >= least


def _is_rising(rank: int, topic: Topic, terms: HotTerms, witness: Witness) -> bool:
    least = TOP_RISE if _is_top(rank, topic) else RISE
    if terms.history_hours < HISTORY_HOURS:  # everyday words look new too
        least = 2 * RISE if rank <= TOP_RANK else math.inf
    return any(rise >= least for rise in witness.rises(topic)[:LEADING_TERMS])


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
