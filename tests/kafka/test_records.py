"""Every input record is counted, recognised as a repeat, or a dead letter."""

import json
import random
import time

from hotvent.streams.kafka.clients import admin
from hotvent.streams.kafka.feed import following
from hotvent.streams.kafka.topics import MAX_INPUT_BYTES
from scripts.cluster import eventually
from tests.kafka.helpers import (
    CHANNELS,
    RECENT_ARTICLES,
    await_channels,
    await_progress,
    create_topics,
    dated,
    messages,
    produce,
    producer,
    replayed,
    time_of,
    write_lines,
    written,
)


def assert_dead_letters(cluster, unusable):
    topics = cluster.topics
    eventually(lambda: written(cluster, topics.dead_letters) == len(unusable))
    originals = {(m.partition, m.offset): m for m in messages(cluster, topics.articles)}
    letters = messages(cluster, topics.dead_letters)
    assert {letter.value for letter in letters} == set(unusable)
    for letter in letters:
        facts = {name.removeprefix("__streams.errors."): v.decode() for name, v in letter.headers}
        original = originals[int(facts["partition"]), int(facts["offset"])]
        assert (letter.key, letter.timestamp) == (original.key, original.timestamp)
        assert (facts["trace"], facts["topic"]) == ("7", topics.articles)
        assert facts["exception"] and facts["message"] and facts["stacktrace"]
    assert f"{len(unusable)} in {topics.dead_letters}" in cluster.run("status")


def test_a_live_run_with_every_mishap_is_accounted_for_and_replays_exactly(cluster, tmp_path):
    cluster.configure({"every": "1s", "lateness": "1s", "worker.session_timeout": "30s"})
    cluster.set_channels(CHANNELS[:1])
    worker, topics, now = cluster.start("worker"), cluster.topics, time.time()
    worker.logged("state restored")
    first, later = RECENT_ARTICLES[-40:-20], RECENT_ARTICLES[-20:]
    first = [dated(row, now - 60 * n) for n, row in enumerate(first)]
    count = {"id": later[0]["id"], "observed_at": first[0]["published_at"], "participants": 900}
    produce(cluster, [count, *first, *first[:3]])
    await_progress(cluster, lambda progress: progress.tally.get("articles") == len(first))

    later = [dated(row, now - 7200 - n) for n, row in enumerate(later)]
    random.Random(1).shuffle(later)
    edited = first[5] | {"text": first[5]["text"] + "更正：数字有误。"}
    ahead = dated(RECENT_ARTICLES[0], now + 8 * 3600)
    huge = dated(RECENT_ARTICLES[1], now, text="a b " * (MAX_INPUT_BYTES // 5))
    produce(cluster, [*later, edited, ahead, huge])
    unusable = [
        b"\xff\xfe\xfd",
        b"{not json",
        b"[" * 100_000,
        b'{"title": "no date"}',
        b"",
        b"\x00\x00\x00\x00\x01\x06Avro",
        b"x" * (MAX_INPUT_BYTES - 200),
        json.dumps(dated(RECENT_ARTICLES[2], now + 3 * 86400)).encode(),
        json.dumps(dated(RECENT_ARTICLES[3], now - 13 * 86400)).encode(),
    ]
    with producer(cluster) as client:
        client.send(topics.articles, None, first[6]["id"].encode())
        for value in unusable:
            stamp = 10**12 if value == b"{not json" else None
            client.send(topics.articles, value, b"k", [("trace", b"7")], timestamp_ms=stamp)

    expected = {"articles": 42, "repeats": 3, "edits": 1, "withdrawals": 1, "counts": 1}
    await_progress(cluster, lambda progress: progress.tally.items() >= expected.items())
    assert_dead_letters(cluster, unusable)
    assert f"hotvent_dead_letters_total {len(unusable)}.0" in worker.get("/metrics")[1]
    await_channels(cluster)
    assert worker.end() == 0
    published = cluster.recorded()
    assert json.loads(published["hot-terms"][-1])["articles"] == 41
    cluster.run("record", "--inputs", "--exit", "--out", tmp_path)
    del cluster.env["HOTVENT_EVERY"]
    assert cluster.replayed(tmp_path / "inputs.jsonl", status=3) == published


def test_a_live_stream_cools_by_the_wall_clock(cluster):
    create_topics(cluster)
    now = time.time()
    # The second shortens the wait for more history, and is withdrawn at once.
    old, recent = (
        dated(RECENT_ARTICLES[0], now - 26 * 3600),
        dated(RECENT_ARTICLES[1], now - 3 * 3600),
    )
    withdrawal = {"id": recent["id"], "withdrawn_at": recent["published_at"]}
    produce(cluster, [old, recent, withdrawal])
    cluster.start("worker")
    with following(cluster.settings) as feed:
        eventually(lambda: any(tick.terms.articles == 0 for tick in feed.poll()))
    assert "no article is dated in the 24 hours before" in cluster.run("status")


def test_existing_topics_are_only_read_and_only_what_is_committed(cluster, tmp_path):
    prefix = cluster.settings.kafka.topic_prefix
    sizes = {f"{prefix}-wire": 3, f"{prefix}-blogs": 1}
    names = {"input.fields.title": "story.head", "input.fields.published_at": "when"}
    cluster.configure({"kafka.article_topics": ",".join(sizes), **names})
    assert f"there is no topic {prefix}-" in cluster.run("worker", status=1)
    with admin(cluster.settings) as client:
        client.create_topics({name: {"num_partitions": size} for name, size in sizes.items()})

    rows = [
        {"id": row["id"], "story": {"head": row["title"]}, "when": row["published_at"]}
        for row in RECENT_ARTICLES
    ]
    for index, codec in enumerate([None, "gzip", "snappy", "lz4", "zstd"]):
        topic, share = list(sizes)[index % 2], len(rows) // 5 + 1
        with producer(cluster, compression_type=codec, transactional_id=prefix) as client:
            client.init_transactions()
            for end in (client.commit_transaction, client.abort_transaction):
                client.begin_transaction()
                for row in rows[index * share : (index + 1) * share]:
                    copy = row if end == client.commit_transaction else row | {"id": "aborted"}
                    client.send(topic, json.dumps(copy).encode())
                client.flush()
                end()
    cluster.start("worker")
    passed = time_of(RECENT_ARTICLES[-1]) - 30
    await_progress(cluster, lambda progress: progress.closed >= passed // 3600 * 3600)

    expected = replayed([write_lines(tmp_path / "rows.jsonl", rows)], **names)["hot-topics"]
    published = cluster.recorded()["hot-topics"]
    assert published == expected[: len(published)] and len(published) >= len(expected) - 2
    assert "never writes" in cluster.run("send", tmp_path / "rows.jsonl", status=1)
    assert sum(len(messages(cluster, name)) for name in sizes) == len(rows)
    with admin(cluster.settings) as client:
        assert f"{prefix}.articles" not in client.list_topics()
