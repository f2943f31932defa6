"""What Hotvent's processes tell each other. Each message names its kind and format version.

A lane is one partition of an input topic, named `topic/partition`. An offset of a lane is that of
its next record, so "up to offset 7" leaves 7 out.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Engagement, Row, TermRow, Tombstone
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings

Offsets = dict[str, int]
TopicIds = dict[str, str]
"""The id of each input topic, by name. Offsets hold only within the topic of that id."""
ReadTimes = dict[str, list[tuple[int, int, int]]]
"""By lane, (start, end, time): the offsets from start up to end had been read by that time."""
STAMP_HEADER, LASTING_HEADER = "hotvent.tick", "hotvent.lasting"
ASSIGNMENTS_HEADER = "hotvent.assignments"
"""On hot topics: the offset of the assignments topic before which the tick's records stand."""
_M = TypeVar("_M")


class NeedsRebuild(HotventError):
    """Something that the workers cannot carry on from."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"{cause}; stop the workers and run `hotvent rebuild`")


class Entry(Struct, array_like=True, gc=False):
    """An input record, segmented."""

    offset: int
    arrival: int
    """Its Kafka timestamp in seconds, or the time when it was read if that is earlier."""
    sets_clock: bool
    """False if its time is not its own: it was dated ahead, or is a tombstone with no date."""
    reached: int = 0
    """How far its lane's time had come with it. The window agent fills this in."""
    article: TermRow | None = None
    count: Engagement | None = None
    tombstone: Tombstone | None = None

    @property
    def row(self) -> Row:
        row = self.article or self.count or self.tombstone
        assert row
        return row

    @row.setter
    def row(self, row: Row) -> None:
        if isinstance(row, TermRow):
            self.article = row
        elif isinstance(row, Engagement):
            self.count = row
        else:
            self.tombstone = row


class Batch(Struct, tag="batch/1", kw_only=True):
    """All the usable records of a lane from offset `start` up to `end`."""

    lane: str
    start: int
    end: int
    entries: list[Entry] = []
    read_at: float
    idle_at: float = 0
    """If set, the lane held nothing beyond `end` at this time."""
    partitions: dict[str, int]
    """The number of partitions of every input topic."""
    topic_ids: TopicIds = {}
    stamped_ahead: bool = False
    """Whether a record, usable or not, has a timestamp after `read_at`."""


class Mark(Struct, tag="mark/1", kw_only=True):
    """Word from `send` that the records up to `offsets` are all there is before `time`.

    An `origin` comes from `rebuild`: the stream starts at `offsets`, and the ticks up to `time`
    are published already.
    """

    kind: Literal["origin", "begin", "step", "end"]
    offsets: Offsets
    time: int = 0
    written_at: int
    sent: int = 0
    digest: str = ""
    """Of the `sent` records so far, so that an interrupted `send` can carry on."""
    topic_ids: TopicIds = {}

    def closes(self, settings: Settings) -> int:
        """Return the time up to which ticks close. The end also closes the tick it falls in."""
        if self.kind == "end" and self.time:
            return tick_after(self.time - 1, settings.every, settings.zone)
        return self.time


class Stamp(Struct, tag="tick/1", omit_defaults=True):
    """The input that a tick saw, as JSON in a header of all that the tick published."""

    at: datetime
    every: int
    offsets: Offsets
    read_times: ReadTimes = {}
    """For the records since the last stamp whose timestamps were ahead of the real time."""


class Progress(Struct, tag="progress/1", kw_only=True):
    """Where the window agent stands. The segmenting agents start from here, and keep in step."""

    offsets: Offsets = {}
    """What it has received."""
    ahead: list[str] = []
    """Lanes that must wait for the others."""
    broken: list[str] = []
    """Lanes whose batches have left a gap, and must be read again from their offset."""
    slowest: list[str] = []
    """Lanes that hold time back."""
    closed: int = 0
    """The time up to which ticks are closed and published."""
    sending: bool = False
    live: bool = False
    every: int = 0
    meaning: dict[str, str] = {}
    tally: dict[str, int] = {}
    written_at: float = 0
    topic_ids: TopicIds = {}
    recreated: dict[str, float] = {}
    """When an input topic was last found to have been made anew."""

    def offsets_in(self, ids: TopicIds) -> Offsets:
        """Return what it has received of the topics with these ids."""
        return carried_over(self.offsets, self.topic_ids, ids)


def carried_over(offsets: Offsets, then: TopicIds, now: TopicIds) -> Offsets:
    """Return the offsets, with 0 in the topics that were made anew since."""
    new = differing(then, now)
    return {lane: 0 if place_of(lane)[0] in new else offset for lane, offset in offsets.items()}


def differing(ids: TopicIds, others: TopicIds) -> list[str]:
    """Return the topics that have another id in each."""
    return [name for name in ids if others.get(name, ids[name]) != ids[name]]


def lane_of(topic: str, partition: int) -> str:
    return f"{topic}/{partition}"


def place_of(lane: str) -> tuple[str, int]:
    """Return a lane's topic and partition.

    >>> place_of(lane_of("news", 3))
    ('news', 3)
    """
    topic, _, partition = lane.partition("/")
    return topic, int(partition)


def by_lane(offsets: Mapping[tuple[str, int], int]) -> Offsets:
    return {lane_of(*place): offset for place, offset in offsets.items()}


def unpack(value: bytes, kind: type[_M]) -> _M:
    """Read MessagePack, the form of the rows topic and of checkpoints."""
    try:
        return msgspec.msgpack.decode(value, type=kind)
    except msgspec.DecodeError as error:
        raise NeedsRebuild(f"this Hotvent cannot read the stored format ({error})") from None


def from_json(value: bytes | None, kind: type[_M]) -> _M:
    try:
        return msgspec.json.decode(value or b"", type=kind)
    except msgspec.DecodeError as error:
        raise NeedsRebuild(f"this Hotvent cannot read the stored format ({error})") from None
