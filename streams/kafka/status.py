"""Whether data flows, in plain words."""

import time
from collections.abc import Iterator
from datetime import datetime

import msgspec

from hotvent.analysis.snapshots import HotTerms
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import DAY, HOUR, MINUTE
from hotvent.streams.kafka.channel_partitions import channel_ends, channel_offsets
from hotvent.streams.kafka.clients import admin, retried
from hotvent.streams.kafka.dead_letters import ERROR_HEADER
from hotvent.streams.kafka.history import standing
from hotvent.streams.kafka.messages import Progress, by_name
from hotvent.streams.kafka.progress import count_workers, latest_progress
from hotvent.streams.kafka.reading import peek, reading
from hotvent.streams.kafka.topic_ids import topic_ids
from hotvent.streams.kafka.topics import Topics
from hotvent.streams.redis import RedisView

_SILENT_SECONDS = 15


def describe(settings: Settings) -> Iterator[tuple[str, str]]:
    """Yield (subject, sentence)s. Nothing is created or changed."""
    topics = Topics(settings)
    present = _topic_names(settings)
    progress = latest_progress(settings) if topics.progress in present else Progress()
    yield "Workers", _workers(count_workers(settings), progress)
    if missing := [name for name in topics.inputs if name not in present]:
        cause = "it was deleted" if missing[0] in progress.topic_ids else "nothing has been sent"
        yield "Input", f"{cause}: there is no topic {missing[0]}"
    else:
        yield "Input", _input(settings, progress)
    for name, moment in progress.recreated.items():
        lost = "what the old topic held unread is lost"
        yield "New topic", f"{name} was made anew, and read from its start {_ago(moment)}; {lost}"
    if progress.written_at:
        yield "Clock", _clock(settings, progress)
    if settings.whole_stream:
        yield "Hot list", _hot_list(settings, WHOLE_STREAM, present)
    yield from _channels(settings, progress, present)
    if topics.dead_letters in present:
        yield "Dead letters", _dead_letters(settings, topics)
    yield "Redis", _redis(settings)


@retried
def _topic_names(settings: Settings) -> set[str]:
    with admin(settings) as client:
        return set(client.list_topics())


def _workers(count: int, progress: Progress) -> str:
    if not count:
        return "none is running, so no data flows; start `hotvent worker`"
    if progress.written_at < time.time() - _SILENT_SECONDS:
        return f"{count} running, but the aligner is silent: it is starting, busy or stuck"
    return f"{count} running"


@retried
def _input(settings: Settings, progress: Progress) -> str:
    inputs = Topics(settings).inputs
    with reading(settings, *inputs) as reader:
        starts, ends = by_name(reader.starts()), by_name(reader.ends())
    if not (newest := [m.timestamp / 1000 for name in inputs for m in peek(settings, name, 1)]):
        return f"no records in {', '.join(inputs)}; use `hotvent send` or `hotvent poll`"
    received = progress.offsets_in(topic_ids(settings, inputs))
    lag = sum(
        max(0, end - received.get(partition, starts[partition])) for partition, end in ends.items()
    )
    unread = f"{lag:,} records are still to be read" if lag else "all records have been read"
    return f"{unread}; the last came {_ago(max(newest))}"


def _clock(settings: Settings, progress: Progress) -> str:
    moment = datetime.fromtimestamp(progress.closed, settings.zone).isoformat()
    clock = f"at {moment}" if progress.closed else "not started"
    if progress.sending and progress.slowest:
        return f"{clock}; the workers are working through a `send`"
    if progress.sending:
        return f"{clock}; a `send` is open, and if it was interrupted it must be run again"
    if not progress.live:
        return f"{clock}; this is history so far, so newer records move it, not the wall clock"
    if progress.closed > time.time() - progress.every - settings.lateness - _SILENT_SECONDS:
        return f"{clock}; live, and ticking with the wall clock"
    return f"{clock}; live, but behind: it waits for {', '.join(progress.slowest[:5])}"


def _channels(
    settings: Settings, progress: Progress, present: set[str]
) -> Iterator[tuple[str, str]]:
    """Describe the workers' channels, and any others in the settings."""
    if partitions := progress.channels:
        ends, offsets = channel_ends(settings, partitions), channel_offsets(settings, partitions)
    for name in partitions:
        behind = "; its worker has rows still to rank" if offsets[name] < ends[name] else ""
        yield "Channel", f"{name}: {_hot_list(settings, name, present)}{behind}"
    for channel in settings.channels:
        if channel.name not in partitions:
            yield "Channel", f"{channel.name}: not ranked; start the workers with these settings"


@retried
def _hot_list(settings: Settings, channel: str, present: set[str]) -> str:
    has_topic = Topics(settings, channel).hot_terms in present
    if not (published := list(standing(settings, channel).values()) if has_topic else []):
        return "empty, because no tick with an article has closed yet"
    last = max(published, key=lambda message: message.offset)
    snapshot = msgspec.json.decode(last.value or b"", type=HotTerms)
    at, articles = snapshot.at.isoformat(), snapshot.articles
    if snapshot.terms:
        return f"{', '.join(term.term for term in snapshot.terms[:5])} at {at}"
    if not articles:
        return f"empty at {at}, because no article is dated in the 24 hours before"
    warming = ", and it is still warming up" * (
        snapshot.history_hours * HOUR < settings.windows.active
    )
    return f"empty at {at}: no story stands out in {articles:,} articles of 24 hours{warming}"


@retried
def _dead_letters(settings: Settings, topics: Topics) -> str:
    with reading(settings, topics.dead_letters) as reader:
        count, last = sum(reader.ends().values()) - sum(reader.starts().values()), reader.last()
    if not last:
        return "none"
    cause = dict(last.headers).get(f"{ERROR_HEADER}message") or b""
    return f"{count:,} in {topics.dead_letters}; the last: {cause.decode(errors='replace')}"


def _redis(settings: Settings) -> str:
    try:
        shown = RedisView(settings, settings.channel_names[0]).shown()
    except HotventError as error:
        return str(error)
    nothing = "holds no tick yet" if settings.redis.url else "not used"
    return f"holds the tick of {shown.isoformat()}" if shown else nothing


def _ago(moment: float) -> str:
    """Return a rough age.

    >>> _ago(time.time() - 7300)
    '2 hours ago'
    """
    seconds = max(0, time.time() - moment)
    units = (("days", DAY), ("hours", HOUR), ("minutes", MINUTE))
    unit, size = next((unit for unit in units if seconds >= 2 * unit[1]), ("seconds", 1))
    return f"{seconds // size:.0f} {unit} ago"
