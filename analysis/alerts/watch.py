"""When a watched name is worth an alert: when it bursts against its own history, at any rank."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from hotvent.analysis.alerts.rules import HISTORY_HOURS, LINKS, alert_id, has_escalated
from hotvent.analysis.alerts.words import Words
from hotvent.analysis.records import Row, TermRow
from hotvent.analysis.snapshots import Alert, Evidence, HotTerms
from hotvent.analysis.terms.evidence import Witness
from hotvent.analysis.text.characters import fold
from hotvent.config.settings import Settings
from hotvent.config.values import DAY

FEWEST_ARTICLES = 3
RISE = 2.5
"""In standard deviations of the name's history."""
TIMES_EXPECTED = 2


class Burst(Struct):
    """A name's burst that has been alerted. It is over after a day without a sign of it."""

    at: int
    size: int
    seen_at: int


class WatchAlerts:
    """Judges the watched names that a tick's new articles hold."""

    def __init__(self, settings: Settings, bursts: dict[str, Burst], muted: Words) -> None:
        self._bursts, self._muted = bursts, muted
        # By folded name, so that two spellings are one name.
        self._spellings: dict[str, str] = {}
        self._lists: dict[str, dict[str, None]] = {}
        for watchlist in settings.alerts.watchlists:
            for word in map(str.strip, watchlist.words):
                self._spellings.setdefault(fold(word), word)
                self._lists.setdefault(fold(word), {})[watchlist.name] = None

    def observe(self, terms: HotTerms, witness: Witness, arrived: Sequence[Row]) -> Iterator[Alert]:
        now = int(terms.at.timestamp())
        for name in [name for name, burst in self._bursts.items() if now - burst.seen_at > DAY]:
            del self._bursts[name]
        if not self._lists or terms.history_hours < HISTORY_HOURS:
            return
        tokens = b"".join(row.tokens for row in arrived if isinstance(row, TermRow))
        for name, spelling in self._spellings.items() if tokens else ():
            if witness.tokenizer.phrase(spelling) not in tokens or witness.rise(spelling) < RISE:
                continue
            standing = witness.evidence(spelling)
            if _is_bursting(standing) and self._is_news(now, name, standing.term.articles):
                alert = self._alert(terms, name, standing)
                if not self._muted.said_by(alert):
                    yield alert

    def _is_news(self, now: int, name: str, size: int) -> bool:
        burst = self._bursts.get(name)
        if burst and not has_escalated(now - burst.at, burst.size, size):
            burst.seen_at = now
            return False
        self._bursts[name] = Burst(now, size, now)
        return True

    def _alert(self, terms: HotTerms, name: str, standing: Evidence) -> Alert:
        examples = sorted(standing.examples, key=lambda each: name not in fold(each.text))
        return Alert(
            id=alert_id("watch", name, terms.at),
            at=terms.at,
            topic_id=standing.term.topic_id,
            kind="watch",
            label=examples[0].text,
            terms=[self._spellings[name]],
            article_count=standing.term.articles,
            links=examples[:LINKS],
            watchlists=list(self._lists[name]),
        )


def _is_bursting(standing: Evidence) -> bool:
    return (
        len(standing.examples) >= FEWEST_ARTICLES
        and standing.burst >= RISE
        and standing.term.articles >= TIMES_EXPECTED * standing.term.expected
    )
