"""Recorded topics, in the envelope of `kcat -J`: one JSON object for each Kafka record."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from msgspec import Struct

from hotvent.analysis.records import Record, Watermark
from hotvent.config.settings import Settings
from hotvent.config.values import Duration
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.kafka.arrivals import (
    PartitionClock,
    arrival_of,
    in_order_of_arrival,
    receive,
)
from hotvent.streams.kafka.messages import STAMP_HEADER, Offsets, ReadTimes, Stamp, partition_name
from hotvent.streams.late_records import check_lateness

if TYPE_CHECKING:
    from hotvent.streams.kafka.reading import Message

_LAST_OFFSET = 2**63 - 1


class Envelope(Struct, kw_only=True):
    """A Kafka record. Bytes that are not UTF-8 stand in its strings as lone surrogates."""

    topic: str
    partition: int
    offset: int
    tstype: str = "unknown"
    ts: int | None = None
    headers: list[str | None] | dict[str, str | None] = []
    key: Any = None
    payload: Any

    @property
    def stamp(self) -> Stamp | None:
        """What a tick saw, if this record is one that a tick published."""
        headers = self.headers
        if isinstance(headers, list):
            headers = dict(zip(map(str, headers[::2]), headers[1::2], strict=False))
        stamp = headers.get(STAMP_HEADER)
        return msgspec.json.decode(_to_bytes(stamp) or b"", type=Stamp) if stamp else None


def envelope_line(message: "Message") -> bytes:
    envelope = Envelope(
        topic=message.topic,
        partition=message.partition,
        offset=message.offset,
        tstype="logappend" if message.timestamp_type else "create",
        ts=message.timestamp,
        headers=[part for name, value in message.headers for part in (name, _to_text(value))],
        key=_to_text(message.key),
        payload=_to_text(message.value),
    )
    text = json.dumps(msgspec.structs.asdict(envelope), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def is_envelope(fields: dict[str, Any]) -> bool:
    return fields.keys() >= {"topic", "partition", "offset", "payload"}


def recorded_every(fields: dict[str, Any]) -> Duration | None:
    """Return the length of a tick, if these are the fields of a recorded tick."""
    try:
        stamp = msgspec.convert(fields, Envelope).stamp
    except ValueError:
        return None
    return Duration(stamp.every) if stamp else None


def read_recording(
    lines: Iterable[tuple[str, int, bytes]], settings: Settings, report: Report
) -> Iterator[Record | Watermark]:
    """Yield the records in (file, line number, line)s, with watermarks if ticks were recorded.

    Each tick then gets exactly the records that it saw. Those that none saw come last.
    """
    with closing(RecordedInput(settings, report)) as recorded:
        stamps = recorded.fill(lines)
        clock = 0
        for stamp in stamps:
            at = int(stamp.at.timestamp())
            yield Watermark(at - 1)  # a late record must not reopen an earlier tick
            yield from recorded.take(stamp.offsets, clock)
            yield Watermark(clock := at)
        yield from recorded.take(None, clock)


class _Recorded(NamedTuple):
    file: str
    line: int
    arrival: int
    key: bytes | None
    value: bytes | None
    partition: str


class RecordedInput:
    """Holds the records on disk, to give them back by partition and offset."""

    def __init__(self, settings: Settings, report: Report) -> None:
        self._settings, self._report, self._decoder = settings, report, Decoder(settings)
        self._clocks: dict[str, PartitionClock] = {}
        self._taken: Offsets = {}
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "CREATE TABLE records (offset, file, line, arrival, key, value, partition);"
            "CREATE INDEX places ON records (partition, offset)"
        )

    def fill(self, lines: Iterable[tuple[str, int, bytes]]) -> list[Stamp]:
        """Store the records, and return the ticks in order, if they are of the right length."""
        stamps: dict[float, Stamp] = {}
        misfit = None
        for file, number, line in lines:
            try:
                envelope = msgspec.convert(json.loads(_to_text(line) or ""), Envelope)
                if not (stamp := envelope.stamp):
                    self._insert(envelope, file, number)
                elif stamp.every == self._settings.every:
                    stamps[stamp.at.timestamp()] = stamp
                else:
                    cause = f"ticks of {Duration(stamp.every)} are not obeyed at another --every"
                    misfit = Problem(file, number, cause, harmless=True)
            except (ValueError, OverflowError, RecursionError) as error:
                self._report(Problem(file, number, f"this is not a kcat -J envelope: {error}"))
        for stamp in stamps.values():
            self.limit_arrivals(stamp.read_times)
        if misfit:
            self._report(misfit)
        return [] if misfit else [stamps[at] for at in sorted(stamps)]

    def limit_arrivals(self, read_times: ReadTimes) -> None:
        """Let no record arrive after the time at which the workers read it."""
        self._database.executemany(
            "UPDATE records SET arrival = min(arrival, ?4)"
            " WHERE partition = ?1 AND offset >= ?2 AND offset < ?3",
            [
                (partition, *(max(0, min(number, _LAST_OFFSET)) for number in run))
                for partition, runs in read_times.items()
                for run in runs
            ],
        )

    def take(self, offsets: Offsets | None, clock: int) -> Iterator[Record]:
        """Yield what comes before `offsets`, as the workers judged it; with None, all the rest."""
        ends = dict.fromkeys(self._clocks, _LAST_OFFSET) if offsets is None else offsets
        span = self._settings.windows.total
        partitions = [
            self._until(partition, ends[partition])
            for partition in sorted(self._clocks.keys() & ends)
        ]
        for file, line, arrival, key, value, partition in in_order_of_arrival(partitions):
            try:
                record, sets_clock = receive(self._decoder, key, value, arrival)
                record = self._clocks[partition].admit(record, sets_clock, span)
                if offsets:
                    check_lateness(record, self._settings, clock, self._clocks[partition].newest)
                yield record
            except BadRecord as error:
                self._report(Problem(file, line, str(error)))

    def close(self) -> None:
        self._database.close()

    def _insert(self, envelope: Envelope, file: str, line: int) -> None:
        partition, arrival = (
            partition_name(envelope.topic, envelope.partition),
            arrival_of(envelope.ts),
        )
        key, value = _to_bytes(envelope.key), _to_bytes(envelope.payload)
        row = (envelope.offset, file, line, arrival, key, value, partition)
        self._database.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self._clocks.setdefault(partition, PartitionClock())

    def _until(self, partition: str, end: int) -> Iterator[_Recorded]:
        start = self._taken.get(partition, -_LAST_OFFSET)
        self._taken[partition] = end = min(max(start, end), _LAST_OFFSET)
        rows = self._database.execute(
            "SELECT file, line, arrival, key, value, partition FROM records"
            " WHERE partition = ? AND offset >= ? AND offset < ? ORDER BY offset, rowid",
            (partition, start, end),
        )
        yield from map(_Recorded._make, rows)
        self._database.execute(
            "DELETE FROM records WHERE partition = ? AND offset < ?", (partition, end)
        )


def _to_text(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="surrogateescape")


def _to_bytes(value: object) -> bytes | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value)  # kcat has decoded Avro
    return text.encode(errors="surrogateescape")
