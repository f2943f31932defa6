"""Sends one destination's alerts in order, throttled, with retries until they are accepted."""

import random
import time
from collections.abc import Callable, Sequence
from datetime import datetime

import structlog

from hotvent.config.alerts import Destination
from hotvent.config.settings import Settings
from hotvent.delivery.mail import Mailer
from hotvent.delivery.messages import Notification
from hotvent.delivery.replies import SendFailure
from hotvent.delivery.routing import AlertFilter, LoggedAlert
from hotvent.delivery.sender import Sender
from hotvent.delivery.webhook import Webhook
from hotvent.streams.http import backoff

_LONGEST_BACKOFF = 60


def sender_for(destination: Destination, settings: Settings) -> Sender:
    return (Mailer if destination.kind == "email" else Webhook)(destination, settings)


class Deliverer:
    """Call `deliver` with the waiting alerts when it `is_ready`. Each call sends at most once."""

    def __init__(
        self, destination: Destination, settings: Settings, clock: Callable[[], float] = time.time
    ) -> None:
        self.sender, self._filter = (
            sender_for(destination, settings),
            AlertFilter(destination, settings),
        )
        self._wait, self._clock = settings.alerts.wait, clock
        self._log = structlog.get_logger().bind(destination=destination.name)
        self._resume_at, self._failures = 0.0, 0
        self._unbatched_until = -1

    def is_free(self) -> bool:
        """Tell whether the pause after the last attempt is over."""
        return self._clock() >= self._resume_at

    def is_ready(self) -> bool:
        local = datetime.fromtimestamp(self._clock(), self.sender.zone)
        return self.is_free() and not self._filter.is_quiet(local)

    async def deliver_briefing(self, message: Notification) -> bool:
        """Return whether it was sent or dropped."""
        failure = await self.sender.send(message)
        self._resume_at = self._clock() + self._pause_after(failure)
        log = self._log.bind(briefing=message.at.isoformat())
        if not failure:
            log.info("briefing sent")
        elif failure.final:
            log.error("briefing dropped", cause=failure.cause)
        else:
            log.warning("the briefing is waiting", cause=failure.cause)
        return not failure or failure.final

    async def deliver(self, entries: Sequence[LoggedAlert]) -> int:
        """Return how many of the first entries were sent, skipped or dropped."""
        taken = [entry for entry in entries if self._filter.takes(entry)]
        if not taken:
            return len(entries)
        if self._clock() - taken[0].raised > self._wait:
            self._log.error("alert dropped", alert=taken[0].alert.id, cause="alerts.wait is over")
            done = 1
        else:
            done = await self._attempt(taken)
        return entries.index(taken[done]) if done < len(taken) else len(entries)

    async def _attempt(self, entries: list[LoggedAlert]) -> int:
        if entries[0].position <= self._unbatched_until:
            entries = entries[:1]
        alerts = self.sender.next_message([entry.alert for entry in entries])
        failure = await self.sender.post(alerts)
        self._resume_at = self._clock() + self._pause_after(failure)
        if not failure:
            self._log.info("alerts sent", alerts=[alert.id for alert in alerts])
            return len(alerts)
        if failure.final and len(alerts) == 1:
            self._log.error("alert dropped", alert=alerts[0].id, cause=failure.cause)
            return 1
        if failure.final:  # retry one by one, so that only the refused alert is dropped
            self._unbatched_until = entries[len(alerts) - 1].position
        self._log.warning("alerts are waiting", cause=failure.cause)
        return 0

    def _pause_after(self, failure: SendFailure | None) -> float:
        if not failure or failure.final:
            self._failures = 0
            return self.sender.spacing
        self._failures += 1
        pause = backoff(1, self._failures, _LONGEST_BACKOFF)
        return max(self.sender.spacing, failure.pause, pause * random.uniform(0.5, 1))
