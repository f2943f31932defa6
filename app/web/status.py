"""Whether the feed can be trusted right now."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from hotvent.analysis.snapshots import Evidence
from hotvent.config.channels import WHOLE_STREAM

Mode = Literal["loading", "live", "archive"]


class Failure(Struct, frozen=True, kw_only=True):
    """A feed that fails, wholly or in part, or a broker that cannot be reached."""

    name: str
    """The feed's title, or else its address."""
    address: str = ""
    kind: Literal["unreachable", "timeout", "http", "unreadable", "items"]
    """`items` means that the feed is read, but some of its items cannot be used."""
    cause: str
    since: datetime
    next_try: datetime | None
    """Null if it will not be tried again."""

    def __str__(self) -> str:
        return f"{self.address}: {self.cause}" if self.address else self.cause


class Status(Struct, frozen=True, kw_only=True):
    """The state of the feed."""

    mode: Mode
    """`loading` while history is played or indexed; `archive` if no more ticks are expected."""
    first_at: datetime | None
    last_at: datetime | None
    stale: bool
    """A live feed whose next tick is overdue, or that is stalled."""
    stalled_since: datetime | None
    """When the thread that makes ticks last moved, if that is over a minute ago."""
    no_input: bool
    """Every source fails, so the ticks that still come have no news."""
    warming_up: bool
    """There is too little history yet to tell a burst from routine."""
    alerts_held_back: bool
    """There is too little history for any alert but the clearest."""
    window_hours: int
    """The length of one window, `windows.active`."""
    failures: list[Failure]
    problems: list[str]
    """The failures, each as one line."""
    unindexed: int
    """Changes to the archive that searches do not know yet."""
    fiction: bool
    """The news is the bundled sample."""
    channel: str = WHOLE_STREAM
    """The channel that this is the state of."""
    channels: list[str] = msgspec.field(default_factory=lambda: [WHOLE_STREAM])
    """Every channel that is served, the default first. `all` is the whole stream."""


@dataclass
class RuntimeState:
    """What the thread that makes or fetches the ticks reports to the server."""

    mode: Mode = "loading"
    failures: list[Failure] = field(default_factory=list)
    no_input: bool = False
    fiction: bool = False
    connected: bool = True
    heartbeat: float = field(default_factory=time.monotonic)
    evidence: Callable[[str, str], Awaitable[Evidence | None]] | None = None
    """Looks up a channel's word now. Without it the archive's headlines and leads are counted."""
