"""Which alerts a destination gets, and when."""

from datetime import datetime
from typing import NamedTuple

from hotvent.analysis.alerts.words import WordMatcher
from hotvent.analysis.snapshots import Alert, channel_of
from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, MINUTE


class LoggedAlert(NamedTuple):
    """An alert in the log."""

    position: int
    raised: float
    """When it entered the log, by the wall clock."""
    alert: Alert


class AlertFilter:
    """One destination's filter and quiet hours."""

    def __init__(self, destination: Destination, settings: Settings) -> None:
        self._destination, self._muted = destination, WordMatcher(destination.mute)
        self._channels = settings.channels_for(destination)
        self._backfill_after = settings.alerts.backfill_after + settings.lateness

    def takes(self, entry: LoggedAlert) -> bool:
        """An alert is backfill if it was raised long after its tick. Waiting does not count."""
        alert, watchlists = entry.alert, set(self._destination.watchlists)
        return (
            entry.raised - alert.at.timestamp() <= self._backfill_after
            and channel_of(alert) in self._channels
            and alert.kind in self._destination.kinds
            and not (watchlists and watchlists.isdisjoint(alert.watchlists))
            and not self._muted.said_by(alert)
        )

    def is_quiet(self, local: datetime) -> bool:
        start, end = self._destination.quiet_minutes
        minute, day = 60 * local.hour + local.minute, DAY // MINUTE
        return (minute - start) % day < (end - start) % day
