"""What a worker knows of its own health. Several threads write it; `health` reports it."""

import time
from dataclasses import dataclass, field

from hotvent.agents.positions import Position

LOOP, SEGMENTING, WINDOW, REBALANCE = "event loop", "segmenting agent", "window agent", "rebalance"


@dataclass
class Vitals:
    """The state of a worker."""

    stall_timeout: int
    kafka_reachable: bool = False
    redis_reachable: bool = True
    stopping: bool = False
    restoring: bool = False
    positions: list[Position] = field(default_factory=list)
    _beats: dict[str, float] = field(default_factory=dict)

    def beat(self, *duties: str) -> None:
        """Note progress in some duties. From now on they are expected to make more."""
        self._beats |= dict.fromkeys(duties, time.monotonic())

    def rest(self, *duties: str) -> None:
        for duty in duties:
            self._beats.pop(duty, None)

    def excuse(self) -> None:
        """Note that the worker waits for good reason. The event loop must turn all the same."""
        self.beat(*(duty for duty in list(self._beats) if duty != LOOP))

    def stuck(self) -> list[str]:
        limit = time.monotonic() - self.stall_timeout
        return [duty for duty, beat in list(self._beats.items()) if beat < limit]

    def readiness(self) -> dict[str, bool]:
        return {
            "kafka": self.kafka_reachable,
            "redis": self.redis_reachable,
            "state": not self.restoring and LOOP in self._beats and REBALANCE not in self._beats,
        }
