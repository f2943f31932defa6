"""What an earlier version stored opens whole, and the stream carries on from it.

Later lists may differ from that version's. Its windows, ids, alert memory and history may not.
"""

import json
from contextlib import closing, suppress
from datetime import datetime
from itertools import islice

import msgspec
from kafka import KafkaProducer

from hotvent.client import Client, FeedError
from hotvent.streams.kafka.clients import admin, connection
from scripts.cluster import eventually
from scripts.store_state import CHECKPOINTED, CUT

OUTPUTS = ("hot-terms", "hot-topics", "alerts")


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def replayed_then(stored):
    return {name: rows_of(stored / "replay" / f"{name}.jsonl") for name in OUTPUTS}


def until(moment, rows):
    return [row for row in rows if row["at"] <= moment]


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def assert_history_is_whole(now, then, moment):
    for name in OUTPUTS:
        kept = until(moment, then[name])
        assert kept and without_new_fields(until(moment, now[name]), kept) == kept


def assert_every_article_counts_once(now, then):
    def sizes(snapshots):
        return [(terms["at"], terms["articles"], terms["window_sizes"]) for terms in snapshots]

    assert sizes(now["hot-terms"]) == sizes(then["hot-terms"])
    last_now, last_then = (
        {term["term"]: (term["articles"], term["counts"]) for term in run["hot-terms"][-1]["terms"]}
        for run in (now, then)
    )
    shared = last_now.keys() & last_then.keys()
    assert shared and all(last_now[term] == last_then[term] for term in shared)


def assert_the_bridge_story_carries_on(now, then, moment):
    told = until(moment, then["alerts"])
    (bridge_id,) = {alert["topic_id"] for alert in told if "白鹭大桥" in alert["label"]}
    listed = until(moment, then["hot-topics"])[-1]["topics"]
    (bridge,) = (topic for topic in listed if topic["id"] == bridge_id)
    later = [snapshot for snapshot in now["hot-topics"] if snapshot["at"] > moment]
    for snapshot in later:
        (topic,) = (topic for topic in snapshot["topics"] if topic["id"] == bridge_id)
        assert topic["entered_at"] == bridge["entered_at"]
    assert set(topic["article_ids"]) - set(bridge["article_ids"])

    bursts = [alert for alert in now["alerts"] if alert["at"] > moment and alert["kind"] == "burst"]
    assert bursts, "the stories that break later must still alert"
    assert not {alert["topic_id"] for alert in bursts} & {alert["topic_id"] for alert in told}
    assert not [alert for alert in bursts if "白鹭大桥" in alert["label"]]


def assert_carries_on(now, then, moment):
    assert_history_is_whole(now, then, moment)
    assert_every_article_counts_once(now, then)
    assert_the_bridge_story_carries_on(now, then, moment)


def test_run_carries_on_in_its_folder(cluster, stored):
    then = replayed_then(stored)
    process = cluster.start("run", stored / "before.jsonl", stored / "after.jsonl")
    client, last = Client(process.url()), datetime.fromisoformat(then["hot-terms"][-1]["at"])

    def has_played():
        assert process.poll() is None
        with suppress(FeedError):
            return client.terms().at == last

    eventually(has_played, 60)
    ticks = list(islice(client.ticks(after=last.replace(year=2000)), len(client.hours())))
    now = {
        "hot-terms": [tick.terms for tick in ticks],
        "hot-topics": [tick.topics for tick in ticks],
        "alerts": [alert for tick in ticks for alert in tick.alerts],
    }
    assert_carries_on(json.loads(msgspec.json.encode(now)), then, CUT)
    assert process.end() == 0
    assert "older than the stored windows" not in process.log.read_text()


def restore_topics(settings, stored):
    """Write each record at its old offset, with a new timestamp so that it does not expire."""

    def raw(text):
        return None if text is None else text.encode(errors="surrogateescape")

    with admin(settings) as client:
        topics = json.loads((stored / "topics.json").read_text())
        client.create_topics(topics, wait_for_metadata=True)
    records, sent = rows_of(stored / "topics.jsonl"), []
    with closing(KafkaProducer(**connection(settings))) as client:
        for row in records:
            headers = list(zip(row["headers"][::2], map(raw, row["headers"][1::2]), strict=True))
            value, key = raw(row["payload"]), raw(row["key"])
            sent.append(client.send(row["topic"], value, key, headers, row["partition"]))
        assert [future.get().offset for future in sent] == [row["offset"] for row in records]
    return list(topics)


def test_workers_carry_on_from_their_topics(cluster, stored, kafka_server):
    cluster.configure({"kafka.bootstrap_servers": kafka_server.address})
    names = restore_topics(cluster.settings, stored)
    try:
        worker = cluster.start("worker")
        assert worker.logged("state restored")["parts"]
        cluster.run("send", stored / "after.jsonl", "--wait", seconds=60)
        assert worker.end() == 0
        now = {name: list(map(json.loads, lines)) for name, lines in cluster.recorded().items()}
        assert_carries_on(now, replayed_then(stored), CHECKPOINTED)
    finally:
        with admin(cluster.settings) as client:
            client.delete_topics(names)
