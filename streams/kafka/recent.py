"""The newest ticks on the output topics."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from hotvent.analysis.snapshots import Tick
from hotvent.config.channels import WHOLE_STREAM
from hotvent.config.settings import Settings
from hotvent.streams.kafka.feed import FeedPosition, following
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topic_ids import topic_ids
from hotvent.streams.kafka.topics import Topics, ensure_topics


def last_tick(settings: Settings, channel: str = WHOLE_STREAM) -> int:
    """Return the time of the tick that was published last, or 0."""
    topic, count = Topics(settings, channel).hot_topics, 1
    ensure_topics(settings, [topic])
    with reading(settings, topic) as reader:
        size = sum(reader.ends().values()) - sum(reader.starts().values())
        while count < 10 * size:  # the last records may be those that thin out older ticks
            reader.rewind(count)
            if keys := [message.key for message in reader.drain() if message.key and message.value]:
                return int(datetime.fromisoformat(keys[-1].decode()).timestamp())
            count *= 10
    return 0


def ticks_since(settings: Settings, time: int, channel: str = WHOLE_STREAM) -> Iterator[Tick]:
    """Yield the ticks from a time on. No record is stamped earlier than its tick.

    If there were earlier ones, the first comes without assignments, as it has only some of those
    up to its time. That tells an archive where it starts.
    """
    topics = Topics(settings, channel)
    ids, offsets = topic_ids(settings, names := [topics.hot_topics, topics.assignments]), []
    for name in names:
        with reading(settings, name) as reader:
            offsets.append(reader.offset_at(time))
    position = FeedPosition(ids[names[0]], offsets[0], ids[names[1]], offsets[1])
    is_after_gap = any(offsets)
    with following(settings, position, channel) as feed:
        while not feed.caught_up:
            for tick in feed.poll():
                if tick.at.timestamp() >= time:
                    yield replace(tick, assignments=[]) if is_after_gap else tick
                is_after_gap = tick.at.timestamp() < time
