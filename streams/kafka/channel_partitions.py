"""Which partition of the rows and state topics belongs to which channel, and how far each lags.

Partition 0 is the aligner's and the whole stream's. The channels topic lists the other channels
in the order of their partitions. It only grows, so every worker reads the same numbers from it.
"""

import time
from collections.abc import Mapping
from contextlib import suppress

import msgspec
from kafka import TopicPartition
from kafka.errors import InvalidPartitionsError, ReassignmentInProgressError

from hotvent.config.settings import Settings
from hotvent.streams.kafka.clients import admin, producer, retried
from hotvent.streams.kafka.messages import Registration, from_json
from hotvent.streams.kafka.publishing import Publisher
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topics import Topics, described


@retried
def register_channels(settings: Settings) -> dict[str, int]:
    """Return the partition of each named channel, and add those that are missing."""
    topics, names = Topics(settings), [channel.name for channel in settings.channels]
    if not names:
        return {}
    listed: dict[str, int] = {}
    with reading(settings, topics.channels) as reader, producer(settings) as client:
        while True:
            for message in reader.drain():
                known = from_json(message.value, Registration)
                listed.setdefault(known.name, len(listed) + 1)
            if not (new := [name for name in names if name not in listed]):
                break
            values = (msgspec.json.encode(Registration(name)) for name in new)
            Publisher(client, settings).write((topics.channels, None, value) for value in values)
    _add_partitions(settings, [topics.state, topics.rows], len(listed) + 1)
    return {name: listed[name] for name in names}


@retried
def channel_ends(settings: Settings, partitions: Mapping[str, int]) -> dict[str, int]:
    """Return the end offset of each channel's partition of the rows topic."""
    rows = Topics(settings).rows
    with reading(settings, rows) as reader:
        ends = reader.ends()
    return {name: ends.get(TopicPartition(rows, number), 0) for name, number in partitions.items()}


@retried
def channel_offsets(settings: Settings, partitions: Mapping[str, int]) -> dict[str, int]:
    """Return each channel's committed offset, before which all its ticks are published."""
    topics = Topics(settings)
    with admin(settings) as client:
        committed = client.list_group_offsets(topics.group)[topics.group]
    offsets = {place: committed[place].offset for place in committed}
    return {name: offsets.get((topics.rows, number), 0) for name, number in partitions.items()}


def _add_partitions(settings: Settings, names: list[str], count: int) -> None:
    with admin(settings) as client:
        while short := [
            t["name"] for t in described(client, names) if len(t["partitions"]) < count
        ]:
            # Another worker may have been quicker.
            with suppress(InvalidPartitionsError, ReassignmentInProgressError):
                client.create_partitions(dict.fromkeys(short, count))
            time.sleep(0.1)
