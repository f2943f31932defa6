"""What is stored of one destination: its place among the alerts, and its last briefing."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from hotvent.delivery.routing import Entry

Carry = Callable[[Sequence[Entry]], Awaitable[int]]
Attempt = Callable[[], Awaitable[bool]]


class Queue(Protocol):
    """Only one process at a time is let through to `carry` or `attempt`."""

    async def offer(self, carry: Carry) -> None:
        """Pass the entries that wait, if any, and move past as many as `carry` returns."""

    async def briefed(self) -> int | None:
        """Return the time of the last briefing, or 0; None if this process cannot serve now."""

    async def brief(self, due: int, attempt: Attempt) -> None:
        """Make an attempt, unless that briefing is done with, and store its time if it now is."""
