"""Files through a real broker give what `replay` gives."""

import json
import subprocess
import time

import pytest
from kafka.admin import ConfigResource

from hotvent import sample
from hotvent.analysis.records import Watermark
from hotvent.streams.files.reading import read_stream
from hotvent.streams.kafka.clients import admin
from hotvent.streams.kafka.feed import following
from hotvent.streams.kafka.history import thin
from hotvent.streams.kafka.sending import send_history
from scripts.cluster import eventually
from tests.kafka.helpers import (
    RECENT,
    ROWS,
    await_progress,
    create_topics,
    lines_of,
    messages,
    produce,
    replayed,
    time_of,
    write_lines,
    written,
)
from tests.services import need


def test_a_worker_started_first_gives_the_bytes_of_replay(cluster, whole_sample):
    worker = cluster.start("worker")
    worker.logged("state restored")
    cluster.run("send", sample.PATH, "--wait")
    assert cluster.recorded() == whole_sample
    assert whole_sample["alerts"] and whole_sample["assignments"]
    assert {m.partition for m in messages(cluster, cluster.topics.articles)} == {0, 1, 2, 3}

    with following(cluster.settings) as feed:
        ticks = []
        while not feed.caught_up:
            ticks += feed.poll()
    assert lines_of(ticks) == whole_sample
    with following(cluster.settings, feed.position) as resumed:
        assert resumed.caught_up

    eventually(lambda: worker.get("/livez")[0] == worker.get("/readyz")[0] == 200)
    metrics = worker.get("/metrics")[1]
    assert "hotvent_records_total " in metrics and "hotvent_lag_records{" in metrics
    assert f"hotvent_tick_duration_seconds_count {len(ticks)}.0" in metrics
    assert "hotvent_watermark_age_seconds " in metrics
    status = cluster.run("status")
    assert "all records have been read" in status and ticks[-1].terms.terms[0].term in status


def test_three_workers_started_after_a_reversed_file_agree(cluster, tmp_path):
    file = write_lines(tmp_path / "reversed.jsonl", RECENT[::-1])
    assert "none is running" in cluster.run("status")
    cluster.run("send", file, "--every", "1d")  # the workers' `every` is what counts
    for _ in range(3):
        cluster.start("worker")
    await_progress(cluster, lambda progress: progress.closed and not progress.sending)
    assert cluster.recorded() == replayed([file])


def test_a_backlog_that_no_send_wrote_is_read_in_step(cluster, whole_sample):
    create_topics(cluster)
    produce(cluster, ROWS)
    cluster.start("worker")
    passed = time_of(ROWS[-1]) - 30
    await_progress(cluster, lambda progress: progress.closed >= passed // 3600 * 3600)
    open_ticks = 1 + (time_of(ROWS[-1]) % 3600 < 30)
    assert cluster.recorded()["hot-topics"] == whole_sample["hot-topics"][:-open_ticks]
    assert "this is history" in cluster.run("status")


def test_an_interrupted_send_carries_on_and_a_finished_one_is_refused(
    cluster, recent_file, recent_sample
):
    def broken_off():
        for item in read_stream([recent_file], cluster.settings, print):
            yield item
            if isinstance(item, Watermark):
                raise KeyboardInterrupt

    cluster.start("worker")
    with pytest.raises(KeyboardInterrupt):
        send_history(broken_off(), cluster.settings)
    await_progress(cluster, lambda progress: progress.closed)
    assert "a `send` is open" in cluster.run("status")
    cluster.run("send", recent_file, "--wait")
    assert cluster.recorded() == recent_sample

    assert "hotvent rebuild" in cluster.run("send", recent_file, status=1)
    assert sum(written(cluster, topic) for topic in cluster.topics.inputs) == len(RECENT)


def test_recordings_of_hotvent_and_of_kcat_replay_and_send(
    cluster, recent_file, recent_sample, tmp_path
):
    need("kcat")
    create_topics(cluster)
    recorder = cluster.start("record", "--inputs", "--out", tmp_path)
    eventually((tmp_path / "inputs.jsonl").exists)
    worker = cluster.start("worker")
    cluster.run("send", recent_file, "--wait")
    last_tick = f'"key":"{json.loads(recent_sample["hot-terms"][-1])["at"]}"'.encode()
    eventually(lambda: last_tick in (tmp_path / "inputs.jsonl").read_bytes())
    assert recorder.end() == worker.end() == 0

    dumps = [tmp_path / f"{topic}.json" for topic in cluster.topics.inputs]
    for dump in dumps:
        kcat = ["kcat", "-CJeq", "-b", cluster.settings.kafka.bootstrap_servers, "-t", dump.stem]
        dump.write_bytes(subprocess.run(kcat, capture_output=True, check=True).stdout)
    assert replayed(dumps) == recent_sample

    cluster.configure({"kafka.topic_prefix": cluster.settings.kafka.topic_prefix + "-again"})
    cluster.start("worker")
    cluster.run("send", tmp_path / "inputs.jsonl", "--wait")
    assert cluster.recorded() == recent_sample


def test_a_day_after_publication_only_whole_hours_stay(cluster, tmp_path):
    cluster.configure({"every": "10m"})
    cluster.start("worker")
    cluster.run("send", write_lines(tmp_path / "few.jsonl", RECENT[-100:]), "--wait")
    published = cluster.recorded()
    assert thin(cluster.settings, time.time()) == 0
    assert thin(cluster.settings, time.time() + 86401) > 0

    alerted = {json.loads(line)["at"] for line in published["alerts"]}
    lasting = [
        line
        for line in published["hot-topics"]
        if (tick := json.loads(line))["ended"] or tick["at"] in alerted or ":00:00+" in tick["at"]
    ]
    assert cluster.recorded()["hot-topics"] == lasting


def test_topics_made_by_hand_are_completed_or_refused(cluster):
    topics, day = cluster.topics, 86_400_000
    short, long = {"retention.ms": str(day)}, {"retention.ms": str(400 * day)}
    plans = {topics.articles: short, topics.engagement: long, topics.alerts: long, topics.state: {}}
    with admin(cluster.settings) as client:
        client.create_topics({name: {"configs": configs} for name, configs in plans.items()})
        client.create_topics({topics.hot_terms: {"num_partitions": 2}})
        assert "must have one" in cluster.run("worker", status=1)
        client.delete_topics([topics.hot_terms])
        cluster.start("worker").logged("worker started")
        found = client.describe_configs([ConfigResource("TOPIC", name) for name in plans])["topic"]
    kept = [int(found[name]["retention.ms"]["value"]) // day for name in list(plans)[:3]]
    assert kept == [30, 400, 90]
    assert found[topics.state]["cleanup.policy"]["value"] == "compact"
