"""Shortens a message to a service's size."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from hotvent.analysis.snapshots import Alert
from hotvent.analysis.text.shortening import shortened


def fit(alerts: Sequence[Alert], fits: Callable[[Sequence[Alert]], bool]) -> Sequence[Alert]:
    """Return as many of the first alerts as fit in one message, or else the first one shortened.

    `fits` measures the finished request, so escapes and encoding are counted.
    """
    for count in range(len(alerts), 0, -1):
        if fits(alerts[:count]):
            return alerts[:count]
    for alert in _shorter(alerts[0]):
        if fits([alert]):
            break
    return [alert]


def _shorter(alert: Alert) -> Iterator[Alert]:
    """Yield ever shorter forms of an alert: links go first, and a link is never cut."""
    for count in reversed(range(len(alert.links))):
        yield replace(alert, links=alert.links[:count])
    for length in (400, 200, 100, 50, 25):
        yield replace(
            alert,
            label=shortened(alert.label, length),
            terms=[shortened(term, length) for term in alert.terms[: length // 25]],
            watchlists=alert.watchlists[: length // 25],
            links=[],
        )
