"""When a watched name is worth an alert: when it bursts against its own history, at any rank."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from msgspec import Struct

from hotvent.analysis.alerts.rules import HISTORY_HOURS, LINKS, alert_id, has_escalated
from hotvent.analysis.alerts.words import WordMatcher
from hotvent.analysis.records import Row, TermRow
from hotvent.analysis.snapshots import Alert, Evidence, HotTerms
from hotvent.analysis.summaries.labels import label_of
from hotvent.analysis.summaries.story import quote
from hotvent.analysis.terms.statistics import TermStatistics
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.tokenizer import holds
from hotvent.config.settings import Settings
from hotvent.config.values import DAY

FEWEST_ARTICLES = 3
Z_SCORE = 2.5
"""In standard deviations of the name's history."""
TIMES_EXPECTED = 2
POPULAR, POPULAR_WEIGHT = 10, 8
"""An article that drew ten times the day's typical attention counts as eight articles, for the
names in its headline. No count can make it more."""


class AlertedName(Struct):
    """A name's burst that has been alerted. It is forgotten a day after it last burst."""

    at: int
    size: int
    seen_at: int


class WatchAlerts:
    """Judges the watched names that a tick's new or newly counted articles hold."""

    def __init__(
        self, settings: Settings, bursts: dict[str, AlertedName], muted: WordMatcher
    ) -> None:
        self._bursts, self._muted, self._zone = bursts, muted, settings.zone
        # By folded name, so that two spellings are one name.
        self._spellings: dict[str, str] = {}
        self._lists: dict[str, dict[str, None]] = {}
        tables = settings.corrections.words
        names = {fold(a.strip()): table.name.strip() for table in tables for a in table.aliases}
        for watchlist in settings.alerts.watchlists:
            for word in map(str.strip, watchlist.words):
                word = names.get(fold(word), word)
                self._spellings.setdefault(fold(word), word)
                self._lists.setdefault(fold(word), {})[watchlist.name] = None

    def observe(
        self, terms: HotTerms, statistics: TermStatistics, arrived: Sequence[Row]
    ) -> Iterator[Alert]:
        now = int(terms.at.timestamp())
        for name in [name for name, burst in self._bursts.items() if now - burst.seen_at > DAY]:
            del self._bursts[name]
        if not self._lists or terms.history_hours < HISTORY_HOURS:
            return
        popular = statistics.popular((row.id for row in arrived), POPULAR)
        news = b"".join((row.meant or row).tokens for row in arrived if isinstance(row, TermRow))
        talked_of = b"".join(_headline_tokens(row) for row in popular)
        for name, spelling in self._spellings.items() if news or talked_of else ():
            phrase = statistics.tokenizer.phrase(spelling)
            if not (
                phrase in talked_of
                or (phrase in news and statistics.burst(spelling).z_score >= Z_SCORE)
            ):
                continue
            standing = statistics.evidence(spelling)
            popular = statistics.popular((row.id for row in statistics.articles(spelling)), POPULAR)
            own = {row.id: POPULAR_WEIGHT for row in popular if phrase in _headline_tokens(row)}
            bursts = _is_bursting(standing, len(own), statistics.burst(spelling).deviation)
            if bursts and self._is_news(now, name, standing.term.articles):
                alert = self._alert(terms, name, statistics, own)
                if not self._muted.said_by(alert):
                    yield alert

    def _is_news(self, now: int, name: str, size: int) -> bool:
        burst = self._bursts.get(name)
        if burst and not has_escalated(now - burst.at, burst.size, size):
            burst.seen_at = now
            return False
        self._bursts[name] = AlertedName(now, size, now)
        return True

    def _alert(
        self, terms: HotTerms, name: str, statistics: TermStatistics, weights: Mapping[str, float]
    ) -> Alert:
        spelling = self._spellings[name]
        rows = statistics.articles(spelling)
        topic = statistics.topic_about(spelling, rows, weights)
        # The newest come first among equals.
        shown = (list(compress(rows, statistics.established(rows))) or rows)[::-1]
        shown.sort(key=lambda row: (not holds(row.headline, name), -weights.get(row.id, 1)))
        links = [quote(row, _line(row, name), self._zone) for row in shown[:LINKS]]
        return Alert(
            id=alert_id("watch", name, terms.at),
            at=terms.at,
            topic_id=topic.id if topic else None,
            kind="watch",
            label=topic.label if topic and holds(topic.label, name) else links[0].text,
            terms=[spelling],
            article_count=len(rows),
            links=links,
            watchlists=list(self._lists[name]),
        )


def _is_bursting(standing: Evidence, popular: int, deviation: float) -> bool:
    """Tell whether `size ≥ max(3, 2 × expected)` and the z-score is at least `Z_SCORE`.

    In `size`, each of the name's `popular` articles counts `POPULAR_WEIGHT` times.
    """
    extra = popular * (POPULAR_WEIGHT - 1)
    size, expected = standing.term.articles + extra, standing.term.expected
    z_score = max(standing.burst, (size - expected) / deviation if extra else 0)
    return size >= max(FEWEST_ARTICLES, TIMES_EXPECTED * expected) and z_score >= Z_SCORE


def _headline_tokens(row: TermRow) -> bytes:
    row = row.meant or row
    return row.tokens[: 8 * row.headline_tokens]


def _line(row: TermRow, name: str) -> str:
    label = label_of(row.headline)
    return label if holds(label, name) else row.headline
