"""The published history: how a tick is written, and how older ticks are thinned to the hour."""

from collections.abc import Iterator

import msgspec

from hotvent.analysis.snapshots import Tick
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.config.values import DAY
from hotvent.streams.kafka.assignments import assignment_records
from hotvent.streams.kafka.clients import producer
from hotvent.streams.kafka.messages import ASSIGNMENTS_HEADER, LASTING_HEADER, STAMP_HEADER, Stamp
from hotvent.streams.kafka.publishing import Outgoing, Publisher
from hotvent.streams.kafka.reading import Message, reading
from hotvent.streams.kafka.topics import Topics


def tick_records(topics: Topics, tick: Tick, stamp: Stamp) -> Iterator[Outgoing]:
    """Yield all that a tick publishes before its `closing_record`."""
    key, headers = tick.at.isoformat().encode(), _headers(tick, stamp)
    if topics.channel == WHOLE_STREAM:
        yield stamp_record(topics, stamp)
    for alert in tick.alerts:
        yield Outgoing(topics.alerts, alert.id.encode(), msgspec.json.encode(alert), headers)
    yield Outgoing(topics.hot_terms, key, msgspec.json.encode(tick.terms), headers)
    yield from assignment_records(topics.assignments, tick)


def stamp_record(topics: Topics, stamp: Stamp) -> Outgoing:
    value = msgspec.json.encode(stamp)
    return Outgoing(topics.ticks, stamp.at.isoformat().encode(), value, [(STAMP_HEADER, value)])


def closing_record(topics: Topics, tick: Tick, stamp: Stamp, assignments_end: int) -> Outgoing:
    """Return a tick's hot topics. Readers count on these being delivered last."""
    headers = [*_headers(tick, stamp), (ASSIGNMENTS_HEADER, b"%d" % assignments_end)]
    key, value = tick.at.isoformat().encode(), msgspec.json.encode(tick.topics)
    return Outgoing(topics.hot_topics, key, value, headers)


def thin(settings: Settings, now: float, channel: str = WHOLE_STREAM) -> int:
    """Delete the ticks between whole hours that were published over a day ago; say how many."""
    keys = [
        key
        for key, message in standing(settings, channel).items()
        if message.timestamp < 1000 * (now - DAY) and LASTING_HEADER not in dict(message.headers)
    ]
    withdraw(settings, keys, channel)
    return len(keys)


def standing(settings: Settings, channel: str = WHOLE_STREAM) -> dict[bytes, Message]:
    """Return the hot terms of every published tick that has not been deleted, by key."""
    with reading(settings, Topics(settings, channel).hot_terms) as reader:
        last = {message.key: message for message in reader.drain()}
    return {key: message for key, message in last.items() if key and message.value is not None}


def withdraw(settings: Settings, keys: list[bytes], channel: str = WHOLE_STREAM) -> None:
    topics = Topics(settings, channel)
    with producer(settings) as client:
        for topic in (topics.hot_topics, topics.hot_terms):  # so an interrupted run is finished
            Publisher(client, settings).write((topic, key, None) for key in keys)


def _headers(tick: Tick, stamp: Stamp) -> list[tuple[str, bytes]]:
    headers = [(STAMP_HEADER, msgspec.json.encode(stamp))]
    # A topic's end is told once only, so the tick that tells it must stay.
    if tick.topics.ended or tick.alerts or not (tick.at.minute or tick.at.second):
        headers.append((LASTING_HEADER, b"true"))
    return headers
