"""The assignments topic: each article's latest assignment under its id, or null once withdrawn.

Unlike a snapshot's, a key here gets other values as time goes on. So each record names its tick.
"""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from datetime import UTC, datetime
from operator import itemgetter
from typing import NamedTuple

import msgspec
from kafka import TopicPartition

from hotvent.analysis.records import Tombstone
from hotvent.analysis.snapshots import Assignment, Tick
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import producer, retried
from hotvent.streams.kafka.publishing import Outgoing, Publisher
from hotvent.streams.kafka.reading import Message, Reader, reading
from hotvent.streams.kafka.topics import Topics

_AT_HEADER, _WITHDRAWN_HEADER = "hotvent.at", "hotvent.withdrawn_at"


class Change(NamedTuple):
    """What a tick said of an article."""

    at: datetime
    key: bytes
    withdrawn: bool
    line: bytes
    """The JSON of an `Assignment` or a `Tombstone`. If empty, a rebuild has taken back what the
    ticks after `at` said."""


def assignment_records(topic: str, tick: Tick) -> Iterator[Outgoing]:
    at = (_AT_HEADER, tick.at.isoformat().encode())
    for assignment in tick.assignments:
        yield Outgoing(topic, assignment.id.encode(), msgspec.json.encode(assignment), [at])
    for tombstone in tick.withdrawals:
        withdrawn_at = (_WITHDRAWN_HEADER, tombstone.withdrawn_at.isoformat().encode())
        yield Outgoing(topic, tombstone.id.encode(), None, [at, withdrawn_at])


def change_in(message: Message) -> Change:
    key, line = message.key or b"", message.value or b""
    if withdrawn_at := _time_in(message, _WITHDRAWN_HEADER):
        line = msgspec.json.encode(Tombstone(key.decode(), withdrawn_at))
    at = _time_in(message, _AT_HEADER) or datetime.fromtimestamp(0, UTC)
    return Change(at, key, bool(withdrawn_at), line)


class AssignmentFeed:
    """Hands the topic's records to their ticks, holding only those read ahead of theirs."""

    def __init__(self, reader: Reader, offset: int) -> None:
        self._reader, (self._place,), self._next = reader, reader.partitions, offset
        reader.seek({self._place: offset})
        self._fetched: deque[Message] = deque()
        self._early: dict[bytes, list[tuple[int, Change]]] = {}

    @property
    def offset(self) -> int:
        """Where a later feed can carry on."""
        return min((held[0][0] for held in self._early.values()), default=self._next)

    def fill(self, tick: Tick, end: int) -> Tick:
        """Return a tick with the changes up to its time, from the records before offset `end`."""
        for message in self._read(end):
            if (change := change_in(message)).line:
                self._early.setdefault(change.key, []).append((message.offset, change))
            else:
                self._early.pop(change.key, None)
        newest: list[tuple[int, Change]] = []
        for key, held in list(self._early.items()):
            if reached := [entry for entry in held if entry[1].at <= tick.at]:
                newest.append(max(reversed(reached), key=itemgetter(1)))
                self._early[key] = [entry for entry in held if entry[1].at > tick.at]
                if not self._early[key]:
                    del self._early[key]
        due = [change for _, change in sorted(newest)]
        decode = msgspec.json.decode
        return msgspec.structs.replace(
            tick,
            assignments=[decode(one.line, type=Assignment) for one in due if not one.withdrawn],
            withdrawals=[decode(one.line, type=Tombstone) for one in due if one.withdrawn],
        )

    def _read(self, end: int) -> Iterator[Message]:
        if not self._reader.reached({self._place: end}):
            end = min(end, self._reader.ends()[self._place])  # the topic may be a new one
            self._fetched += self._reader.drain({self._place: end})
        while self._fetched and self._fetched[0].offset < end:
            yield self._fetched.popleft()
        self._next = max(self._next, end)


@retried
def assignments_end(settings: Settings, channel: str = WHOLE_STREAM) -> int:
    with reading(settings, Topics(settings, channel).assignments) as reader:
        return sum(reader.ends().values())


@retried
def put_newest_last(
    settings: Settings, start: int, keys: Container[bytes | None], channel: str = WHOLE_STREAM
) -> None:
    """Write a key's newest record again, if an older tick's has followed it since `start`."""
    topic = Topics(settings, channel).assignments
    newest: dict[bytes | None, Message] = {}
    stale: dict[bytes | None, bool] = {}
    with reading(settings, topic) as reader, producer(settings) as client:
        reader.seek({TopicPartition(topic, 0): start})
        while True:  # what is written here may in turn follow a newer record
            for message in reader.drain():
                if (key := message.key) in keys:
                    stale[key] = change_in(message) < change_in(newest.get(key, message))
                    newest[key] = newest[key] if stale[key] else message
            if not (again := [newest[key] for key in stale if stale[key]]):
                return
            Publisher(client, settings).write((topic, m.key, m.value, m.headers) for m in again)


def taking_back(settings: Settings, after: int, channel: str) -> Iterable[Outgoing]:
    """Return the records that take back what the ticks after a time said."""
    topic, moment = Topics(settings, channel).assignments, datetime.fromtimestamp(after, UTC)
    keys: set[bytes] = set()
    with reading(settings, topic) as reader:
        for change in map(change_in, reader.drain()):
            if not change.line:
                keys.discard(change.key)
            if change.at > moment:
                keys.add(change.key)
    return (Outgoing(topic, key, None, [(_AT_HEADER, moment.isoformat().encode())]) for key in keys)


def _time_in(message: Message, header: str) -> datetime | None:
    text = dict(message.headers).get(header)
    return datetime.fromisoformat(text.decode()) if text else None
