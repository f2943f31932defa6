"""After any fault, the last record of each key is what an undisturbed replay gives."""

import os
import shutil
import signal

import redis
from kafka.admin import ConfigResource, ConfigResourceType

from hotvent.streams.files.reading import read_stream
from hotvent.streams.kafka.clients import admin
from hotvent.streams.kafka.reading import reading
from hotvent.streams.kafka.sending import send_history
from hotvent.streams.redis import RedisView
from scripts.cluster import damage, eventually
from tests.kafka.helpers import CHANNELS, RECENT, ROWS, create_topics, messages, pieces, written


def spare(folder):
    """Leave the local state as it is."""


def await_ticks(cluster, goal):
    with reading(cluster.settings, cluster.topics.hot_topics) as reader:
        eventually(lambda: sum(reader.ends().values()) >= goal)


def test_kills_in_mid_flow_with_local_state_kept_deleted_or_damaged(
    cluster, whole_sample, tmp_path
):
    cluster.configure({"worker.checkpoint_every": "0"})
    create_topics(cluster)
    *files, last = pieces(ROWS, 4, tmp_path)  # each worker has new ticks, however fast the last was
    for harm, file in zip((spare, shutil.rmtree, damage), files, strict=True):
        goal = written(cluster, cluster.topics.hot_topics) + 10
        worker = cluster.start("worker")
        send_history(read_stream([file], cluster.settings, print), cluster.settings)
        await_ticks(cluster, goal)
        worker.end(signal.SIGKILL)
        harm(worker.logged("worker started")["folder"])
    cluster.start("worker")
    cluster.run("send", last, "--wait")
    assert cluster.recorded() == whole_sample


def test_a_kill_between_emitting_and_checkpointing_repeats_the_same(
    cluster, recent_in_channels, tmp_path
):
    cluster.set_channels(CHANNELS)
    cluster.configure({"worker.checkpoint_every": "1h"})
    worker, files = cluster.start("worker"), pieces(RECENT, 3, tmp_path)
    cluster.run("send", files[0], "--wait")
    cluster.run("send", files[1], "--wait")
    worker.end(signal.SIGKILL)
    cluster.start("worker")
    cluster.run("send", files[2], "--wait")
    published = [message.value for message in messages(cluster, cluster.topics.hot_topics)]
    assert len(published) > len(set(published))
    assert set(published) == set(recent_in_channels["hot-topics"])
    assert cluster.recorded() == recent_in_channels


def test_a_clean_stop_repeats_nothing_and_its_folder_is_trusted_until_damaged(
    cluster, recent_sample, tmp_path
):
    cluster.configure({"worker.session_timeout": "30s"})
    reused = []
    for harm, file in zip((spare, damage, spare), pieces(RECENT, 3, tmp_path), strict=True):
        worker = cluster.start("worker")
        cluster.run("send", file, "--wait")
        assert worker.end() == 0
        reused.append(worker.logged("worker started")["reused"])
        harm(worker.logged("worker started")["folder"])
    assert reused == [False, True, False]
    published = [message.value for message in messages(cluster, cluster.topics.hot_topics)]
    assert published == recent_sample["hot-topics"]


def test_workers_join_leave_and_freeze_with_many_partitions_empty(
    cluster, recent_in_channels, tmp_path
):
    cluster.set_channels(CHANNELS)
    cluster.configure({"kafka.partitions": 40, "worker.checkpoint_every": "0"})
    files = iter(pieces(RECENT, 4, tmp_path))
    first = cluster.start("worker")
    cluster.run("send", next(files), "--wait")
    second, third = cluster.start("worker"), cluster.start("worker")
    cluster.run("send", next(files))

    def shares():
        return sorted(w.logged("partitions assigned")["channels"] for w in (first, second, third))

    eventually(lambda: shares() == [["all"], ["交通"], ["财经"]])
    first.send_signal(signal.SIGSTOP)
    cluster.run("send", next(files), "--wait")
    first.send_signal(signal.SIGCONT)
    assert second.end() == third.end() == 0
    cluster.run("send", next(files), "--wait")
    assert cluster.recorded() == recent_in_channels


def test_the_changelog_is_bounded_and_can_be_compacted(cluster, whole_sample, tmp_path):
    cluster.configure({"worker.checkpoint_every": "0"})
    create_topics(cluster)
    eager = {"segment.ms": "1", "min.cleanable.dirty.ratio": "0", "delete.retention.ms": "0"}
    with admin(cluster.settings) as client:
        state = ConfigResource(ConfigResourceType.TOPIC, cluster.topics.state, eager)
        client.alter_configs([state])
    worker, files = cluster.start("worker"), pieces(ROWS, 4, tmp_path)
    for file in files[:-1]:
        cluster.run("send", file, "--wait")
    assert worker.end() == 0
    changes = written(cluster, cluster.topics.state)
    eventually(lambda: len(messages(cluster, cluster.topics.state)) < 0.95 * changes)

    shutil.rmtree(cluster.settings.state_dir)
    worker = cluster.start("worker")
    cluster.run("send", files[-1], "--wait")
    assert cluster.recorded() == whole_sample
    assert worker.end() == 0
    last = {message.key: message.value for message in messages(cluster, cluster.topics.state)}
    hours = [int(k.split(b"/")[1]) for k, v in last.items() if v and k.startswith(b"counts/")]
    assert 11 * 24 < max(hours) - min(hours) <= 12 * 24


def test_the_broker_restarts(cluster, kafka_server, recent_sample, tmp_path):
    worker, files = cluster.start("worker"), pieces(RECENT, 2, tmp_path)
    worker.logged("state restored")
    cluster.run("send", files[0])
    kafka_server.stop(signal.SIGKILL)
    try:
        eventually(lambda: "[-]kafka" in worker.get("/readyz")[1])
        assert worker.get("/livez")[0] == 200
    finally:
        kafka_server.start()
    cluster.run("send", files[1], "--wait")
    assert cluster.recorded() == recent_sample
    eventually(lambda: worker.get("/readyz")[0] == 200)


def test_the_feed_outlives_redis_and_redis_is_rebuilt(
    cluster, redis_server, recent_sample, tmp_path
):
    worker, files = cluster.start("worker"), pieces(RECENT, 2, tmp_path)
    cluster.run("send", files[0], "--wait")
    redis_server.stop(signal.SIGKILL)
    try:
        cluster.run("send", files[1], "--wait")
        assert worker.end() == 0
        worker = cluster.start("worker")
        worker.logged("state restored")
        eventually(lambda: "[-]redis" in worker.get("/readyz")[1])
    finally:
        redis_server.start()
    assert cluster.recorded() == recent_sample

    client, prefix = redis.from_url(redis_server.url), cluster.settings.kafka.topic_prefix
    eventually(lambda: client.get(f"{prefix}:hot-topics") == recent_sample["hot-topics"][-1])
    client.flushall()
    eventually(lambda: client.get(f"{prefix}:hot-topics") == recent_sample["hot-topics"][-1])
    view = RedisView(cluster.settings)
    holders = sum("货轮" in str(row) or "貨輪" in str(row) for row in RECENT)
    assert holders / 2 < sum(view.evidence("货轮").term.counts) <= holders
    assert view.evidence("nonesuch") is None


def test_a_stuck_worker_exits_for_its_supervisor(cluster, tmp_path):
    os.mkfifo(never_ready := tmp_path / "words")
    cluster.configure({"worker.stall_timeout": "3s", "text.stop_word_files": never_ready})
    assert "made no progress for 3s" in cluster.run("worker", status=1)
