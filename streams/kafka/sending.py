"""History into the input topics, between control messages that say how far it is complete."""

import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import Literal

import msgspec
from xxhash import xxh3_64

from hotvent.analysis.grid import tick_after
from hotvent.analysis.records import Record, Watermark
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import Duration
from hotvent.streams.decoding import encode
from hotvent.streams.kafka.control import enqueue, store
from hotvent.streams.kafka.messages import ControlMessage, Progress, by_name, from_json
from hotvent.streams.kafka.progress import latest_progress
from hotvent.streams.kafka.publishing import Publisher, publishing
from hotvent.streams.kafka.reading import Reader, reading
from hotvent.streams.kafka.topic_ids import TopicWatch, watching_topics
from hotvent.streams.kafka.topics import Topics, ensure_topics

Items = Iterable[Record | Watermark]


def send_history(items: Items, settings: Settings, late: bool = False) -> ControlMessage | None:
    """Send the records, and return the last control message if there were any.

    A `send` that was interrupted carries on from its last control message. History that the clock
    has left behind is refused, unless it is meant to be `late`.
    """
    topics = Topics(settings)
    with publishing(settings) as publisher:
        ensure_topics(settings, [topics.control, topics.rows, topics.progress])
        with reading(settings, topics.control) as reader:
            message = reader.last()
        last = from_json(message.value, ControlMessage) if message else None
        with (
            watching_topics(settings, topics.inputs) as watch,
            reading(settings, *topics.inputs) as inputs,
        ):
            sender, items = _Sender(publisher, inputs, watch, topics), iter(items)
            first = next((item for item in items if not isinstance(item, Watermark)), None)
            if first is None:
                return None
            items = chain([first], items)
            clock = 0 if late else _clock_after(first, last, settings)
            if clock and not (last and last.kind == "step" and sender.skip(items, last)):
                raise _left_behind(first, clock, settings)
            return sender.send(items)


def is_published(end: ControlMessage, progress: Progress) -> bool:
    received = progress.offsets_in(end.topic_ids)
    read = all(received.get(partition, -1) >= offset for partition, offset in end.offsets.items())
    return read and progress.closed >= end.time and not progress.sending


class _Sender:
    def __init__(
        self, publisher: Publisher, inputs: Reader, watch: TopicWatch, topics: Topics
    ) -> None:
        self._watch = watch
        self._publisher, self._inputs, self._topics = publisher, inputs, topics
        self._sent, self._digest, self._time = 0, xxh3_64(), 0

    def skip(self, items: Iterator[Record | Watermark], control: ControlMessage) -> bool:
        """Pass over what an interrupted `send` wrote, and say whether it was these records."""
        for item in items:
            if not isinstance(item, Watermark):
                self._count([item])
            if self._sent >= control.sent:
                break
        self._time = control.time
        return self._digest.hexdigest() == control.digest

    def send(self, items: Items) -> ControlMessage:
        if not self._sent:
            self._write_control("begin")
        records: list[Record] = []
        for item in items:
            if isinstance(item, Watermark):
                self._publish(records)
                self._time, records = max(self._time, item.time), []
                self._write_control("step")
            else:
                records.append(item)
        self._publish(records)
        return self._write_control("end")

    def _publish(self, records: list[Record]) -> None:
        self._publisher.publish(records)
        self._count(records)

    def _count(self, records: list[Record]) -> None:
        self._sent += len(records)
        self._digest.update(b"".join(map(encode, records)))

    def _write_control(self, kind: Literal["begin", "step", "end"]) -> ControlMessage:
        control = ControlMessage(
            kind=kind,
            offsets=by_name(self._inputs.ends()),
            time=self._time,
            written_at=int(time.time()),
            sent=self._sent,
            digest=self._digest.hexdigest(),
            topic_ids=self._watch.ids,
        )
        self._watch.unconfirmed()  # stops the `send` if these are offsets of another topic
        # If one write fails, the next `send` must neither repeat a step nor miss the end.
        if kind == "end":
            enqueue(self._publisher, self._topics, [control])
        store(self._publisher, self._topics, control)
        if kind != "end":
            enqueue(self._publisher, self._topics, [control])
        return control


def _clock_after(first: Record, last: ControlMessage | None, settings: Settings) -> int:
    """Return the clock if it has closed the tick of the first record, or will; otherwise 0."""
    progress = latest_progress(settings)
    settings = msgspec.structs.replace(settings, every=Duration(progress.every or settings.every))
    marked = last.closes(settings) if last and last.kind != "origin" else 0
    clock = max(progress.closed, marked)
    return clock if tick_after(first.time, settings.every, settings.zone) <= clock else 0


def _left_behind(first: Record, clock: int, settings: Settings) -> HotventError:
    start, now = (datetime.fromtimestamp(t, settings.zone).isoformat() for t in (first.time, clock))
    return HotventError(
        f"the records start at {start}, but the clock has reached {now}, so nothing was sent; "
        "to weave them in, stop the workers and run `hotvent rebuild FILE...`, "
        "or add --late to count them as late arrivals"
    )
