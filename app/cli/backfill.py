"""Files into Kafka, for `send` and `rebuild`."""

import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from kafka.errors import KafkaError
from msgspec.structs import replace

from hotvent.analysis.records import Record, Watermark
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import Duration
from hotvent.console import Problems, ProgressBar, counted, say
from hotvent.streams.decoding import BadRecord, as_arrived, encode
from hotvent.streams.files.reading import read_sorted, read_stream
from hotvent.streams.files.recorded import with_recorded_every
from hotvent.streams.kafka.channel_partitions import channel_ends, channel_offsets
from hotvent.streams.kafka.clients import KafkaFailure
from hotvent.streams.kafka.messages import ControlMessage
from hotvent.streams.kafka.progress import count_workers, watching_progress
from hotvent.streams.kafka.publishing import publishing
from hotvent.streams.kafka.rebuilding import Plan, input_lines, start_over
from hotvent.streams.kafka.sending import is_published, send_history
from hotvent.streams.kafka.topics import MAX_INPUT_BYTES

_ROOM = MAX_INPUT_BYTES - 2**12


def send_files(
    files: Sequence[Path], settings: Settings, problems: Problems, late: bool
) -> ControlMessage:
    # The last watermark must not presume the workers' `every`: they close the tick it falls in.
    reading = with_recorded_every(files, replace(settings, every=Duration(1)))
    with ProgressBar() as progress:
        items = _sendable(read_stream(files, reading, problems, progress), problems)
        if not (end := send_history(items, settings, late)):
            problems.sum_up()
            raise HotventError("no record to send; `hotvent check FILE` shows what is read")
    say(f"{counted(end.sent, 'record')} sent")
    return end


def await_publication(end: ControlMessage, settings: Settings) -> None:
    total = sum(end.offsets.values())
    with watching_progress(settings) as watch, ProgressBar() as bar:
        if not is_published(end, watch.latest) and not count_workers(settings):
            say("waiting for `hotvent worker`: none is running yet")
        while not is_published(end, watch.latest):
            bar("publishing", sum(watch.latest.offsets.values()), total)
            try:
                watch.update()
            except KafkaError:
                time.sleep(1)  # all is sent, so the broker's return is worth waiting for
        if channels := watch.latest.channels:
            _await_channels(settings, channels, bar)


def _await_channels(settings: Settings, channels: dict[str, int], bar: ProgressBar) -> None:
    ends: dict[str, int] = {}
    while True:
        with suppress(KafkaFailure):
            ends = ends or channel_ends(settings, channels)
            offsets = channel_offsets(settings, channels)
            if (done := sum(min(offsets[name], ends[name]) for name in ends)) == sum(ends.values()):
                return
            bar("ranking the channels", done, sum(ends.values()))
        time.sleep(0.2)


def weave_in(files: Sequence[Path], settings: Settings, problems: Problems, plan: Plan) -> None:
    """Send the files and the input topics' records again, as one history that replaces the old."""
    with publishing(settings), tempfile.TemporaryDirectory() as scratch:
        recording, merged = Path(scratch, "recording.jsonl"), Path(scratch, "merged.jsonl")
        with recording.open("wb") as file:
            file.writelines(input_lines(settings))
        own_format = replace(settings, input=replace(settings.input, encoding="utf-8"))
        records = chain(
            read_sorted([recording], own_format, lambda _: None),  # those are dead letters already
            read_sorted(files, settings, problems),
        )
        with merged.open("wb") as file:
            file.writelines(encode(record) + b"\n" for record in records)
        start_over(settings, plan, skip_inputs=True)
        send_files([merged], own_format, problems, late=False)


def _sendable(
    items: Iterable[Record | Watermark], problems: Problems
) -> Iterator[Record | Watermark]:
    """Leave out what the broker or the workers would refuse, and keep the clock off the future."""
    now, newest = int(time.time()), 0
    for item in items:
        if isinstance(item, Watermark):
            yield item if item.time <= now else Watermark(newest + 1)
            continue
        try:
            record = as_arrived(item, now)
            if len(encode(record)) > _ROOM:
                raise BadRecord(f"it is over Kafka's limit of {MAX_INPUT_BYTES // 2**20} MiB")
        except BadRecord as error:
            problems(f"{item.id}: {error}")
        else:
            newest = max(newest, item.time) if item.time <= now else newest
            yield record
