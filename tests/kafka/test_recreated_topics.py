"""A topic that is deleted and made anew is never read from the offsets of the old one."""

from types import SimpleNamespace

import pytest

from hotvent.config.errors import HotventError
from hotvent.streams.kafka.topics import described
from tests.kafka.helpers import RECENT_ARTICLES, await_progress, pieces, replayed, write_lines


def test_a_new_input_topic_is_read_from_its_start_and_the_state_stays(cluster, tmp_path):
    first, second, *rest = pieces(RECENT_ARTICLES, 4, tmp_path)
    worker = cluster.start("worker")
    cluster.run("send", first, "--wait")
    cluster.recreate(cluster.topics.articles, partitions=2)
    cluster.run("send", second, "--wait", seconds=60)
    assert worker.end() == 0

    cluster.recreate(cluster.topics.articles, partitions=1)
    sender = cluster.start("send", *rest, "--wait")
    worker = cluster.start("worker")
    assert sender.wait(60) == 0
    expected = replayed([first, second, *rest])
    assert cluster.recorded() == expected
    assert f"{cluster.topics.articles} was made anew" in cluster.run("status")
    assert "less history" in cluster.run("record", "--inputs", "--exit", "--out", tmp_path)

    assert worker.end() == 0
    assert "is missing" in cluster.run("rebuild")
    cluster.start("worker")
    await_progress(cluster, lambda progress: progress.closed and not progress.sending)
    after = cluster.recorded()["hot-terms"]
    kept = len(replayed([first, second])["hot-terms"])
    assert after[:kept] == expected["hot-terms"][:kept] and len(after) == len(expected["hot-terms"])


def test_a_new_rows_topic_needs_a_rebuild(cluster, tmp_path):
    worker = cluster.start("worker")
    cluster.run("send", write_lines(tmp_path / "few.jsonl", RECENT_ARTICLES[:5]), "--wait")
    cluster.recreate(cluster.topics.rows, partitions=1)
    worker.logged("worker restarts")
    assert worker.end() == 0
    failure = cluster.run("worker", status=1, seconds=60)
    assert f"{cluster.topics.rows} was made anew" in failure and "hotvent rebuild" in failure


def test_a_kafka_without_topic_ids_is_refused():
    before_2_8 = [{"error_code": 0, "name": "news", "partitions": [{"partition_index": 0}]}]
    with pytest.raises(HotventError, match=r"Kafka 2\.8 or later"):
        described(SimpleNamespace(describe_topics=lambda _: before_2_8), ["news"])
