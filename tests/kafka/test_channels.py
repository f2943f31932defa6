"""Channels come and go, and each publishes what a replay gives it."""

import json
import signal

import redis

from hotvent.streams.kafka.clients import admin
from hotvent.streams.kafka.reading import reading
from scripts.cluster import eventually, lines_in
from tests.kafka.helpers import (
    CHANNELS,
    RECENT,
    await_channels,
    await_reading,
    pieces,
    produce,
    replayed,
    time_of,
    write_lines,
)


def expire_rows(cluster, partition):
    with reading(cluster.settings, cluster.topics.rows) as reader:
        place = reader.partitions[partition]
        end = reader.ends()[place]
    with admin(cluster.settings) as client:
        client.delete_records({place: end})


def test_channels_that_are_added_or_switched_off_catch_up_from_the_input(
    cluster, redis_server, recent_in_channels, tmp_path
):
    first, second, third = pieces(RECENT, 3, tmp_path)
    cluster.set_channels(CHANNELS[1:])
    worker = cluster.start("worker")
    cluster.run("send", first, "--wait")
    worker.end(signal.SIGKILL)
    expire_rows(cluster, 1)  # before the channel has a checkpoint of them

    # The rows of an open tick wait in the aligner, and were routed without the new channel.
    rows = [json.loads(line) for line in second.read_text().splitlines()]
    start = next(n for n, row in enumerate(rows) if "大桥" in row.get("title", ""))
    waiting = [row for row in rows if time_of(row) <= time_of(rows[start])]
    worker = cluster.start("worker")
    produce(cluster, waiting)
    await_reading(cluster)
    assert worker.end() == 0

    cluster.set_channels(CHANNELS)
    assert "交通: not ranked" in cluster.run("status")
    cluster.configure({"whole_stream": False})
    worker = cluster.start("worker")
    rest = write_lines(tmp_path / "rest.jsonl", rows[len(waiting) :])
    cluster.run("send", rest, "--late", "--wait")
    assert worker.end() == 0
    assert cluster.recorded() == replayed([first, second], CHANNELS, whole_stream=False)

    cluster.configure({"whole_stream": True})
    worker = cluster.start("worker")
    cluster.run("send", third, "--wait")
    await_channels(cluster)
    cluster.run("record", "--exit", "--out", out := tmp_path / "out")
    assert lines_in(out) == recent_in_channels
    cluster.run("record", "--inputs", "--exit", "--out", tmp_path)
    assert replayed([tmp_path / "inputs.jsonl"], CHANNELS) == recent_in_channels

    last = recent_in_channels["channels/交通/hot-terms"][-1]
    assert f"交通: {json.loads(last)['terms'][0]['term']}" in cluster.run("status")
    key = f"{cluster.settings.kafka.topic_prefix}:channels:交通:hot-terms"
    named, client = json.loads(last) | {"channel": "交通"}, redis.from_url(redis_server.url)
    eventually(lambda: json.loads(client.get(key) or "{}") == named)
    metrics = worker.get("/metrics")[1]
    assert 'hotvent_channel_tick_duration_seconds_count{channel="交通"}' in metrics
    assert 'hotvent_channel_watermark_age_seconds{channel="财经"}' in metrics
