"""The rules of time, on the window agent's logic alone."""

from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotvent.agents.timeline import LEAD, Timeline
from hotvent.agents.window import Closed, TooOld, Window
from hotvent.analysis.records import Article, Engagement, Tombstone
from hotvent.analysis.segmenter import Segmenter
from hotvent.batch.pipeline import play
from hotvent.config.loading import load_settings
from hotvent.config.values import DAY, HOUR
from hotvent.streams.decoding import Decoder
from hotvent.streams.kafka.messages import Batch, Entry, Mark, NeedsRebuild, unpack
from hotvent.streams.watermarks import with_watermarks
from tests.kafka.helpers import RECENT, lines_of

SETTINGS = load_settings(overrides={"every": "1h"})
NOW = 1_900_000_800  # on a whole hour
PAST = NOW - 1000 * DAY
SEGMENTER = Segmenter(SETTINGS)
RECORDS = [Decoder(SETTINGS).record(row) for row in RECENT[-60:]]
ROWS = SEGMENTER.rows(RECORDS)


def entry(offset, row, arrival=NOW, sets_clock=True):
    made = Entry(offset, arrival, sets_clock)
    made.row = row
    return made


def article(time):
    moment = datetime.fromtimestamp(time, UTC)
    return SEGMENTER.rows([Article(id=str(time), title=f"新闻{time}", published_at=moment)])[0]


