"""What is remembered of a topic between ticks."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Topic
from hotvent.analysis.terms.standing import Name
from hotvent.config.values import HOUR

Centroid = dict[int, float]
"""The weightiest terms by key, of length one."""
_MOST_MERGED = 10


class Track(Struct):
    """A story that has been listed. It is kept for TW after it last was."""

    id: str
    number: int
    """What stands for it in the column of the articles' topics."""
    entered_at: int
    seen_at: int
    """The last tick that listed it."""
    left_at: int | None = None
    has_ended: bool = False
    story: int | None = None
    """The label of its story, while it has articles in the day."""
    anchors: list[str] = []
    """The proper words of its first name. A story that no longer holds them is another story."""
    centroid: Centroid = {}

    expired: int = 0
    """Its articles that have left the day."""
    expired_by_hour: dict[int, int] = {}
    first_expired_at: int | None = None
    hourly: dict[int, int] = {}
    """The most articles that it has had from each hour."""

    serials: list[int] = []
    """Its articles when it was last listed."""
    turnover: int = 0
    """How many articles have come, or left together, since it was described."""
    names: list[Name] = []
    quoted: dict[int, str] = {}
    """The ids of the articles whose words it shows, by serial."""
    aspects: list[list[int]] = []
    """The serials in each aspect."""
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

    def absorb(self, other: "Track") -> None:
        self.expired += other.expired
        self.expired_by_hour = dict(Counter(self.expired_by_hour) + Counter(other.expired_by_hour))
        firsts = filter(None, (self.first_expired_at, other.first_expired_at))
        self.first_expired_at = min(firsts, default=None)
        self.merged_from = [*self.merged_from, other.id][-_MOST_MERGED:]

    def anchored_share(self, rows: Sequence[TermRow]) -> float:
        """Return the share of some articles that hold one of its anchors."""
        if not self.anchors:
            return 1
        return sum([any(word in row.folded for word in self.anchors) for row in rows]) / len(rows)
