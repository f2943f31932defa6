"""Finds the activities of a worker that have stopped making progress."""

import time

LOOP, SEGMENTING, REBALANCE = "event loop", "segmenting agent", "rebalance"


class Watchdog:
    """Any thread may call it."""

    def __init__(self, timeout: int) -> None:
        self._timeout, self._beats = timeout, dict[str, float]()

    def beat(self, *activities: str) -> None:
        """Note progress in some activities. From now on they are expected to make more."""
        self._beats |= dict.fromkeys(activities, time.monotonic())

    def watch_only(self, *activities: str) -> None:
        self._beats = dict.fromkeys(activities, time.monotonic())

    def reset(self) -> None:
        """Note that the worker waits for the broker. The event loop must turn all the same."""
        self.beat(*(activity for activity in list(self._beats) if activity != LOOP))

    def stuck(self) -> list[str]:
        limit = time.monotonic() - self._timeout
        return [activity for activity, beat in list(self._beats.items()) if beat < limit]