class Lanes:
    """Two partitions, fed by hand."""

    def __init__(self, taker=None):
        self.taker, self.offsets, self.now = taker or Timeline(SETTINGS), [0, 0], NOW
        self.outcomes, self.topic_id = [], "id"

    @property
    def closed(self):
        return self.taker.progress().closed

    def feed(self, lane, *rows, idle=False, sets_clock=True):
        start = self.offsets[lane]
        self.offsets[lane] += len(rows)
        rows = [article(row) if isinstance(row, int) else row for row in rows]
        batch = Batch(
            lane=f"news/{lane}",
            start=start,
            end=self.offsets[lane],
            entries=[entry(n, row, self.now, sets_clock) for n, row in enumerate(rows, start)],
            read_at=self.now,
            idle_at=self.now if idle else 0,
            partitions={"news": 2},
            topic_ids={"news": self.topic_id},
        )
        self.outcomes += self.taker.take(batch)

    def begin_a_send(self):
        offsets = {f"news/{lane}": offset for lane, offset in enumerate(self.offsets)}
        self.outcomes += self.taker.take(Mark(kind="begin", offsets=offsets, written_at=self.now))

    def idle_for(self, seconds, lanes=(0, 1)):
        for step in (0, seconds // 2, seconds - seconds // 2):
            self.now += step
            for lane in lanes:
                self.feed(lane, idle=True)


def test_a_tick_closes_when_the_slowest_lane_has_passed_it_and_the_lateness():
    lanes = Lanes()
    lanes.feed(0, PAST + 10, PAST + 5 * HOUR)
    lanes.feed(1, PAST + HOUR + 29)
    assert lanes.closed < PAST + HOUR
    lanes.feed(1, PAST + HOUR + 30)
    assert lanes.closed == PAST + HOUR


def test_an_idle_lane_stalls_nothing_but_a_silent_one_does():
    lanes = Lanes()
    lanes.feed(0, PAST, PAST + 5 * HOUR)
    lanes.feed(1)
    lanes.idle_for(DAY, lanes=[0])
    assert (lanes.closed, lanes.taker.progress().slowest) == (0, ["news/1"])
    lanes.idle_for(DAY)
    assert lanes.closed == PAST + 5 * HOUR - 30  # and history never follows the wall clock


def test_a_lane_that_is_idle_for_an_instant_does_not_make_its_next_record_late():
    lanes = Lanes()
    lanes.feed(0, PAST, PAST + 5 * HOUR)
    lanes.feed(1, idle=True)
    lanes.feed(1, idle=True)
    assert lanes.closed == 0


def test_a_live_stream_follows_the_wall_clock_unless_a_send_is_open():
    lanes = Lanes()
    lanes.feed(0, NOW - DAY)
    lanes.idle_for(2 * HOUR + 30)
    assert lanes.closed == NOW + 2 * HOUR
    lanes.begin_a_send()
    lanes.idle_for(DAY)
    assert lanes.closed == NOW + 2 * HOUR
    lanes.feed(1, lanes.now)  # someone else writes, long after: the send was abandoned
    lanes.idle_for(4)
    assert lanes.closed - (NOW + 2 * HOUR + DAY) in range(5)


@pytest.mark.parametrize(("time", "sets_clock"), [(NOW, False), (PAST + 400 * DAY, True)])
def test_a_date_ahead_of_its_arrival_or_a_lone_leap_does_not_move_the_clock(time, sets_clock):
    lanes = Lanes()
    lanes.feed(0, PAST + 60)
    lanes.feed(0, time, sets_clock=sets_clock)
    lanes.idle_for(60)
    assert lanes.closed == PAST + 30


def test_a_gap_is_believed_at_the_second_record_and_a_wrong_zone_at_the_twentieth():
    lanes = Lanes()
    lanes.feed(0, PAST, PAST + 400 * DAY, PAST + 401 * DAY)
    lanes.idle_for(60)
    assert lanes.closed == PAST + 401 * DAY - 30
    lanes = Lanes()
    lanes.feed(0, PAST)
    lanes.feed(0, *[NOW] * 20, sets_clock=False)
    lanes.idle_for(4)
    assert lanes.taker.progress().live


def test_the_wall_clock_waits_for_more_history_and_the_longer_the_older_that_is():
    lanes = Lanes()
    for days in (4, 3, 2, 1):
        lanes.feed(days % 2, NOW - days * DAY)
        lanes.idle_for(days * 50)
        assert lanes.closed == NOW - days * DAY - 30
    lanes.feed(0, lanes.now)  # the other lane's share of the last day is still on its way
    assert lanes.closed == NOW - DAY - 30
    lanes.idle_for(HOUR + 30)
    assert lanes.closed >= NOW + HOUR


def test_a_source_that_is_always_hours_behind_is_live():
    lanes = Lanes()
    for _ in range(30):
        lanes.feed(0, lanes.now - 8 * HOUR)
        lanes.idle_for(1)
    assert lanes.taker.progress().live


def test_a_send_from_a_fast_clock_closes_no_tick_of_the_future():
    lanes = Lanes()
    lanes.feed(0, NOW - 10)
    lanes.feed(1)
    mark = Mark(kind="step", offsets={"news/0": 1}, time=NOW + DAY, written_at=NOW + DAY)
    list(lanes.taker.take(mark))
    assert NOW <= lanes.closed <= NOW + 1


def test_rows_of_a_deleted_topic_still_count_and_its_stragglers_do_not():
    lanes = Lanes(Window(SETTINGS))
    lanes.topic_id = "old"
    lanes.feed(0, PAST, PAST + 1, PAST + 2)
    lanes.topic_id, lanes.offsets = "new", [0, 0]
    lanes.feed(0, PAST + 3)
    lanes.topic_id, lanes.offsets = "old", [1, 0]  # from a worker that had been frozen
    lanes.feed(0, PAST + 1, PAST + 2)
    lanes.topic_id, lanes.offsets = "new", [1, 0]
    lanes.feed(0, PAST + 4, PAST + HOUR + 30)
    lanes.idle_for(60)
    (closed,) = lanes.outcomes
    assert (closed.tick.terms.articles, closed.stamp.offsets) == (5, {"news/0": 3, "news/1": 0})


def test_only_a_lane_far_ahead_is_told_to_wait():
    lanes = Lanes()
    counts = [Engagement("a", datetime.fromtimestamp(PAST + n, UTC), n) for n in range(2 * LEAD)]
    lanes.feed(0, *counts)
    lanes.feed(1, PAST)
    assert lanes.taker.progress().ahead == ["news/0"]
    lanes.feed(1, PAST + 2 * LEAD)
    assert lanes.taker.progress().ahead == []


def test_a_batch_after_a_gap_is_asked_for_again():
    lanes = Lanes()
    lanes.feed(0, PAST)
    lanes.offsets[0] = 5
    lanes.feed(0, PAST + 1)
    progress = lanes.taker.progress()
    assert (progress.broken, progress.offsets) == (["news/0"], {"news/0": 1})
    lanes.offsets[0] = 1
    lanes.feed(0, PAST + 1)
    assert lanes.taker.progress().broken == []


def test_a_late_article_waits_for_the_next_tick_and_an_expired_one_is_rejected():
    lanes = Lanes(Window(load_settings()))
    lanes.feed(0, NOW - 10)
    lanes.idle_for(40 * 60 + 30)
    lanes.outcomes.clear()
    lanes.feed(1, NOW + 300, NOW - 13 * DAY)
    lanes.idle_for(60)
    rejected, closed = lanes.outcomes
    assert rejected == TooOld("news/1", [1])
    assert (closed.tick.at.timestamp(), closed.tick.terms.articles) == (NOW + 41 * 60, 2)


def test_a_tombstone_in_history_counts_at_its_lanes_time():
    lanes = Lanes(Window(SETTINGS))
    lanes.feed(0, PAST, PAST + 1)
    lanes.feed(0, Tombstone(str(PAST), datetime.fromtimestamp(NOW, UTC)), sets_clock=False)
    lanes.feed(0, PAST + HOUR + 30)
    lanes.idle_for(60)
    assert [closed.tick.terms.articles for closed in lanes.outcomes] == [1]


def test_another_format_names_the_way_out():
    with pytest.raises(NeedsRebuild, match="hotvent rebuild"):
        unpack(msgspec.msgpack.encode({"type": "batch/2"}), Batch)


def scattered(random, count):
    """Yield the messages of one send, as workers might interleave, cut and repeat them."""
    lanes, marks = [[] for _ in range(count)], []

    def mark(kind, time):
        offsets = {f"news/{n}": len(rows) for n, rows in enumerate(lanes)}
        return Mark(kind=kind, offsets=offsets, time=time, written_at=NOW)

    yield mark("begin", 0)
    for row in ROWS:
        lanes[sum(row.id.encode()) % count].append(row)
        marks += [mark("step", row.time)] * (random.random() < 0.1)
    marks.append(mark("end", ROWS[-1].time + 1))
    sent = [-1] * count
    while unread := [n for n in range(count) if sent[n] < len(lanes[n])]:
        if marks and random.random() < 0.2:
            yield marks.pop(0)
        n = random.choice(unread)
        start = max(0, sent[n] - random.choice([0, 0, 3]))
        sent[n] = end = min(len(lanes[n]), start + random.randint(0, 12))
        entries = [entry(offset, lanes[n][offset]) for offset in range(start, end)]
        place = {"lane": f"news/{n}", "start": start, "end": end, "partitions": {"news": count}}
        yield Batch(**place, entries=entries, read_at=NOW)
    yield from marks


@settings(max_examples=20)
@given(st.randoms(use_true_random=True), st.integers(1, 5))
def test_any_partitions_batches_repeats_and_restores_give_the_ticks_of_replay(random, count):
    window, stored, ticks = Window(SETTINGS), {}, []
    for message in scattered(random, count):
        outcomes = window.take(unpack(msgspec.msgpack.encode(message), Batch | Mark))
        ticks += [outcome.tick for outcome in outcomes if isinstance(outcome, Closed)]
        if random.random() < 0.1:
            stored = {name: part or stored[name] for name, part in window.save(stored).items()}
            window = Window(SETTINGS, stored)
    assert lines_of(ticks) == lines_of(play(with_watermarks(RECORDS, SETTINGS), SETTINGS))
