"""What is remembered of a topic between ticks."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from math import ceil

from msgspec import Struct

from hotvent.analysis.events.story import Centroid
from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.hot_terms import Name
from hotvent.analysis.windows.entries import Entry
from hotvent.config.values import HOUR

_MOST_MERGED = 10


class Track(Struct):
    """The tracker's record of a topic. It is kept for TW after the topic was last listed."""

    id: str
    number: int
    """Its value in `Entry.topic`."""
    entered_at: int
    seen_at: int
    """The last tick that listed it."""
    left_at: int | None = None
    has_ended: bool = False
    story: int | None = None
    """The label of its story, while it has articles in the day."""
    anchors: list[str] = []
    """The proper words of its first name. A story that lacks them cannot keep this id."""
    centroid: Centroid = {}

    expired: int = 0
    """How many of its articles have expired from the day."""
    expired_by_hour: dict[int, int] = {}
    first_expired_at: int | None = None
    hourly: dict[int, int] = {}
    """The most articles that it has had from each hour."""

    turnover: int = 0
    """How many articles have joined it, or moved away, since it was last described in full."""
    has_lost: bool = False
    """Whether an article has left or expired since its `topic` was last built."""
    is_outdated: bool = False
    """Whether it must be described anew, for a withdrawal or a correction."""
    names: list[Name] = []
    quoted: dict[int, str] = {}
    """The ids of the articles whose words it shows, by serial."""
    aspects: list[list[int]] = []
    """The serials in each aspect, sorted."""
    merged_from: list[str] = []
    split_from: str | None = None
    topic: Topic | None = None
    """As last listed. It is dropped once the topic has ended and has no articles."""

    @property
    def is_listed(self) -> bool:
        return self.left_at is None

    def count_expired(self, time: int) -> None:
        self.expired += 1
        self.expired_by_hour[time // HOUR] = self.expired_by_hour.get(time // HOUR, 0) + 1
        self.first_expired_at = min(time, self.first_expired_at or time)

    def lose(self, serial: int) -> None:
        self.has_lost = True
        for serials in self.aspects:
            if (place := bisect_left(serials, serial)) < len(serials) and serials[place] == serial:
                del serials[place]

    def count_hours(self, present: Mapping[int, int]) -> None:
        """Raise `hourly` to each hour's expired articles plus those `present` in the day."""
        for hour in present.keys() | self.expired_by_hour.keys():
            count = present.get(hour, 0) + self.expired_by_hour.get(hour, 0)
            self.hourly[hour] = max(count, self.hourly.get(hour, 0))

    def forget_hours(self, oldest: int) -> None:
        if not self.hourly or min(self.hourly) < oldest:
            self.hourly = {hour: n for hour, n in self.hourly.items() if hour >= oldest}
            self.expired_by_hour = {h: n for h, n in self.expired_by_hour.items() if h >= oldest}

    def absorb(self, other: "Track") -> None:
        self.expired += other.expired
        self.expired_by_hour = dict(Counter(self.expired_by_hour) + Counter(other.expired_by_hour))
        firsts = filter(None, (self.first_expired_at, other.first_expired_at))
        self.first_expired_at = min(firsts, default=None)
        self.merged_from = [*self.merged_from, other.id][-_MOST_MERGED:]

    def holds_anchors(self, entries: Sequence[Entry], share: float) -> bool:
        """Tell whether at least a share of the articles hold one of its anchors, if it has any."""
        holding = (e for e in entries if any(map(e.row.folded.__contains__, self.anchors)))
        needed = ceil(share * len(entries))
        return not self.anchors or len(list(islice(holding, needed))) == needed
