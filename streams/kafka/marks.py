"""Marks go on the control topic, to last, and on the rows topic, to take their turn."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from hotvent.config.settings import Settings
from hotvent.streams.kafka.messages import Mark
from hotvent.streams.kafka.publishing import Publisher
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topics import Topics


def keep(publisher: Publisher, topics: Topics, mark: Mark) -> None:
    publisher.write([(topics.control, None, msgspec.json.encode(mark))])


def announce(publisher: Publisher, topics: Topics, marks: Iterable[Mark]) -> None:
    publisher.write((topics.rows, None, msgspec.msgpack.encode(mark)) for mark in marks)


def marks_since_origin(settings: Settings) -> tuple[Mark, list[Mark]]:
    """Return where the stream starts, and the marks of every `send` since."""
    origin, marks = Mark(kind="origin", offsets={}, written_at=0), list[Mark]()
    with reading(settings, Topics(settings).control) as reader:
        for message in reader.drain():
            with suppress(msgspec.DecodeError):  # a rebuild is the way out of other formats
                if (mark := msgspec.json.decode(message.value or b"", type=Mark)).kind == "origin":
                    origin, marks = mark, []
                else:
                    marks.append(mark)
    return origin, marks
