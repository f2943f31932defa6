"""Ids and lives of topics."""

from itertools import pairwise
from operator import le

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from msgspec.json import encode
from msgspec.structs import replace

from hotvent import Article, Tombstone
from hotvent.analysis.vectors.clustering import bisecting_hac
from tests.detector.streams import DETAILS, chatter, count, detect, last_tick, story, topic_of, when

STORIES = [("青石岭", "flood"), ("天枢号", "launch")]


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


def topics_of(ticks, article_id):
    return [topic for tick in ticks if (topic := topic_of(tick, article_id))]


def test_a_story_of_many_sides_is_one_topic_with_aspects():
    sides = [
        article
        for number, kind in enumerate(DETAILS)
        for article in story("青石岭，青石岭", kind, when(5, 6 + number), count=20)
    ]
    _, ticks = detect(*chatter(7), *sides)
    (topic,) = next(tick for tick in ticks if tick.at == when(5, 20)).topics.topics
    assert (topic.article_count, len(topic.aspects)) == (60, 3)
    for topic in (topic for tick in ticks for topic in tick.topics.topics):
        assert sum(side.article_count for side in topic.aspects) <= topic.article_count


def test_a_story_that_fills_the_stream_takes_in_the_hashtags_of_its_name():
    prayers = [
        Article(id=f"tag-{n}", title=f"#PrayForKalvoria {word}", published_at=when(5, 9, n))
        for n, word in enumerate(["tonight", "friends", "heartbroken", "awful", "hope", "sad"] * 2)
    ]
    tick = last_tick(*chatter(6), *story("Kalvoria", "flood", when(5, 2), count=30), *prayers)
    assert [topic.article_count for topic in tick.topics.topics] == [42]


def test_a_merge_says_which_topic_took_over_which_and_when():
    flood = list(story("青石岭", "flood", when(5, 2), count=8))
    launch = list(story("天枢号", "launch", when(5, 4), count=4))
    both = [
        replace(
            one, id=f"both-{n}", title=f"{one.title}，{other.title}", text=one.text + other.text
        )
        for n, (one, other) in enumerate(
            zip(*(story(*each, when(5, 9), 24, tag="b") for each in STORIES), strict=True)
        )
    ]
    _, ticks = detect(*chatter(6), *flood, *launch, *both)
    large, small = (topics_of(ticks, f"{kind}-0")[0].id for kind in ("flood", "launch"))
    ((tick, ended),) = [(t, topic) for t in ticks for topic in t.topics.ended if topic.id == small]
    assert (ended.merged_into, ended.merged_at) == (large, tick.at)
    (topic,) = ticks[-1].topics.topics
    assert (topic.id, topic.merged_from, topic.total_articles) == (large, [small], 36)
    assert {each.topic_id for each in tick.assignments if each.id.startswith("launch")} == {large}


def test_an_id_does_not_drift_to_another_story_of_its_kind():
    first = story("青石岭", "flood", when(4, 9), count=12)
    second = [
        replace(article, published_at=when(4, 12 + number))
        for number, article in enumerate(story("纳瓦尔尼", "flood", when(), count=40, tag="b"))
    ]
    _, ticks = detect(*chatter(7), *first, *second)
    assert topics_of(ticks, "flood-0")[0].id != topics_of(ticks, "floodb-39")[0].id


def test_a_topic_carries_its_whole_life_and_its_timeline_never_shrinks():
    slow = [
        replace(article, published_at=when(4, 9 + 2 * number), source=f"outlet-{number}")
        for number, article in enumerate(story("青石岭", "flood", when(), count=18))
    ]
    wide = story("青石岭", "flood", when(5, 18), count=25, sources=25, tag="b")
    _, ticks = detect(*chatter(6), *slow, *wide)
    topic = topic_of(ticks[-1], "flood-17")
    assert (topic.first_reported_at, topic.total_articles) == (when(4, 9), 43)
    assert (topic.source_count, len(topic.sources), sum(topic.timeline.counts)) == (25, 20, 43)
    lines = [t.timeline for tick in ticks for t in tick.topics.topics if t.id == topic.id]
    for before, after in pairwise(lines):
        assert before.start == after.start and all(map(le, before.counts, after.counts))


