"""Decides which bursts are worth telling someone about."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from hotvent.analysis.records import Row
from hotvent.analysis.snapshots import Alert, Evidence, HotTerms, HotTopics
from hotvent.config.settings import Settings


class AlertState(Struct):
    """What has been alerted already. The `Detector` stores it with the rest of its state."""


class Alerter:
    """Watches the ticks go by."""

    def __init__(self, settings: Settings, state: AlertState) -> None:
        self._settings = settings
        self.state = state

    def observe(
        self,
        terms: HotTerms,
        topics: HotTopics,
        evidence: Callable[[str], Evidence],
        arrived: Sequence[Row] = (),
    ) -> list[Alert]:
        return []
