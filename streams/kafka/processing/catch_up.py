"""Reads from the input topics what a channel's partition of the rows topic lacks.

That is all the earlier input for a new channel, and a gap for one that was switched off or whose
rows have expired. Each tick gets the records that it saw, as in the replay of a recording.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import structlog
from kafka import TopicPartition

from hotvent.analysis.channels import Router
from hotvent.analysis.records import Row
from hotvent.analysis.segmenter import Segmenter
from hotvent.config.settings import Settings
from hotvent.streams.kafka.control import controls_since_origin
from hotvent.streams.kafka.messages import (
    Offsets,
    ReadTimes,
    Stamp,
    by_name,
    carried_over,
    from_json,
    parse_partition,
)
from hotvent.streams.kafka.reading import Message, Reader, reading
from hotvent.streams.kafka.topic_ids import topic_ids
from hotvent.streams.kafka.topics import Topics
from hotvent.streams.recordings import RecordedInput, envelope_line

_RECORDS_PER_READ, _RECORDS_PER_STEP = 5000, 256
_log = structlog.get_logger()


class Gap(NamedTuple):
    """The input between two sets of Kafka offsets, and the ticks in (`after`, `until`]."""

    start: Offsets
    end: Offsets
    after: int
    until: int


class Step(NamedTuple):
    """Rows to add, and the time up to which ticks then close with the input `offsets`."""

    rows: list[Row]
    until: int
    offsets: Offsets


def read_gap(settings: Settings, channel: str, gap: Gap) -> Iterator[Step]:
    with (
        reading(settings, *Topics(settings).inputs) as inputs,
        closing(RecordedInput(settings, lambda _: None)) as recorded,  # dead letters already
    ):
        ends = by_name(inputs.ends())  # a topic may have been made anew since
        gap = gap._replace(end={name: min(n, ends.get(name, 0)) for name, n in gap.end.items()})
        start = _readable_from(settings, inputs, gap, channel)
        if start == gap.end:
            return
        router, segmenter = Router(settings, [channel]), Segmenter(settings)
        read, offsets, clock = dict(start), start, gap.after

        def steps(end: Offsets, read_times: ReadTimes) -> Iterator[Step]:
            for name, offset in end.items():
                while read[name] < offset:
                    stop = min(read[name] + _RECORDS_PER_READ, gap.end[name])
                    place = TopicPartition(*parse_partition(name))
                    recorded.fill(_lines(inputs.between(place, read[name], stop)))
                    read[name] = stop
                    yield Step([], 0, offsets)
            recorded.limit_arrivals(read_times)
            records = recorded.take(end, clock)
            while some := list(islice(records, _RECORDS_PER_STEP)):
                own = [record for record in some if router.channels_of(record)]
                yield Step(segmenter.rows(own), 0, offsets)

        for stamp in _stamps(settings, gap):
            at = int(stamp.at.timestamp())
            yield Step([], at - 1, offsets)  # a late record must not reopen an earlier tick
            offsets = {name: min(stamp.offsets.get(name, 0), end) for name, end in gap.end.items()}
            yield from steps(offsets, stamp.read_times)
            yield Step([], clock := at, offsets)
        yield Step([], gap.until, offsets)
        yield from steps(gap.end, {})


def _readable_from(settings: Settings, inputs: Reader, gap: Gap, channel: str) -> Offsets:
    """Return the gap's start, but nothing before the stream's origin or that has expired."""
    origin, _ = controls_since_origin(settings)
    ids, kept = topic_ids(settings, Topics(settings).inputs), by_name(inputs.starts())
    first, start, expired = carried_over(origin.offsets, origin.topic_ids, ids), {}, 0
    for name, end in gap.end.items():
        wanted = min(end, max(gap.start.get(name, 0), first.get(name, 0)))
        start[name] = min(end, max(wanted, kept.get(name, end)))
        expired += start[name] - wanted
    if start != gap.end or (expired and gap.after):
        records = sum(gap.end.values()) - sum(start.values())
        _log.info("channel catches up", channel=channel, records=records, expired=expired)
    return start


def _stamps(settings: Settings, gap: Gap) -> list[Stamp]:
    with reading(settings, Topics(settings).ticks) as reader:
        reader.seek(dict.fromkeys(reader.partitions, reader.offset_at(gap.after)))
        stamps = (from_json(message.value, Stamp) for message in reader.drain())
        by_time = {stamp.at.timestamp(): stamp for stamp in stamps if stamp.every == settings.every}
    return [by_time[at] for at in sorted(by_time) if gap.after < at <= gap.until]


def _lines(messages: Iterable[Message]) -> Iterator[tuple[str, int, bytes]]:
    return ((message.topic, message.offset, envelope_line(message)) for message in messages)
