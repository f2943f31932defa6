"""Carries one destination's alerts to it: in order, throttled, and until they are accepted."""

import random
import time
from collections.abc import Callable, Sequence
from datetime import datetime

import structlog

from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.streams.webhooks.replies import Failure
from hotvent.streams.webhooks.routing import Entry, Route
from hotvent.streams.webhooks.webhook import Webhook

_LONGEST_BACKOFF = 60


class Courier:
    """Is handed the entries that wait whenever it `is_ready`, and makes one attempt at most."""

    def __init__(
        self, destination: Destination, settings: Settings, clock: Callable[[], float] = time.time
    ) -> None:
        self._webhook, self._route = Webhook(destination, settings), Route(destination, settings)
        self._wait, self._clock = settings.alerts.wait, clock
        self._log = structlog.get_logger().bind(destination=destination.name)
        self._resume_at, self._backoff = 0.0, 1.0
        self._singly_until = -1

    def is_ready(self) -> bool:
        now = self._clock()
        local = datetime.fromtimestamp(now, self._webhook.zone)
        return now >= self._resume_at and not self._route.is_quiet(local)

    async def carry(self, entries: Sequence[Entry]) -> int:
        """Return how many of the first entries are done with."""
        taken = [entry for entry in entries if self._route.takes(entry)]
        if not taken:
            return len(entries)
        if self._clock() - taken[0].raised > self._wait:
            self._log.error("alert dropped", alert=taken[0].alert.id, cause="alerts.wait is over")
            done = 1
        else:
            done = await self._attempt(taken)
        return entries.index(taken[done]) if done < len(taken) else len(entries)

    async def _attempt(self, entries: list[Entry]) -> int:
        if entries[0].position <= self._singly_until:
            entries = entries[:1]
        alerts = self._webhook.next_message([entry.alert for entry in entries])
        failure = await self._webhook.post(alerts)
        self._resume_at = self._clock() + self._pause_after(failure)
        if not failure:
            self._log.info("alerts sent", alerts=[alert.id for alert in alerts])
            return len(alerts)
        if failure.final and len(alerts) == 1:
            self._log.error("alert dropped", alert=alerts[0].id, cause=failure.cause)
            return 1
        if failure.final:  # one headline must not take the rest of its digest down with it
            self._singly_until = entries[len(alerts) - 1].position
        self._log.warning("alerts are waiting", cause=failure.cause)
        return 0

    def _pause_after(self, failure: Failure | None) -> float:
        if not failure or failure.final:
            self._backoff = 1
            return self._webhook.spacing
        self._backoff = min(2 * self._backoff, _LONGEST_BACKOFF)
        return max(self._webhook.spacing, failure.pause, self._backoff * random.uniform(0.5, 1))
