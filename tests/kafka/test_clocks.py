"""Producers' clocks and pauses do not move Hotvent's clock, or hold it back."""

import json
import subprocess
import time

from hotvent.config.values import DAY, HOUR, MINUTE
from hotvent.streams.kafka.clients import admin
from scripts.cluster import eventually
from tests.kafka.helpers import (
    RECENT_ARTICLES,
    ROWS,
    await_articles,
    await_progress,
    await_reading,
    create_topics,
    dated,
    messages,
    producer,
    replayed,
    time_of,
    write_lines,
    written,
)
from tests.services import need


def create_topics_with(cluster, topic, configs):
    """Give `topic` its configs from the start: a broker applies altered ones some time later."""
    plan = {"num_partitions": 1, "replication_factor": 1, "configs": configs}
    with admin(cluster.settings) as client:
        client.create_topics({topic: plan})
    create_topics(cluster)


def test_fast_clocks_hold_nothing_back_live_replayed_or_rebuilt(cluster, tmp_path):
    cluster.configure({"every": "1s", "lateness": "1s", "kafka.partitions": 1})
    topics, now = cluster.topics, time.time()
    create_topics_with(cluster, topics.articles, {"message.timestamp.after.max.ms": str(10**12)})
    errors = [0] * 10 + [50 * MINUTE, 30 * DAY, 30 * DAY] + [0] * 10
    with producer(cluster) as client:
        for row, error in zip(RECENT_ARTICLES, errors, strict=False):
            value = json.dumps(dated(row, now + error)).encode()
            client.send(topics.articles, value, timestamp_ms=int(1000 * (now + error)))

    def work():
        worker = cluster.start("worker")
        await_articles(cluster, 21)
        assert worker.end() == 0
        published = cluster.recorded()
        last = json.loads(published["hot-terms"][-1])
        assert last["articles"] == 21 and time_of({"published_at": last["at"]}) < time.time()
        return published

    published = work()
    assert written(cluster, topics.dead_letters) == 2
    cluster.run("record", "--inputs", "--exit", "--out", tmp_path)
    assert cluster.replayed(tmp_path / "inputs.jsonl", status=3) == published
    assert "2 records" in cluster.processes[-1].log.read_text()
    cluster.run("rebuild")
    work()


def test_recent_history_in_five_calls_of_kcat_gives_the_ticks_of_replay(cluster, tmp_path):
    need("kcat")
    articles = [row for row in ROWS if "published_at" in row]
    start, shift = time_of(articles[-1]) - 5 * DAY, time.time() - MINUTE - time_of(articles[-1])
    days = [[] for _ in range(5)]
    for row in articles:
        if time_of(row) > start:
            days[int(time_of(row) - start - 1) // DAY].append(dated(row, time_of(row) + shift))
    files = [write_lines(tmp_path / f"{n}.jsonl", rows) for n, rows in enumerate(days)]
    cluster.start("worker").logged("state restored")
    kcat = ["kcat", "-P", "-b", cluster.settings.kafka.bootstrap_servers]
    for file in files:
        subprocess.run([*kcat, "-t", cluster.topics.articles, "-l", file], check=True)
        await_reading(cluster)
        if file == files[3]:  # long enough for every partition to follow the newest article
            await_progress(cluster, lambda p: p.closed > time_of(days[3][-1]) - 2 * HOUR)
    hour = (time.time() - MINUTE) // HOUR * HOUR
    await_progress(cluster, lambda progress: progress.live and progress.closed >= hour)
    published, expected = cluster.recorded(), replayed(files)
    closed = len(expected["hot-topics"]) - 1
    assert published["hot-topics"][:closed] == expected["hot-topics"][:closed]


def test_a_dead_letter_too_old_for_its_broker_is_stamped_anew(cluster):
    topics, stamp = cluster.topics, int(1000 * (time.time() - HOUR))
    create_topics_with(cluster, topics.dead_letters, {"message.timestamp.before.max.ms": "600000"})
    with producer(cluster) as client:
        client.send(topics.articles, b"old", b"k", timestamp_ms=stamp)
        client.send(topics.articles, b"new", b"k")
    worker = cluster.start("worker")
    eventually(lambda: written(cluster, topics.dead_letters) == 2 or worker.poll())
    old, new = messages(cluster, topics.dead_letters)
    assert (old.value, new.value, worker.poll()) == (b"old", b"new", None)
    assert dict(old.headers)["hotvent.timestamp"] == str(stamp).encode()
