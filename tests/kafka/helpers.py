import json
from contextlib import closing
from datetime import UTC, datetime

import msgspec
from kafka import KafkaProducer
from msgspec.structs import replace

from hotvent import sample
from hotvent.analysis.channels import with_channel
from hotvent.batch.pipeline import new_detectors, play_channels
from hotvent.config.loading import load_settings
from hotvent.streams.files.reading import read_stream
from hotvent.streams.kafka.channel_partitions import channel_ends, channel_offsets
from hotvent.streams.kafka.clients import connection
from hotvent.streams.kafka.progress import latest_progress, watching_progress
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.topics import ensure_topics, layout
from scripts.cluster import eventually


def time_of(row):
    return datetime.fromisoformat(row.get("published_at") or row["observed_at"]).timestamp()


ROWS = sorted(map(json.loads, sample.PATH.read_bytes().splitlines()), key=time_of)
RECENT = [row for row in ROWS if time_of(row) > time_of(ROWS[-1]) - 3 * 86400]
CHANNELS = sample.CHANNELS[:2]
RECENT_ARTICLES = [row for row in RECENT if "published_at" in row]


def dated(row, moment, **changes):
    return row | {"published_at": datetime.fromtimestamp(moment, UTC).isoformat()} | changes


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def pieces(rows, count, folder):
    """Split rows into files at whole hours, so that each can be sent after the last."""
    hours = sorted({time_of(row) // 3600 for row in rows})
    piece = {hour: index * count // len(hours) for index, hour in enumerate(hours)}
    return [
        write_lines(folder / f"{n}.jsonl", [r for r in rows if piece[time_of(r) // 3600] == n])
        for n in range(count)
    ]


def lines_of(ticks):
    ticks, encode = list(ticks), msgspec.json.encode
    return {
        "hot-terms": [encode(tick.terms) for tick in ticks],
        "hot-topics": [encode(tick.topics) for tick in ticks],
        "alerts": [encode(alert) for tick in ticks for alert in tick.alerts],
        "assignments": [encode(one) for t in ticks for one in (*t.assignments, *t.withdrawals)],
    }


def replayed(paths, channels=(), whole_stream=True, **overrides):
    """Return what `Cluster.recorded` should."""
    settings = load_settings(overrides={"every": "1h", **overrides})
    settings = replace(settings, channels=channels, whole_stream=whole_stream)
    detectors = new_detectors(settings, settings.channel_names)
    ticks = list(play_channels(read_stream(paths, settings, print), settings, detectors))
    results = {}
    for channel in detectors:
        lines = lines_of(with_channel(tick, "all") for tick in ticks if tick.channel == channel)
        assert lines["hot-terms"]
        folder = "" if channel == "all" else f"channels/{channel}/"
        results |= {folder + name: lines[name] for name in lines}
    return results


def create_topics(cluster):
    ensure_topics(cluster.settings, layout(cluster.settings))


def producer(cluster, **options):
    """A producer of someone else's."""
    return closing(KafkaProducer(**connection(cluster.settings), max_request_size=2**24, **options))


def produce(cluster, rows):
    topics = cluster.topics
    with producer(cluster) as client:
        for row in rows:
            topic = topics.articles if "published_at" in row else topics.engagement
            client.send(topic, json.dumps(row).encode(), row["id"].encode())


def messages(cluster, topic):
    with reading(cluster.settings, topic) as reader:
        return list(reader.drain())


def written(cluster, topic):
    with reading(cluster.settings, topic) as reader:
        return sum(reader.ends().values())


def await_progress(cluster, condition, seconds=180):
    ensure_topics(cluster.settings, [cluster.topics.progress])
    with watching_progress(cluster.settings) as watch:
        eventually(lambda: condition(watch.update(0.1)), seconds)


def await_channels(cluster):
    """Wait until the channels have ranked all that the aligner has sent them."""
    settings = cluster.settings
    channels = latest_progress(settings).channels
    assert list(channels) == [channel.name for channel in settings.channels]
    ends = channel_ends(settings, channels)
    eventually(
        lambda: all(n >= ends[c] for c, n in channel_offsets(settings, channels).items()), 60
    )


def await_articles(cluster, count):
    await_progress(cluster, lambda progress: progress.tally.get("articles") == count, 60)


def await_reading(cluster):
    """Wait until the workers have read the input topics to their ends."""
    total = sum(written(cluster, topic) for topic in cluster.topics.inputs)
    await_progress(cluster, lambda progress: sum(progress.offsets.values()) == total)
