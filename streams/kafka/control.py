"""Control messages are stored in the control topic, and reach the aligner on the rows topic."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from hotvent.config.settings import Settings
from hotvent.streams.kafka.messages import ControlMessage
from hotvent.streams.kafka.publishing import Outgoing, Publisher
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topics import Topics


def store(publisher: Publisher, topics: Topics, control: ControlMessage) -> None:
    publisher.write([(topics.control, None, msgspec.json.encode(control))])


def enqueue(publisher: Publisher, topics: Topics, controls: Iterable[ControlMessage]) -> None:
    values = map(msgspec.msgpack.encode, controls)
    publisher.write(Outgoing(topics.rows, None, value, partition=0) for value in values)


def controls_since_origin(settings: Settings) -> tuple[ControlMessage, list[ControlMessage]]:
    """Return where the stream starts, and the control messages of every `send` since."""
    origin = ControlMessage(kind="origin", offsets={}, written_at=0)
    controls: list[ControlMessage] = []
    with reading(settings, Topics(settings).control) as reader:
        for message in reader.drain():
            with suppress(msgspec.DecodeError):  # a rebuild is the way out of other formats
                control = msgspec.json.decode(message.value or b"", type=ControlMessage)
                if control.kind == "origin":
                    origin, controls = control, []
                else:
                    controls.append(control)
    return origin, controls
