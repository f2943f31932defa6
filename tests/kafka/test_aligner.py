"""The rules of time, on the aligner and the processors alone."""

from datetime import UTC, datetime
from functools import partial
from unittest.mock import patch

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotvent.analysis.channels import with_channel
from hotvent.analysis.records import Article, Engagement, TermRow, Tombstone
from hotvent.analysis.segmenter import Segmenter
from hotvent.batch.pipeline import play
from hotvent.config.loading import load_settings
from hotvent.config.values import DAY, HOUR
from hotvent.streams.decoding import Decoder
from hotvent.streams.kafka.messages import (
    Batch,
    ControlMessage,
    NeedsRebuild,
    Route,
    SegmentedRecord,
    unpack,
)
from hotvent.streams.kafka.processing import routing
from hotvent.streams.kafka.processing.aligner import MAX_LEAD, WatermarkAligner
from hotvent.streams.kafka.processing.processors import (
    ChannelProcessor,
    Closed,
    Forward,
    StreamProcessor,
    TooOld,
)
from hotvent.streams.watermarks import with_watermarks
from tests.kafka.helpers import RECENT, lines_of

SETTINGS = load_settings(overrides={"every": "1h"})
NOW = 1_900_000_800  # on a whole hour
PAST = NOW - 1000 * DAY
SEGMENTER = Segmenter(SETTINGS)
RECORDS = [Decoder(SETTINGS).record(row) for row in RECENT[-60:]]
ROWS = SEGMENTER.rows(RECORDS)


def is_even(item):
    """Whether it is in the channel of the articles with even ids."""
    return not isinstance(item, Article | TermRow) or item.id[-1] in "02468"


WHOLE_LINES = lines_of(play(with_watermarks(RECORDS, SETTINGS), SETTINGS))
EVEN_LINES = lines_of(play(filter(is_even, with_watermarks(RECORDS, SETTINGS)), SETTINGS))


def entry(offset, row, arrival=NOW, sets_clock=True):
    made = SegmentedRecord(offset, arrival, sets_clock)
    made.row = row
    made.routes = bytes([Route.TAKE, Route.TAKE if is_even(row) else Route.SKIP])
    return made


def article(time):
    moment = datetime.fromtimestamp(time, UTC)
    return SEGMENTER.rows([Article(id=str(time), title=f"新闻{time}", published_at=moment)])[0]


