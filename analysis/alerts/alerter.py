"""Turns ticks into alerts."""

from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from hotvent.analysis.alerts.stories import StoryAlerts, StoryState
from hotvent.analysis.alerts.watch import AlertedName, WatchAlerts
from hotvent.analysis.alerts.words import WordMatcher
from hotvent.analysis.records import Row
from hotvent.analysis.snapshots import Alert, HotTerms, HotTopics
from hotvent.analysis.terms.statistics import TermStatistics
from hotvent.config.settings import Settings


class AlertState(Struct):
    """What has been alerted already. The `Detector` stores it with the rest of its state."""

    stories: StoryState = field(default_factory=StoryState)
    names: dict[str, AlertedName] = {}


class Alerter:
    """Checks, at each tick, only the topics and names that the `arrived` rows are in."""

    def __init__(self, settings: Settings, state: AlertState) -> None:
        self.state = state
        self._watchlists = settings.alerts.watchlists
        watched = [word for watchlist in self._watchlists for word in watchlist.words]
        self._watched, muted = WordMatcher(watched), WordMatcher(settings.alerts.mute)
        self._stories = StoryAlerts(settings, state.stories, muted)
        self._names = WatchAlerts(settings, state.names, muted)

    def observe(
        self, terms: HotTerms, topics: HotTopics, statistics: TermStatistics, arrived: Sequence[Row]
    ) -> list[Alert]:
        stories = self._stories.observe(terms, topics, statistics, arrived)
        return [*map(self._tagged, stories), *self._names.observe(terms, statistics, arrived)]

    def _tagged(self, alert: Alert) -> Alert:
        """Name the watchlists whose words a story mentions, for routing."""
        said = set(self._watched.said_by(alert))
        names = [each.name for each in self._watchlists if said.intersection(each.words)]
        return replace(alert, watchlists=names)
