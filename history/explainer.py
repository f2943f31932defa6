"""Why a word is, or is not, on the hot list."""

from collections import Counter
from math import sqrt

from hotvent.analysis.snapshots import Evidence, HotTerms
from hotvent.config.values import DAY
from hotvent.history.answers import Reason, Verdict
from hotvent.history.articles import articles_of, newest_keys, times_of_matches
from hotvent.history.database import folded
from hotvent.history.index import is_indexed_before
from hotvent.history.reader import History
from hotvent.history.words import all_of

_USUAL_Z_SCORE = 2
"""Below this the reason is `usual`. It has no effect on the ranking."""
_DAYS_BEFORE, _SAMPLE = 11, 100


def reason_for(
    rank: int | None, articles: int, z_score: float | None, in_topic: bool, blocked: bool = False
) -> Reason:
    if rank:
        return "listed"
    if blocked:
        return "blocked"
    if not articles:
        return "absent"
    if z_score is not None and z_score < _USUAL_Z_SCORE:
        return "usual"
    return "named_otherwise" if in_topic else "no_story"


class TermExplainer:
    """Explains words as of the last tick up to a time."""

    def __init__(self, history: History, time: int) -> None:
        self._history, self._time = history, history.in_force(time)
        self.snapshot: HotTerms = history.terms(self._time)
        self._listed = {topic.id for topic in history.topics(self._time)}
        self._is_counted = history.archived_since() <= self._time - DAY and is_indexed_before(
            history.database, self._time
        )
        starts = (self._time - DAY * days for days in range(2, 2 + _DAYS_BEFORE))
        whole_days = [start for start in starts if start >= history.archived_since()]
        self._since = min(whole_days, default=self._time - DAY)
        query = "SELECT articles FROM ticks WHERE time > ? AND time <= ? ORDER BY time DESC"
        self._earlier = sum(history.value(query, start, start + DAY) or 0 for start in whole_days)

    def of(self, word: str, evidence: Evidence | None = None) -> Verdict:
        """Take the figures from the hot list, else the detector's `evidence`, else the archive."""
        listed = enumerate(self.snapshot.terms, 1)
        rank, term = next(
            ((rank, hot) for rank, hot in listed if folded(hot.term) == folded(word)),
            (None, evidence and evidence.term),
        )
        if not term:
            return self._from_archive(word)
        z_score, blocked = (evidence.burst, evidence.blocked) if evidence else (None, False)
        topic_id = term.topic_id if rank else self._topic_of(word, term.articles) or term.topic_id
        return Verdict(
            word=term.term,
            at=self.snapshot.at,
            rank=rank,
            reason=reason_for(rank, term.articles, z_score, bool(topic_id), blocked),
            articles=term.articles,
            expected=term.expected,
            estimated=term.estimated,
            topic_id=topic_id,
        )

    def _from_archive(self, word: str) -> Verdict:
        """Count the word in headlines and leads, and score it as a Poisson count.

        ``expected = today's articles * the word's share of the articles of earlier days``, and
        ``z_score = (articles - expected) / sqrt(expected + 1)``.
        """
        if not self._is_counted:
            return Verdict(word=word, at=self.snapshot.at, rank=None, reason="unknown")
        times = times_of_matches(self._history, all_of([word]), self._time, self._since)
        articles, expected, z_score = int((times >= self._time - DAY).sum()), None, None
        if self._earlier:
            expected = round(self.snapshot.articles * (len(times) - articles) / self._earlier, 1)
            z_score = (articles - expected) / sqrt(expected + 1)
        topic_id = self._topic_of(word, articles)
        return Verdict(
            word=word,
            at=self.snapshot.at,
            rank=None,
            reason=reason_for(None, articles, z_score, bool(topic_id)),
            articles=articles,
            expected=expected,
            estimated=True,
            from_archive=True,
            topic_id=topic_id,
        )

    def _topic_of(self, word: str, count: int) -> str | None:
        """Return the listed topic that has half of the word's newest `count` articles."""
        keys = newest_keys(self._history, all_of([word]), self._time, 0, min(count, _SAMPLE))
        topics = Counter(one.topic_id for one in articles_of(self._history, keys, self._time))
        leading = (one for one, size in topics.most_common() if 2 * size >= len(keys))
        return next((one for one in leading if one in self._listed), None)
