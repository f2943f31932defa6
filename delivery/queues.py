"""What is stored of one destination: its position in the alert log, and its last briefing."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from hotvent.delivery.routing import LoggedAlert

DeliverAlerts = Callable[[Sequence[LoggedAlert]], Awaitable[int]]
Attempt = Callable[[], Awaitable[bool]]


class Queue(Protocol):
    """Only one process at a time may call `deliver` or `attempt`."""

    async def offer(self, deliver: DeliverAlerts) -> None:
        """Pass the waiting alerts, if any, and move past as many as `deliver` returns."""

    async def last_briefing(self) -> int | None:
        """Return the time of the last briefing, or 0; None if this process cannot serve now."""

    async def send_briefing(self, due: int, attempt: Attempt) -> None:
        """Make an attempt, unless that briefing has been sent, and store its time on success."""
