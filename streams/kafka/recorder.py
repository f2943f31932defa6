"""Topics into files."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from threading import Event

import msgspec

from hotvent.analysis.channels import id_prefix
from hotvent.analysis.snapshots import Alert, channel_of
from hotvent.config.channels import WHOLE_STREAM, channel_folder
from hotvent.config.settings import Settings
from hotvent.streams.files.writing import Outputs, replacing
from hotvent.streams.kafka.assignment_lines import AssignmentLines
from hotvent.streams.kafka.control import controls_since_origin
from hotvent.streams.kafka.messages import carried_over, differing, partition_name
from hotvent.streams.kafka.progress import latest_progress
from hotvent.streams.kafka.reading import Message, reading
from hotvent.streams.kafka.topic_ids import watching_topics
from hotvent.streams.kafka.topics import Topics, ensure_topics
from hotvent.streams.recordings import envelope_line

INPUTS_FILE = "inputs.jsonl"


def record_outputs(settings: Settings, folder: Path, stop: Event) -> int:
    """Write what stands in the topics, as `replay` would; then add what is new until `stop`."""
    channels = {name: Topics(settings, name) for name in settings.channel_names}
    owners = {t: name for name, own in channels.items() for t in (own.hot_terms, own.hot_topics)}
    shared, logs = Topics(settings), {name: AssignmentLines() for name in channels}
    ensure_topics(settings, {topic for own in channels.values() for topic in own.outputs})
    written: dict[tuple[str, bytes | None], int] = {}

    def lines_of(topic: str, key: bytes | None, value: bytes) -> Iterator[tuple[str, str, bytes]]:
        """Yield a record's channel, output and line, unless it is written already."""
        channel = owners.get(topic) or channel_of(msgspec.json.decode(value, type=Alert))
        if channel in channels and written.get((topic, key)) != hash(value):
            written[topic, key] = hash(value)
            output = topic.rpartition(".")[2]
            yield channel, output, _without_channel(value, output, channel)

    with reading(settings, shared.alerts, *owners) as reader, ExitStack() as stack:
        assigned = {
            name: stack.enter_context(reading(settings, own.assignments))
            for name, own in channels.items()
        }
        with ExitStack() as replaced:
            outputs = {
                n: replaced.enter_context(Outputs(channel_folder(folder, n))) for n in channels
            }
            for topic, key, value in _last_of_each_key(reader.drain(), shared):
                for channel, output, line in lines_of(topic, key, value):
                    outputs[channel].write_json(output, line)
            for channel, log in logs.items():
                for line in log.standing(assigned[channel].drain()):
                    outputs[channel].write_json("assignments", line)
        files = {
            (channel, output): stack.enter_context(path.open("ab", 0))
            for channel in channels
            for output, path in outputs[channel].paths.items()
        }
        while not stop.is_set():
            messages = reader.poll()
            for channel in {owners[one.topic] for one in messages if one.topic in owners}:
                for line in logs[channel].new(assigned[channel].drain()):
                    files[channel, "assignments"].write(line + b"\n")
            for message in messages:
                if message.value:
                    for channel, output, line in lines_of(
                        message.topic, message.key, message.value
                    ):
                        files[channel, output].write(line + b"\n")
    return sum(topic.endswith(".hot-terms") for topic, _ in written)


def _without_channel(value: bytes, output: str, channel: str) -> bytes:
    """Return a record as it stands in a file, where the folder names the channel."""
    if channel == WHOLE_STREAM:
        return value
    fields = msgspec.json.decode(value, type=dict[str, msgspec.Raw])
    del fields["channel"]
    if output == "alerts":
        own_id = msgspec.json.decode(fields["id"], type=str).removeprefix(id_prefix(channel))
        return msgspec.json.encode(fields | {"id": own_id})
    return msgspec.json.encode(fields)


def record_inputs(settings: Settings, folder: Path, stop: Event) -> bool:
    """Write the ticks' offsets and the input records. Say whether the stream's start is there."""
    topics, path = Topics(settings), folder / INPUTS_FILE
    ensure_topics(settings, [*topics.inputs, topics.ticks, topics.control, topics.progress])
    origin, _ = controls_since_origin(settings)
    progress = latest_progress(settings)
    with (
        watching_topics(settings, [*topics.inputs, topics.ticks]) as watch,
        reading(settings, topics.ticks) as ticks,
        reading(settings, *topics.inputs) as inputs,
    ):
        recreated = progress.recreated or differing(progress.topic_ids, watch.ids)
        offsets = carried_over(origin.offsets, origin.topic_ids, watch.ids)
        starts = {place: offsets.get(partition_name(*place), 0) for place in inputs.partitions}
        kept = inputs.starts()
        inputs.seek({place: max(start, kept[place]) for place, start in starts.items()})
        with replacing(path) as file:
            file.writelines(map(envelope_line, ticks.drain()))
            led_by_a_tick = file.tell() > 0
            file.writelines(map(envelope_line, inputs.drain()))
        while not stop.is_set():
            stop.wait(1)
            if watch.unconfirmed():
                continue
            stamps = list(map(envelope_line, ticks.drain()))
            with path.open("ab") as file:  # no tick stands before the records that it saw
                file.writelines(map(envelope_line, inputs.drain()))
                file.writelines(stamps)
            if stamps and not led_by_a_tick:
                led_by_a_tick = _lead_with(stamps[0], path)
    return not recreated and all(kept[place] <= start for place, start in starts.items())


def _lead_with(stamp: bytes, path: Path) -> bool:
    """Put a tick on the first line, where `replay` looks for `every`."""
    with replacing(path) as new, path.open("rb") as old:
        new.write(stamp)
        shutil.copyfileobj(old, new)
    return True


def _last_of_each_key(
    messages: Iterable[Message], topics: Topics
) -> Iterator[tuple[str, bytes, bytes]]:
    """Yield (topic, key, value): snapshots in order of time, and alerts as they came."""
    places: dict[tuple[str, bytes], tuple[int, int]] = {}

    def moment(place: tuple[str, bytes]) -> float:
        topic, key = place
        return 0 if topic == topics.alerts else datetime.fromisoformat(key.decode()).timestamp()

    with tempfile.TemporaryFile() as spool:
        for message in messages:
            if message.value is None:
                places.pop((message.topic, message.key or b""), None)
            elif message.key:
                places[message.topic, message.key] = spool.tell(), spool.write(message.value)
        for place in sorted(places, key=moment):
            start, size = places[place]
            spool.seek(start)
            yield *place, spool.read(size)