class Partitions:
    """Two partitions, fed by hand."""

    def __init__(self, taker=None):
        self.taker, self.offsets, self.now = taker or WatermarkAligner(SETTINGS), [0, 0], NOW
        self.outcomes, self.topic_id = [], "id"

    @property
    def closed(self):
        return self.taker.progress().closed

    def feed(self, partition, *rows, idle=False, sets_clock=True):
        start = self.offsets[partition]
        self.offsets[partition] += len(rows)
        rows = [article(row) if isinstance(row, int) else row for row in rows]
        batch = Batch(
            partition=f"news/{partition}",
            start=start,
            end=self.offsets[partition],
            entries=[entry(n, row, self.now, sets_clock) for n, row in enumerate(rows, start)],
            read_at=self.now,
            idle_at=self.now if idle else 0,
            partitions={"news": 2},
            topic_ids={"news": self.topic_id},
        )
        self.outcomes += self.taker.take(batch)

    def begin_a_send(self):
        offsets = {f"news/{partition}": offset for partition, offset in enumerate(self.offsets)}
        self.outcomes += self.taker.take(
            ControlMessage(kind="begin", offsets=offsets, written_at=self.now)
        )

    def idle_for(self, seconds, partitions=(0, 1)):
        for step in (0, seconds // 2, seconds - seconds // 2):
            self.now += step
            for partition in partitions:
                self.feed(partition, idle=True)


def test_a_tick_closes_when_the_slowest_partition_has_passed_it_and_the_lateness():
    partitions = Partitions()
    partitions.feed(0, PAST + 10, PAST + 5 * HOUR)
    partitions.feed(1, PAST + HOUR + 29)
    assert partitions.closed < PAST + HOUR
    partitions.feed(1, PAST + HOUR + 30)
    assert partitions.closed == PAST + HOUR


def test_an_idle_partition_stalls_nothing_but_a_silent_one_does():
    partitions = Partitions()
    partitions.feed(0, PAST, PAST + 5 * HOUR)
    partitions.feed(1)
    partitions.idle_for(DAY, partitions=[0])
    assert (partitions.closed, partitions.taker.progress().slowest) == (0, ["news/1"])
    partitions.idle_for(DAY)
    assert partitions.closed == PAST + 5 * HOUR - 30  # and history never follows the wall clock


def test_a_partition_that_is_idle_for_an_instant_does_not_make_its_next_record_late():
    partitions = Partitions()
    partitions.feed(0, PAST, PAST + 5 * HOUR)
    partitions.feed(1, idle=True)
    partitions.feed(1, idle=True)
    assert partitions.closed == 0


def test_a_live_stream_follows_the_wall_clock_unless_a_send_is_open():
    partitions = Partitions()
    partitions.feed(0, NOW - DAY)
    partitions.idle_for(2 * HOUR + 30)
    assert partitions.closed == NOW + 2 * HOUR
    partitions.begin_a_send()
    partitions.idle_for(DAY)
    assert partitions.closed == NOW + 2 * HOUR
    partitions.feed(1, partitions.now)  # someone else writes, long after: the send was abandoned
    partitions.idle_for(4)
    assert partitions.closed - (NOW + 2 * HOUR + DAY) in range(5)


@pytest.mark.parametrize(("time", "sets_clock"), [(NOW, False), (PAST + 400 * DAY, True)])
def test_a_date_ahead_of_its_arrival_or_a_lone_leap_does_not_move_the_clock(time, sets_clock):
    partitions = Partitions()
    partitions.feed(0, PAST + 60)
    partitions.feed(0, time, sets_clock=sets_clock)
    partitions.idle_for(60)
    assert partitions.closed == PAST + 30


def test_a_gap_is_believed_at_the_second_record_and_a_wrong_zone_at_the_twentieth():
    partitions = Partitions()
    partitions.feed(0, PAST, PAST + 400 * DAY, PAST + 401 * DAY)
    partitions.idle_for(60)
    assert partitions.closed == PAST + 401 * DAY - 30
    partitions = Partitions()
    partitions.feed(0, PAST)
    partitions.feed(0, *[NOW] * 20, sets_clock=False)
    partitions.idle_for(4)
    assert partitions.taker.progress().live


def test_the_wall_clock_waits_for_more_history_and_the_longer_the_older_that_is():
    partitions = Partitions()
    for days in (4, 3, 2, 1):
        partitions.feed(days % 2, NOW - days * DAY)
        partitions.idle_for(days * 50)
        assert partitions.closed == NOW - days * DAY - 30
    partitions.feed(
        0, partitions.now
    )  # the other partition's share of the last day is still on its way
    assert partitions.closed == NOW - DAY - 30
    partitions.idle_for(HOUR + 30)
    assert partitions.closed >= NOW + HOUR


def test_a_source_that_is_always_hours_behind_is_live():
    partitions = Partitions()
    for _ in range(30):
        partitions.feed(0, partitions.now - 8 * HOUR)
        partitions.idle_for(1)
    assert partitions.taker.progress().live


def test_a_send_from_a_fast_clock_closes_no_tick_of_the_future():
    partitions = Partitions()
    partitions.feed(0, NOW - 10)
    partitions.feed(1)
    control = ControlMessage(
        kind="step", offsets={"news/0": 1}, time=NOW + DAY, written_at=NOW + DAY
    )
    list(partitions.taker.take(control))
    assert NOW <= partitions.closed <= NOW + 1


def test_rows_of_a_deleted_topic_still_count_and_its_stragglers_do_not():
    partitions = Partitions(StreamProcessor(SETTINGS))
    partitions.topic_id = "old"
    partitions.feed(0, PAST, PAST + 1, PAST + 2)
    partitions.topic_id, partitions.offsets = "new", [0, 0]
    partitions.feed(0, PAST + 3)
    partitions.topic_id, partitions.offsets = "old", [1, 0]  # from a worker that had been frozen
    partitions.feed(0, PAST + 1, PAST + 2)
    partitions.topic_id, partitions.offsets = "new", [1, 0]
    partitions.feed(0, PAST + 4, PAST + HOUR + 30)
    partitions.idle_for(60)
    (closed,) = partitions.outcomes
    assert (closed.tick.terms.articles, closed.stamp.offsets) == (5, {"news/0": 3, "news/1": 0})


def test_only_a_partition_far_ahead_is_told_to_wait():
    partitions = Partitions()
    counts = [
        Engagement("a", datetime.fromtimestamp(PAST + n, UTC), n) for n in range(2 * MAX_LEAD)
    ]
    partitions.feed(0, *counts)
    partitions.feed(1, PAST)
    assert partitions.taker.progress().ahead == ["news/0"]
    partitions.feed(1, PAST + 2 * MAX_LEAD)
    assert partitions.taker.progress().ahead == []


def test_a_batch_after_a_gap_is_asked_for_again():
    partitions = Partitions()
    partitions.feed(0, PAST)
    partitions.offsets[0] = 5
    partitions.feed(0, PAST + 1)
    progress = partitions.taker.progress()
    assert (progress.broken, progress.offsets) == (["news/0"], {"news/0": 1})
    partitions.offsets[0] = 1
    partitions.feed(0, PAST + 1)
    assert partitions.taker.progress().broken == []


def test_a_late_article_waits_for_the_next_tick_and_an_expired_one_is_rejected():
    partitions = Partitions(StreamProcessor(load_settings()))
    partitions.feed(0, NOW - 10)
    partitions.idle_for(40 * 60 + 30)
    partitions.outcomes.clear()
    partitions.feed(1, NOW + 300, NOW - 13 * DAY)
    partitions.idle_for(60)
    rejected, closed = partitions.outcomes
    assert rejected == TooOld("news/1", [1])
    assert (closed.tick.at.timestamp(), closed.tick.terms.articles) == (NOW + 41 * 60, 2)


def test_a_tombstone_in_history_counts_at_its_partitions_time():
    partitions = Partitions(StreamProcessor(SETTINGS))
    partitions.feed(0, PAST, PAST + 1)
    partitions.feed(0, Tombstone(str(PAST), datetime.fromtimestamp(NOW, UTC)), sets_clock=False)
    partitions.feed(0, PAST + HOUR + 30)
    partitions.idle_for(60)
    assert [closed.tick.terms.articles for closed in partitions.outcomes] == [1]


def test_another_format_names_the_way_out():
    with pytest.raises(NeedsRebuild, match="hotvent rebuild"):
        unpack(msgspec.msgpack.encode({"type": "batch/2"}), Batch)


def scattered(random, count):
    """Yield the messages of one send, as workers might interleave, cut and repeat them."""
    partitions, controls = [[] for _ in range(count)], []

    def control(kind, time):
        offsets = {f"news/{n}": len(rows) for n, rows in enumerate(partitions)}
        return ControlMessage(kind=kind, offsets=offsets, time=time, written_at=NOW)

    yield control("begin", 0)
    for row in ROWS:
        partitions[sum(row.id.encode()) % count].append(row)
        controls += [control("step", row.time)] * (random.random() < 0.1)
    controls.append(control("end", ROWS[-1].time + 1))
    sent = [-1] * count
    while unread := [n for n in range(count) if sent[n] < len(partitions[n])]:
        if controls and random.random() < 0.2:
            yield controls.pop(0)
        n = random.choice(unread)
        start = max(0, sent[n] - random.choice([0, 0, 3]))
        sent[n] = end = min(len(partitions[n]), start + random.randint(0, 12))
        entries = [entry(offset, partitions[n][offset]) for offset in range(start, end)]
        place = {
            "partition": f"news/{n}",
            "start": start,
            "end": end,
            "partitions": {"news": count},
        }
        yield Batch(**place, entries=entries, read_at=NOW)
    yield from controls


def restored(stored, processor, make):
    """Save a processor into `stored`, and return a new one from there."""
    parts = {name: part or stored[name] for name, part in processor.save(stored).items()}
    stored.clear()
    stored |= parts
    return make(parts)


def ticks_in(outcomes):
    return [outcome.tick for outcome in outcomes if isinstance(outcome, Closed)]


@settings(max_examples=20)
@given(st.randoms(use_true_random=True), st.integers(1, 5))
def test_any_partitions_batches_repeats_and_restores_give_the_ticks_of_replay(random, count):
    new_stream = partial(StreamProcessor, SETTINGS, channels={"even": 1})
    new_channel = partial(ChannelProcessor, SETTINGS, "even")
    stream, stored, ticks, releases = new_stream(), {}, [], []
    with patch.object(routing, "BATCH_BYTES", random.choice([1, 5000, 10**6])):
        for message in scattered(random, count):
            outcomes = list(stream.process(msgspec.msgpack.encode(message)))
            ticks += ticks_in(outcomes)
            releases += [r.value for o in outcomes if isinstance(o, Forward) for r in o.records]
            if random.random() < 0.1:
                stream = restored(stored, stream, new_stream)
    assert lines_of(ticks) == WHOLE_LINES

    channel, stored, ticks = new_channel(), {}, []
    for index, release in enumerate(releases):
        for value in (release, random.choice(releases[: index + 1])):
            ticks += ticks_in(channel.process(value))
        if random.random() < 0.05:
            channel = restored(stored, channel, new_channel)
    assert lines_of(with_channel(tick, "all") for tick in ticks) == EVEN_LINES
