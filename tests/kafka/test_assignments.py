"""Whatever is repeated or comes late, an article's last record is that of its newest tick."""

import asyncio
from datetime import timedelta
from threading import Event

import msgspec
import pytest
from msgspec.structs import replace

from hotvent.analysis.records import Tombstone
from hotvent.analysis.snapshots import Assignment
from hotvent.streams.kafka.clients import producer
from hotvent.streams.kafka.feed import following
from hotvent.streams.kafka.messages import Stamp
from hotvent.streams.kafka.recorder import record_outputs
from hotvent.streams.kafka.tick_writer import TickWriter
from tests.kafka.helpers import create_topics, messages
from tests.web.made import at, tick


def made(hour, withdrawn=(), **topic_ids):
    fields = {"title": "标题", "lead": "", "source": "", "author": None, "url": ""}
    return replace(
        tick(at(hour), "大桥"),
        assignments=[
            Assignment(id=name, published_at=at(), participants=None, topic_id=topic_id, **fields)
            for name, topic_id in topic_ids.items()
        ],
        withdrawals=[Tombstone(name, at(hour) - timedelta(minutes=5)) for name in withdrawn],
    )


TICKS = [made(1, a=None, b="x"), made(2, a="x", c=None), made(3, ["b"], c="y"), made(4, d="y")]
LINES = [msgspec.json.encode(one) for t in TICKS for one in (*t.assignments, *t.withdrawals)]
LAST = {b"a": LINES[2], b"b": None, b"c": LINES[4], b"d": LINES[6]}


@pytest.fixture
def new_writer(cluster):
    create_topics(cluster)
    with producer(cluster.settings) as client:

        async def deliver(records):
            receipts = [client.send(r.topic, r.value, r.key, r.headers) for r in records]
            return [receipt.get() for receipt in receipts]

        yield lambda: TickWriter(cluster.settings, deliver)


def flush(writer, ticks, answers=(True, True)):
    answers = iter(answers)
    writer.unsent += [(one, Stamp(one.at, 3600, {})) for one in ticks]
    return asyncio.run(writer.flush(lambda: asyncio.sleep(0, next(answers))))


def last_of_each_key(cluster):
    return {message.key: message.value for message in messages(cluster, cluster.topics.assignments)}


def recorded_lines(cluster):
    (stop := Event()).set()
    record_outputs(cluster.settings, cluster.folder, stop)
    return (cluster.folder / "assignments.jsonl").read_bytes().splitlines()


def followed(cluster, position=None):
    with following(cluster.settings, position) as feed:
        ticks = []
        while not feed.caught_up:
            ticks += feed.poll()
    return ticks, feed.position


def test_ticks_that_a_crash_repeats_are_recorded_once_and_followed_whole(cluster, new_writer):
    flush(crashed := new_writer(), TICKS[:3])
    first, position = followed(cluster)
    assert crashed.is_last_writer()
    flush(new_writer(), TICKS[1:])
    assert not crashed.is_last_writer()
    assert (first, followed(cluster, position)[0]) == (TICKS[:3], TICKS[1:])
    assert followed(cluster)[0] == TICKS[:3] + TICKS[1:]
    assert last_of_each_key(cluster) == LAST
    assert recorded_lines(cluster) == LINES

    cluster.run("rebuild")
    assert recorded_lines(cluster) == [] and not any(last_of_each_key(cluster).values())
    flush(new_writer(), again := [made(1, a="z")])
    assert followed(cluster)[0][-1:] == again


def test_a_worker_that_wakes_from_a_freeze_cannot_bring_back_a_withdrawn_article(
    cluster, new_writer
):
    aware, unaware = new_writer(), new_writer()
    flush(new_writer(), TICKS)
    assert not flush(aware, TICKS[:2], [False]) and len(aware.unsent) == 2
    assert len(messages(cluster, cluster.topics.assignments)) == len(LINES)
    flush(unaware, TICKS[:2], [True, False])
    assert last_of_each_key(cluster) == LAST
    assert recorded_lines(cluster) == LINES