def test_a_quiet_night_is_no_recession():
    def by_day(articles):
        return [article for article in articles if article.published_at.hour >= 8]

    steady = story("青石岭", "flood", when(4, 8), count=144)
    tick = last_tick(*by_day(chatter(6, per_day=200)), *by_day(steady), until=when(5, 8))
    assert topic_of(tick, "flood-90").stage == "mature"


def test_assignments_tell_each_articles_topic_as_the_lists_do():
    flood = list(story("青石岭", "flood", when(4, 9), count=30))
    records = [*chatter(7), *flood, count("flood-1", when(4, 20), 70)]
    _, ticks = detect(*records)
    last = {}
    for tick in ticks:
        assert len({each.id for each in tick.assignments}) == len(tick.assignments)
        assert all(last.get(each.id) != each for each in tick.assignments)
        last |= {each.id: each for each in tick.assignments}
        for topic in tick.topics.topics:
            assert {last[article_id].topic_id for article_id in topic.article_ids} == {topic.id}
            own = {topic.id, *topic.merged_from}
            assert topic.total_articles == sum(each.topic_id in own for each in last.values())
    assert len(last) == len(records) - 1
    assert (last["flood-1"].participants, last["chatter-6-0"].topic_id) == (70, None)


def test_an_edit_as_an_article_expires_leaves_it_in_its_topic():
    flood = list(story("青石岭", "flood", when(4, 9)))
    edit = replace(flood[0], text=flood[0].text + "最新", published_at=when(5, 9, 5))
    _, ticks = detect(*chatter(7), *flood, edit)
    last = [each for tick in ticks for each in tick.assignments if each.id == "flood-0"][-1]
    assert last.topic_id == topics_of(ticks, "flood-0")[0].id


def test_a_topic_that_has_left_the_list_ends_without_its_withdrawn_articles():
    small = list(story("青石岭", "flood", when(5, 1), count=14))
    large = [replace(a, published_at=when(5, 6)) for a in story(*STORIES[1], when(), 90, 90)]
    gone = [Tombstone(article.id, when(5, 8)) for article in small[2:]]
    _, ticks = detect(*chatter(6), *small, *large, *gone, ranking__top=1)
    (ended,) = (t for tick in ticks for t in tick.topics.ended if "flood-0" in t.article_ids)
    assert (ended.article_count, sum(ended.sources.values()), ended.aspects) == (2, 2, [])
    assert (ended.label, ended.terms[0]) == (small[0].title, "青石岭")


def test_a_tombstone_takes_every_article_that_came_under_its_id_and_no_other():
    three = [replace(next(story(kind, kind, when(2, n))), id="x") for n, kind in enumerate(DETAILS)]
    other = replace(next(chatter(1, first=2)), id="x~1")
    last = detect(*three)[1][-1].assignments[-1].id
    tick = last_tick(*three, other, Tombstone(last, when(2, 4)), Tombstone("x", when(2, 5)))
    assert tick.terms.articles == 1


def test_a_withdrawn_article_is_not_quoted_when_its_topic_ends_nor_revived():
    flood = list(story("青石岭", "flood", when(4, 9)))
    listed = topics_of(detect(*chatter(7), *flood)[1], "flood-5")[-1]
    gone = next(article for article in flood if article.id == listed.summary[0].id)
    resent = replace(gone, published_at=when(6, 1))
    _, ticks = detect(*chatter(7), *flood, Tombstone(gone.id, when(5, 12)), resent)
    later = [tick for tick in ticks if tick.at > when(5, 12)]
    assert [each.id for tick in later for each in tick.withdrawals] == [gone.id]
    (ended,) = (topic for tick in later for topic in tick.topics.ended)
    assert ended.id == listed.id
    assert f'"{gone.id}"'.encode() not in encode([(t.topics, t.assignments) for t in later])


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
