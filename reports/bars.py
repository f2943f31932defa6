"""A timeline as a number of bars that a reader can take in."""

from datetime import datetime, timedelta
from typing import NamedTuple

from hotvent.analysis.snapshots import Timeline
from hotvent.reports.document import facts
from hotvent.reports.wording import Wording


class Bars(NamedTuple):
    counts: list[int]
    labels: list[str]
    """When each bar starts."""
    unit: str

    def caption(self, say: Wording) -> str:
        most = max(self.counts)
        return facts(self.unit, say("highest", most, self.labels[self.counts.index(most)]))


def bars_of(timeline: Timeline, most: int, say: Wording) -> Bars:
    """Sum the hours into at most about `most` bars, which start at round times of day."""
    needed = -(-len(timeline.counts) // most)
    hours = next((size for size in (1, 2, 3, 6, 12) if size >= needed), -(-needed // 24) * 24)
    start: datetime = timeline.start.astimezone(say.zone)
    padding = start.hour % min(hours, 24)
    counts, start = [0] * padding + timeline.counts, start - timedelta(hours=padding)
    places, label = range(0, len(counts), hours), say.time if hours < 24 else say.day
    unit = {1: say("per_hour"), 24: say("per_day")}.get(hours)
    return Bars(
        [sum(counts[place : place + hours]) for place in places],
        [label(start + timedelta(hours=place)) for place in places],
        unit or (say("per_hours", hours) if hours < 24 else say("per_days", hours // 24)),
    )
