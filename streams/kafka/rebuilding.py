"""Discards the workers' state, so that they build it again from the input topics."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import msgspec
from kafka import TopicPartition

from hotvent.analysis.snapshots import Alert, channel_of
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder
from hotvent.streams.kafka.arrivals import arrival_of, receive
from hotvent.streams.kafka.assignments import taking_back
from hotvent.streams.kafka.clients import admin, producer
from hotvent.streams.kafka.control import controls_since_origin, enqueue, store
from hotvent.streams.kafka.history import standing, withdraw
from hotvent.streams.kafka.messages import (
    ControlMessage,
    NeedsRebuild,
    Progress,
    TopicIds,
    by_name,
    carried_over,
    differing,
    parse_partition,
)
from hotvent.streams.kafka.progress import PROGRESS_KEY, count_workers, latest_progress
from hotvent.streams.kafka.publishing import Publisher
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topic_ids import topic_ids
from hotvent.streams.kafka.topics import Topics, ensure_topics, layout
from hotvent.streams.recordings import envelope_line


class Plan(NamedTuple):
    """What a rebuild will start from."""

    origin: ControlMessage
    controls: list[ControlMessage]
    records: int
    expired: int
    whole_from: int
    """If records are gone, the time from which the input topics still hold everything."""
    recreated: list[str]
    """The input topics that were made anew since the stream began."""


def plan_rebuild(settings: Settings) -> Plan:
    """Look at the input topics. It changes nothing, and refuses while workers run."""
    topics = Topics(settings)
    ensure_topics(settings, {*topics.inputs, *layout(settings)})
    _await_no_workers(settings)
    origin, controls = controls_since_origin(settings)
    ids = topic_ids(settings, topics.inputs)
    recreated = _recreated(settings, ids, [origin, *controls])
    origin.offsets, origin.topic_ids = carried_over(origin.offsets, origin.topic_ids, ids), ids
    controls = [control for control in controls if not differing(control.topic_ids, ids)]
    with reading(settings, *topics.inputs) as reader:
        kept, ends = by_name(reader.starts()), by_name(reader.ends())
    if any(
        ends.get(partition, -1) < n
        for m in (origin, *controls)
        for partition, n in m.offsets.items()
    ):
        origin.offsets, controls = {}, []  # they speak of other input topics
    for control in controls[
        :-1
    ]:  # under a longer `every`, the next send may begin in the same tick
        control.time = 0 if control.kind == "end" else control.time
    expired = {
        partition: n
        for partition in kept
        if (n := kept[partition] - origin.offsets.get(partition, 0)) > 0
    }
    origin.offsets = {
        partition: max(kept[partition], origin.offsets.get(partition, 0)) for partition in kept
    }
    published = (key for name in settings.channel_names for key in standing(settings, name))
    last_tick = max(map(_time_of, published), default=0)
    whole_from = max(
        (_first_time(settings, partition) or last_tick for partition in expired), default=0
    )
    if expired:  # ticks that had their whole history are better than any rebuilt without it
        origin.time = max(origin.time, min(last_tick, whole_from + settings.windows.total))
    if recreated:  # the ticks before a new topic's first record cannot be made again
        firsts = (
            _first_time(settings, partition)
            for partition in kept
            if parse_partition(partition)[0] in recreated
        )
        whole_from = max(whole_from, min(filter(None, firsts), default=last_tick))
        origin.time = max(origin.time, min(last_tick, whole_from))
    records = sum(ends.values()) - sum(origin.offsets.values())
    return Plan(origin, controls, records, sum(expired.values()), whole_from, recreated)


def input_lines(settings: Settings) -> Iterator[bytes]:
    """Yield all that the input topics hold, as a recording."""
    with reading(settings, *Topics(settings).inputs) as reader:
        yield from map(envelope_line, reader.drain())


def start_over(settings: Settings, plan: Plan, skip_inputs: bool) -> None:
    """Empty the workers' topics, and take back the ticks that will be published anew."""
    topics, origin, controls = Topics(settings), plan.origin, plan.controls
    _empty(settings, [topics.progress, topics.state, topics.rows, topics.ticks])
    if settings.channels:
        _empty(settings, [topics.channels])
    with producer(settings) as client:
        publisher = Publisher(client, settings)
        for channel in settings.channel_names:
            later = [key for key in standing(settings, channel) if _time_of(key) > origin.time]
            withdraw(settings, later, channel)
            publisher.write(taking_back(settings, origin.time, channel))
        publisher.write((topics.alerts, key, None) for key in _alerts_after(settings, origin.time))
        if skip_inputs:
            with reading(settings, *topics.inputs) as reader:
                origin.offsets, controls = by_name(reader.ends()), []
        if skip_inputs or plan.recreated:
            for control in (origin, *controls):
                store(publisher, topics, control)
        enqueue(publisher, topics, [origin, *controls])
        progress = msgspec.json.encode(Progress(offsets=origin.offsets, topic_ids=origin.topic_ids))
        publisher.write([(topics.progress, PROGRESS_KEY, progress)])


def _recreated(settings: Settings, ids: TopicIds, controls: list[ControlMessage]) -> list[str]:
    names = {name for control in controls for name in differing(control.topic_ids, ids)}
    with suppress(NeedsRebuild):  # progress in another format
        progress = latest_progress(settings)
        names.update(progress.recreated, differing(progress.topic_ids, ids))
    return sorted(names)


def _await_no_workers(settings: Settings) -> None:
    deadline = time.monotonic() + settings.worker.session_timeout + 1  # a killed one lingers
    while count_workers(settings):
        if time.monotonic() > deadline:
            raise HotventError("workers are running; stop them all, then run this again")
        time.sleep(0.5)


def _empty(settings: Settings, names: list[str]) -> None:
    with admin(settings) as client:
        client.delete_topics(names)
        while set(client.list_topics()).intersection(names):
            time.sleep(0.1)
    ensure_topics(settings, names)


def _first_time(settings: Settings, partition: str) -> int | None:
    decoder, place = Decoder(settings), TopicPartition(*parse_partition(partition))
    with reading(settings, place.topic) as reader:
        reader.narrow(place)
        for message in reader.drain():
            with suppress(BadRecord):
                arrival = arrival_of(message.timestamp, time.time())
                record, sets_clock = receive(decoder, message.key, message.value, arrival)
                if sets_clock:
                    return record.time
    return None


def _alerts_after(settings: Settings, moment: int) -> list[bytes | None]:
    with reading(settings, Topics(settings).alerts) as reader:
        last = {message.key: message.value for message in reader.drain()}
    alerts = {key: msgspec.json.decode(value, type=Alert) for key, value in last.items() if value}
    return [
        key
        for key, alert in alerts.items()
        if alert.at.timestamp() > moment and channel_of(alert) in settings.channel_names
    ]


def _time_of(key: bytes) -> int:
    return int(datetime.fromisoformat(key.decode()).timestamp())
