"""Ids and lives of topics."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hotvent.analysis.topics.tracking import Tracker
from hotvent.analysis.vectors.clustering import bisecting_hac
from tests.detector.streams import chatter, detect, story, when


def test_a_running_story_keeps_its_id_and_label_then_ends_once():
    _, ticks = detect(*chatter(8), *story("青石岭", "flood", when(4, 9), count=30))
    listed = [topic for tick in ticks for topic in tick.topics.topics if "青石岭" in topic.terms]
    assert len({topic.id for topic in listed}) == 1
    assert len({topic.label for topic in listed[:20]}) == 1
    assert [*dict.fromkeys(topic.stage for topic in listed)][:2] == ["birth", "growth"]
    assert listed[-1].stage == "recession"

    ((at, ended),) = [
        (tick.at, topic) for tick in ticks for topic in tick.topics.ended if "青石岭" in topic.terms
    ]
    assert (ended.id, ended.entered_at, sum(ended.timeline.counts)) == (
        listed[0].id,
        when(4, 10),
        30,
    )
    assert ended.period.start == when(3, 22)
    assert ended.period.end == at == ended.left_at + (when(0, 6) - when())


def test_a_story_that_returns_gets_its_id_back():
    first, second = (story("青石岭", "flood", when(day, 9), tag=str(day)) for day in (4, 9))
    _, ticks = detect(*chatter(10), *first, *second)
    before, after = (
        next(tick for tick in ticks if tick.at == when(day, 12)).topics.topics[0] for day in (4, 9)
    )
    assert (after.id, after.entered_at) == (before.id, when(9, 10))
    assert {topic.stage for tick in ticks[-24:] for topic in tick.topics.topics} >= {"growth"}
    assert "birth" not in [topic.stage for tick in ticks[-24:] for topic in tick.topics.topics]


def follow(tracker, now, stories):
    tracks = tracker.follow(now, stories, lambda _: {})
    for track, serials in zip(tracks, stories, strict=True):
        track.serials, track.topic = serials, object()
    return tracks


def test_a_merge_and_a_split_name_the_ids_they_came_from():
    tracker = Tracker([])
    large, small = follow(tracker, 1, [[1, 2, 3, 4, 5, 6], [7, 8]])
    (merged,) = follow(tracker, 2, [[1, 2, 3, 4, 5, 6, 7, 8]])
    assert (merged.id, merged.merged_from) == (large.id, [small.id])
    rest, branch = follow(tracker, 3, [[1, 2, 3, 4, 7, 8], [5, 6, 9]])
    assert (rest.id, branch.split_from) == (large.id, large.id)


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_clustering_recovers_planted_groups(seed, groups):
    rng = np.random.default_rng(seed)
    planted = rng.integers(groups, size=40)
    vectors = np.eye(60)[planted] + rng.normal(0, 0.04, (40, 60)).clip(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    labels = bisecting_hac(vectors @ vectors.T, cohesion=0.6, link=0.4)
    assert ((labels == labels[:, None]) == (planted == planted[:, None])).all()


def test_bisection_cuts_a_chain_that_links_two_groups():
    vectors = np.array([[1, 0]] * 4 + [[0.8, 0.6]] + [[0, 1]] * 4)
    assert bisecting_hac(vectors @ vectors.T, 0.5, 0.5).tolist() == [0] * 5 + [1] * 4
