"""The alerts of the history, and the watchlists that they name."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hotvent.analysis.snapshots import Alert, Sentence
from hotvent.config.alerts import Watchlist
from hotvent.history.articles import articles_with_label
from hotvent.history.database import as_json
from hotvent.history.reader import LATEST, History


class _Watched(Struct):
    watchlist: str
    word: str | None


def filter_columns(alert: Alert) -> tuple[str, str, str]:
    """Return the `kind`, `watchlists` and `terms` that are stored beside an alert."""
    return alert.kind, as_json(alert.watchlists), as_json(alert.terms)


def find_alerts(
    history: History,
    time: int = LATEST,
    limit: int = 50,
    *,
    before: str | None = None,
    kind: str | None = None,
    watchlist: str | None = None,
    topic_id: str | None = None,
) -> list[Alert]:
    """Return the alerts up to a time that pass every filter that is given, newest first.

    `before` is the id of the last alert on the page before.
    """
    conditions = {
        "time <= ?": time,
        "(time, rowid) < (SELECT time, rowid FROM alerts WHERE id = ?)": before,
        "kind = ?": kind,
        "? IN (SELECT value FROM json_each(watchlists))": watchlist,
        "topic_id = ?": topic_id,
    }
    given = {test: value for test, value in conditions.items() if value is not None}
    alerts = history.alerts_from(
        f"SELECT alert FROM alerts WHERE {' AND '.join(given)} "
        "ORDER BY time DESC, rowid DESC LIMIT ?",
        *given.values(),
        limit,
    )
    return [_with_its_article(history, alert) for alert in alerts]


def alerted_watchlists(history: History) -> dict[str, list[str]]:
    """Return the words that have alerted, by watchlist. A replay stores no other trace of them."""
    pairs = history.rows(
        _Watched,
        "SELECT DISTINCT list.value, word.value FROM alerts JOIN json_each(watchlists) AS list "
        "LEFT JOIN json_each(terms) AS word ON kind = 'watch' WHERE watchlists != '[]'",
    )
    words = defaultdict[str, list[str]](list)
    for pair in pairs:
        words[pair.watchlist] += [pair.word] if pair.word else []
    return words


def known_watchlists(history: History, own: Sequence[Watchlist]) -> list[Watchlist]:
    """Return the watchlists of the settings, and those that only the alerts name."""
    names, alerted = {one.name for one in own}, alerted_watchlists(history).items()
    return [*own, *(Watchlist(name, tuple(words)) for name, words in alerted if name not in names)]


def _with_its_article(history: History, alert: Alert) -> Alert:
    """Put the article of an alert's headline before its links, unless it is among them."""
    text = alert.label.removesuffix("…")
    if not alert.topic_id or any(text in link.text for link in alert.links):
        return alert
    links = [
        Sentence(
            id=one.id,
            text=alert.label,
            source=one.source,
            published_at=one.published_at,
            url=one.url,
        )
        for one in articles_with_label(history, alert.label)
    ]
    return replace(alert, links=[*links, *alert.links])
