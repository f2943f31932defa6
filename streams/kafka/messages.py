"""What Hotvent's processes tell each other. Each message names its kind and format version.

An input partition is named `topic/number`. Its offset is that of the next record, so "up to
offset 7" leaves 7 out.
"""

from collections.abc import Mapping
from datetime import datetime
from enum import IntEnum
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct, field

from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Engagement, Row, TermRow, Tombstone
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings

Offsets = dict[str, int]
TopicIds = dict[str, str]
"""The id of each input topic, by name. Offsets hold only within the topic of that id."""
ReadTimes = dict[str, list[tuple[int, int, int]]]
"""By partition, (start, end, time): the offsets from start up to end had been read by that time."""
BATCH_BYTES = 2**19
STAMP_HEADER, LASTING_HEADER = "hotvent.tick", "hotvent.lasting"
ASSIGNMENTS_HEADER = "hotvent.assignments"
"""On hot topics: the offset of the assignments topic before which the tick's records stand."""
_M = TypeVar("_M")


class NeedsRebuild(HotventError):
    """Something that the workers cannot carry on from."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"{cause}; stop the workers and run `hotvent rebuild`")


class Route(IntEnum):
    """What the segmenting agent decided about one article and one channel."""

    UNKNOWN = 0
    """The channel was not in its settings."""
    SKIP = 1
    TAKE = 2


class SegmentedRecord(Struct, array_like=True, omit_defaults=True, gc=False):
    """An input record, segmented."""

    offset: int
    arrival: int
    """Its Kafka timestamp in seconds, or the time when it was read if that is earlier."""
    sets_clock: bool
    """False if its time is not its own: it was dated ahead, or is a tombstone with no date."""
    reached: int = 0
    """Its partition's stream time after it. The aligner fills this in."""
    article: TermRow | None = None
    count: Engagement | None = None
    tombstone: Tombstone | None = None
    routes: bytes = b""
    """An article's `Route` for each partition of the rows topic. Empty if there are no channels."""

    def route(self, partition: int) -> int:
        if not self.article or not (self.routes or partition):
            return Route.TAKE
        return self.routes[partition] if partition < len(self.routes) else Route.UNKNOWN

    @property
    def size(self) -> int:
        """Roughly its encoded bytes, and never much less."""
        if not (row := self.article):
            return 100 + 3 * len(self.row.id)
        texts = (row.id, row.headline, row.lead, row.source, row.url, row.folded)
        return 200 + len(row.tokens) + 3 * sum(map(len, texts))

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
    """All the usable records of a partition from offset `start` up to `end`."""

    partition: str = field(name="lane")
    start: int
    end: int
    entries: list[SegmentedRecord] = []
    read_at: float
    idle_at: float = 0
    """If set, the partition held nothing beyond `end` at this time."""
    partitions: dict[str, int]
    """The number of partitions of every input topic."""
    topic_ids: TopicIds = {}
    stamped_ahead: bool = False
    """Whether a record, usable or not, has a timestamp after `read_at`."""


class Released(Struct, array_like=True, gc=False):
    """An entry and its input partition."""

    partition: str
    entry: SegmentedRecord

    @property
    def arrival(self) -> int:
        return self.entry.arrival


class Release(Struct, tag="release/1", kw_only=True):
    """A channel's entries from `start` up to `end`, after which the ticks up to `until` close.

    Its offsets never go back: in a topic that was made anew, they are Kafka's plus `bases`.
    """

    start: Offsets
    end: Offsets
    bases: Offsets
    entries: list[Released]
    closed: int
    """The time up to which ticks had closed before it."""
    until: int
    published: int
    """Ticks up to here were published before a rebuild, and are not published again."""

    def in_topics(self, offsets: Offsets) -> Offsets:
        """Return offsets as Kafka numbers them."""
        return {name: max(0, offset - self.bases.get(name, 0)) for name, offset in offsets.items()}


class ControlMessage(Struct, tag="mark/1", kw_only=True):
    """States, for `send`, that the records up to `offsets` are all there is before `time`.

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


class Registration(Struct, tag="channel/1"):
    """A channel that takes the next partition, as JSON on the channels topic."""

    name: str


class Progress(Struct, tag="progress/1", kw_only=True):
    """The aligner's position. The segmenting agents start from it, and pause by it."""

    offsets: Offsets = {}
    """What it has received."""
    ahead: list[str] = []
    """Partitions that must wait for the others."""
    broken: list[str] = []
    """Partitions whose batches have left a gap, and must be read again from their offset."""
    slowest: list[str] = []
    """Partitions that hold time back."""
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
    channels: dict[str, int] = {}
    """The partition of the rows topic to which it sends each named channel's entries."""

    def offsets_in(self, ids: TopicIds) -> Offsets:
        """Return what it has received of the topics with these ids."""
        return carried_over(self.offsets, self.topic_ids, ids)


def carried_over(offsets: Offsets, then: TopicIds, now: TopicIds) -> Offsets:
    """Return the offsets, with 0 in the topics that were made anew since."""
    new = differing(then, now)
    return {name: 0 if parse_partition(name)[0] in new else n for name, n in offsets.items()}


def differing(ids: TopicIds, others: TopicIds) -> list[str]:
    """Return the topics that have another id in each."""
    return [name for name in ids if others.get(name, ids[name]) != ids[name]]


def partition_name(topic: str, partition: int) -> str:
    return f"{topic}/{partition}"


def parse_partition(name: str) -> tuple[str, int]:
    """Return a partition's topic and number.

    >>> parse_partition(partition_name("news", 3))
    ('news', 3)
    """
    topic, _, number = name.partition("/")
    return topic, int(number)


def by_name(offsets: Mapping[tuple[str, int], int]) -> Offsets:
    return {partition_name(*place): offset for place, offset in offsets.items()}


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
