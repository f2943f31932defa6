"""Whether the feed can be trusted right now."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from msgspec import Struct

from hotvent.analysis.snapshots import Evidence

Mode = Literal["loading", "live", "archive"]


class Status(Struct, frozen=True, kw_only=True):
    """The state of the feed."""

    mode: Mode
    """`loading` while history is played; `archive` if no more ticks are expected."""
    first_at: datetime | None
    last_at: datetime | None
    stale: bool
    """A live feed whose next tick is overdue."""
    warming_up: bool
    """There is too little history yet to tell a burst from routine."""
    window_hours: int
    """The length of one AD window."""
    problems: list[str]
    """Feeds that fail, or a broker that cannot be reached."""
    fiction: bool
    """The news is the bundled sample."""


@dataclass
class Origin:
    """What the maker of the ticks tells the server about itself."""

    mode: Mode = "loading"
    problems: list[str] = field(default_factory=list)
    fiction: bool = False
    connected: bool = True
    heartbeat: float = field(default_factory=time.monotonic)
    evidence: Callable[[str], Awaitable[Evidence | None]] | None = None
    """Tells how any word stands now. Without it only terms that have been hot are known."""
