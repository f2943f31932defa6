"""The hot list at a time, against that of 24 hours before."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from hotvent.analysis.alerts.words import WordMatcher
from hotvent.analysis.snapshots import Assignment, Topic
from hotvent.config.alerts import Watchlist
from hotvent.config.values import DAY
from hotvent.history.articles import articles_of, newest_keys, times_of_matches
from hotvent.history.reader import History
from hotvent.history.topics import last_published
from hotvent.history.words import any_of
from hotvent.reports.entries import Change, TopicEntry, entry_of, successor_of

_HEADLINES = 5


class WordCount(Struct, frozen=True):
    """Articles whose headline or lead holds a word: in the last 24 hours, and the 24 before."""

    word: str
    count: int
    count_before: int | None
    """Null if the archive does not reach back that far."""


class WatchlistCounts(Struct, frozen=True):
    name: str
    words: list[WordCount]
    latest: list[Assignment]


class Briefing(Struct, frozen=True, kw_only=True):
    at: datetime
    compared_with: datetime | None
    """The list of 24 hours before. Null in a history that is younger."""
    articles: int
    """All articles of the last 24 hours."""
    entries: list[TopicEntry]
    left: list[TopicEntry]
    """Those that were listed in the last 24 hours and are no longer, hottest first."""
    watchlists: list[WatchlistCounts]
    """Empty unless the archive holds the last 24 hours."""


class _Peak(Struct):
    id: str
    time: int
    rank: int
    heat: float


def read_briefing(
    history: History, time: int, watchlists: Sequence[Watchlist], mute: Sequence[str] = ()
) -> Briefing:
    """`time` is that of a tick. Whatever has a word of `mute` in its headline is left out."""
    now, before, muted = history.terms(time), history.in_force(time - DAY), WordMatcher(mute)
    counts = Counter[str]()
    for topic in history.topics(before) if before else []:
        counts[successor_of(history, topic.id, time)] += topic.article_count

    def shown(entries: list[TopicEntry]) -> list[TopicEntry]:
        return [one for one in entries if not muted.found_in([one.topic.label, *one.topic.terms])]

    entries = [
        replace(
            entry_of(history, topic, time, rank),
            change=_change(topic, counts, before) if before else None,
            count_before=counts.get(topic.id),
        )
        for rank, topic in enumerate(history.topics(time), 1)
    ]
    watched = watchlists if history.archived_since() <= time - DAY else []
    return Briefing(
        at=now.at,
        compared_with=history.at(before) if before else None,
        articles=now.articles,
        entries=shown(entries),
        left=shown(_left(history, before, time, {entry.topic.id for entry in entries})),
        watchlists=[_watchlist(history, time, watchlist, muted) for watchlist in watched],
    )


def _change(topic: Topic, counts: Counter[str], before: int) -> Change:
    if topic.id not in counts:
        return "new" if topic.entered_at.timestamp() > before else "back"
    return "grew" if topic.article_count > counts[topic.id] else "listed"


def _left(history: History, before: int, time: int, listed: set[str]) -> list[TopicEntry]:
    peaks = history.rows(
        _Peak,
        "SELECT id, time, rank, max(heat) FROM topic_points WHERE time BETWEEN ? AND ? "
        "GROUP BY id ORDER BY 4 DESC, id",
        before,
        time,
    )
    return [
        replace(entry_of(history, history.topic(peak.time, peak.rank), time, None), change="left")
        for peak in peaks
        if peak.id not in listed and successor_of(history, peak.id, time) == peak.id
        if not _is_blocked(history, peak.id, time)
    ]


def _is_blocked(history: History, topic_id: str, time: int) -> bool:
    last = last_published(history, topic_id, time)
    return bool(last and last.blocked)


def _watchlist(
    history: History, time: int, watchlist: Watchlist, muted: WordMatcher
) -> WatchlistCounts:
    start, words = time - DAY, []
    is_covered = max(history.archived_since(), history.after(0)) <= start - DAY
    for word in watchlist.words:
        times = times_of_matches(history, any_of([word]), time, since=start - DAY)
        count = int((times >= start).sum())
        words.append(WordCount(word, count, len(times) - count if is_covered else None))
    keys = newest_keys(history, any_of(watchlist.words), time, 0, 10 * _HEADLINES)
    latest = {
        article.title: article
        for article in articles_of(history, keys, time)
        if article.published_at.timestamp() >= start and not muted.found_in([article.title])
    }
    return WatchlistCounts(watchlist.name, words, list(latest.values())[:_HEADLINES])
