"""What cannot be carried on from is refused, and `hotvent rebuild` is the way out."""

import json

from hotvent.streams.kafka.clients import admin
from hotvent.streams.kafka.reading import reading
from tests.kafka.helpers import (
    CHANNELS,
    RECENT,
    await_channels,
    await_progress,
    messages,
    pieces,
    producer,
    replayed,
)


def work_to_the_end(cluster):
    worker = cluster.start("worker")
    await_progress(cluster, lambda progress: progress.closed and not progress.sending)
    await_channels(cluster)
    assert worker.end() == 0


def expire(cluster, share):
    with reading(cluster.settings, *cluster.topics.inputs) as reader:
        offsets = {place: int(share * end) for place, end in reader.ends().items()}
    with admin(cluster.settings) as client:
        client.delete_records(offsets)


def test_ranking_and_words_may_change_but_the_windows_need_a_rebuild(cluster, tmp_path):
    early, late = pieces(RECENT, 2, tmp_path)
    cluster.run("send", early)
    work_to_the_end(cluster)
    changes = {"ranking.top": "2", "text.stop_words": "货轮", "text.words": "白鹭大桥"}
    cluster.configure(changes)
    worker = cluster.start("worker")
    cluster.run("send", late, "--wait")
    last = json.loads(cluster.recorded()["hot-terms"][-1])
    assert len(last["terms"]) == 2 and last["history_hours"] > 60
    assert "workers are running" in cluster.run("rebuild", status=1)
    assert worker.end() == 0

    changes |= {"windows.total": "9d", "every": "2h"}
    cluster.configure(changes)
    (refusal,) = cluster.run("worker", status=1).splitlines()
    assert "windows.total=12d, not 9d" in refusal and "hotvent rebuild" in refusal
    assert "no history is missing" in cluster.run("rebuild")
    work_to_the_end(cluster)
    assert cluster.recorded() == replayed([early, late], **changes)


def test_older_history_is_woven_in(cluster, recent_in_channels, tmp_path):
    cluster.set_channels(CHANNELS)
    early, late = pieces(RECENT, 2, tmp_path)
    cluster.run("send", late)
    work_to_the_end(cluster)
    assert "hotvent rebuild FILE" in cluster.run("send", early, status=1)
    cluster.run("rebuild", early)
    work_to_the_end(cluster)
    assert cluster.recorded() == recent_in_channels
    cluster.run("record", "--inputs", "--exit", "--out", tmp_path)
    assert replayed([tmp_path / "inputs.jsonl"], CHANNELS) == recent_in_channels


def test_offsets_lost_to_retention_are_an_error_and_published_history_stays(cluster, tmp_path):
    early, late = pieces(RECENT, 2, tmp_path)
    cluster.run("send", early)
    work_to_the_end(cluster)
    published = cluster.recorded()["hot-topics"]
    cluster.run("send", late)
    expire(cluster, 0.8)
    failure = cluster.run("worker", status=1)
    assert "lost to retention" in failure and "hotvent rebuild" in failure

    assert "is missing: " in cluster.run("rebuild")
    work_to_the_end(cluster)
    after = cluster.recorded()["hot-topics"]
    assert after[: len(published)] == published and len(after) > len(published)


def test_a_damaged_changelog_is_an_error_and_a_rebuild_mends_it(
    cluster, recent_file, recent_sample
):
    cluster.run("send", recent_file)
    work_to_the_end(cluster)
    state = cluster.topics.state
    last = {message.key: message.value for message in messages(cluster, state)}
    key = next(key for key, value in last.items() if value and key.startswith(b"head/"))
    with producer(cluster) as client:
        client.send(state, b"garbled", key)
    failure = cluster.run("worker", status=1)
    assert "state is damaged" in failure and "hotvent rebuild" in failure
    cluster.run("rebuild")
    work_to_the_end(cluster)
    assert cluster.recorded() == recent_sample
