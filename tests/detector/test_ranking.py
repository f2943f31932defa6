import random

import pytest
from msgspec.structs import replace

from hotvent import Article, Author, Tombstone
from hotvent.analysis.text.keys import keys_of
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.frequencies import WordCounts
from tests.detector.streams import (
    EVERYDAY,
    chatter,
    count,
    detect,
    last_tick,
    names,
    story,
    topic_of,
    when,
)


def test_the_z_score_is_the_excess_over_spread_and_sampling_noise():
    # Three earlier spans of 100 articles with 10, 20 and 30, so p = 0.2. With the prior's 20
    # articles, var = (10² + 0 + 10²) / 100 / 320, and a day of 50 expects 10 ± sqrt(15.625 + 11).
    counts = WordCounts(int(keys_of(["青石岭"])[0]), [10, 20, 60], [100, 100, 150], 30, 50)
    burst = burst_of(counts)
    assert burst.expected == pytest.approx(10)
    assert burst.z_score == pytest.approx(20 / 26.625**0.5, rel=0.002)
    assert burst_of(counts._replace(day=2)).z_score == 0


@pytest.mark.parametrize("sources", [6, 1, 0])
def test_a_story_tops_the_list_however_many_sources_are_named(sources):
    flood = story("青石岭", "flood", when(5, 20), sources=sources)
    tick = last_tick(*chatter(6, sources=sources), *flood)
    assert names(tick)[0] == "青石岭"
    assert tick.topics.topics[0].article_ids == [f"flood-{number}" for number in range(6)]


@pytest.mark.parametrize("gap", [0, 3, 9])
def test_chatter_gives_next_to_nothing_even_after_a_gap(gap):
    _, ticks = detect(*chatter(6), *chatter(2, first=6 + gap))
    assert sum(len(names(tick)) for tick in ticks[-48:]) <= 2


def test_the_first_hours_give_a_list_and_say_how_little_it_rests_on():
    tick = last_tick(*chatter(1), *story("青石岭", "flood", when(0, 2)), until=when(0, 4))
    assert (names(tick)[0], tick.terms.history_hours) == ("青石岭", 4)


def test_a_stray_old_article_is_no_history():
    (stray,) = story("天枢号", "launch", when(0), count=1)
    assert last_tick(stray, *chatter(1, first=4)).terms.history_hours < 36
    assert last_tick(*chatter(5)).terms.history_hours == 120


def test_one_count_cannot_put_a_lone_post_above_a_big_story():
    (post,) = story("天枢号", "launch", when(5, 22), count=1, participants=10**9)
    flood = story("青石岭", "flood", when(5, 20), count=10, participants=100)
    assert names(last_tick(*chatter(6, participants=100), *flood, post))[:2] == ["青石岭", "天枢号"]


def test_a_daily_report_does_not_trend():
    reports = [
        article
        for day in range(8)
        for article in story("青石岭", "flood", when(day, 9), tag=str(day))
    ]
    assert names(last_tick(*chatter(8), *reports)) == []


@pytest.mark.parametrize("padding", ["", "number", "letters", "words", "characters"])
@pytest.mark.parametrize("voice", [{"source": "outlet-1"}, {"author": Author("spammer")}])
def test_one_voice_repeating_a_text_stays_off_the_list(padding, voice):
    rng = random.Random(0)
    pads = {
        "": str,
        "number": lambda: str(rng.random()),
        "letters": lambda: "".join(rng.choices("bcdfghjkl", k=7)),
        "words": lambda: "，".join(rng.sample(EVERYDAY, 5)),
        "characters": lambda: "".join(chr(rng.randrange(0x4E00, 0x6000)) for _ in range(8)),
    }
    spam = [
        Article(
            id=f"spam-{n}",
            title=f"神奇保健品限时秒杀，点击领取优惠券 {pads[padding]()}",
            published_at=when(5, 5, n),
            **voice,
        )
        for n in range(1000)
    ]
    tick = last_tick(*chatter(6), *story("青石岭", "flood", when(5, 20)), *spam)
    assert [topic.terms[0] for topic in tick.topics.topics] == ["青石岭"]


def test_one_source_gains_nothing_by_many_author_names():
    (text,) = story("天枢号", "launch", when(5, 5), count=1)
    spam = [replace(text, id=str(n), author=Author(str(n))) for n in range(300)]
    assert names(last_tick(*chatter(6), *spam)) == []


def test_the_footer_of_a_new_source_is_no_story():
    footer = "。本文版权属于澎湃新闻，未经授权不得转载。责任编辑：值班主编"
    joined = [
        replace(a, id=f"new-{a.id}", text=a.text + footer, source="new", published_at=when(5, n))
        for n, a in enumerate(chatter(1, first=50))
    ]
    assert names(last_tick(*chatter(6), *joined)) == []


@pytest.mark.parametrize("fate", ["edited", "withdrawn", "expired"])
def test_a_syndicated_story_outlives_its_original(fate):
    (original,) = story("青石岭", "flood", when(4 if fate == "expired" else 5, 20), count=1)
    later = {
        "edited": [replace(original, text=original.text + "！", published_at=when(5, 22))],
        "withdrawn": [Tombstone(original.id, when(5, 22))],
    }
    moment = when(5, 19) if fate == "expired" else when(5, 21)
    copies = [replace(original, id=str(n), source=str(n), published_at=moment) for n in range(8)]
    detector, ticks = detect(*chatter(6), original, *copies, *later.get(fate, []))
    evidence = detector.evidence("青石岭")
    assert evidence.term.articles == 8 + (fate == "edited")
    assert 0.5 < evidence.burst < 1  # that of one article
    assert fate == "expired" or names(ticks[-1])[0] == "青石岭"  # yesterday's text is no news


def test_copies_add_breadth_but_no_evidence():
    originals = list(story("青石岭", "flood", when(5, 20), count=3))
    copies = [replace(originals[0], id=f"copy-{n}", source=f"reprint-{n}") for n in range(5)]
    plain, wide = (last_tick(*chatter(6), *originals, *more) for more in ([], copies))
    assert (wide.terms.terms[0].articles, plain.terms.terms[0].articles) == (8, 3)
    assert wide.terms.terms[0].time_factor == plain.terms.terms[0].time_factor
    assert wide.topics.topics[0].article_count == 8
    assert wide.topics.topics[0].heat > 2 * plain.topics.topics[0].heat


@pytest.mark.parametrize(("flood", "launch"), [(50, 80), (80, 50), (10**6, 10**7), (50, None)])
def test_more_participants_lift_a_story(flood, launch):
    def heat(participants):
        records = [
            *chatter(6, participants=launch),
            *story("青石岭", "flood", when(5, 20), participants=participants),
        ]
        return topic_of(last_tick(*records), "flood-0").heat

    assert heat(2 * flood) > heat(flood)


def test_growth_makes_one_article_a_topic_and_a_lifetime_total_does_not():
    (growing,) = story("青石岭", "flood", when(5, 20), count=1, participants=100)
    (reused,) = story("天枢号", "launch", when(5, 20), count=1, participants=9_000_000)
    counts = [count("flood-0", when(5, 22), 90_000), count("launch-0", when(5, 22), 9_000_050)]
    tick = last_tick(*chatter(6, participants=100), growing, reused, *counts)
    assert [topic.article_ids for topic in tick.topics.topics] == [["flood-0"]]
    assert tick.topics.topics[0].participants == 90_000


def test_exploding_counts_make_a_topic_even_of_everyday_words():
    tick = last_tick(*chatter(6, participants=100), count("chatter-5-20", when(5, 22), 50_000))
    assert "chatter-5-20" in tick.topics.topics[0].article_ids


def test_a_first_count_in_a_row_of_its_own_is_no_growth_either():
    counts = [count("launch-0", when(5, 21), 9_000_000), count("launch-0", when(5, 22), 9_000_050)]
    reused = story("天枢号", "launch", when(5, 20), count=1)
    assert names(last_tick(*chatter(6, participants=100), *reused, *counts)) == []


def test_counts_may_come_before_their_article():
    records = [*chatter(6, participants=10), *story("青石岭", "flood", when(5, 20))]
    early, late = (last_tick(*records, count("flood-0", when(5, h), 5000)) for h in (15, 22))
    assert names(early) == names(late)
    assert early.topics.topics[0].participants == late.topics.topics[0].participants == 5000
    assert early.terms.terms[0].attention_factor == late.terms.terms[0].attention_factor > 2


def test_a_small_story_is_found_beside_a_giant_one():
    giant = [
        replace(article, published_at=when(3, minutes=number), source=f"outlet-{number % 90}")
        for number, article in enumerate(story("天枢号", "launch", when(3), count=900))
    ]
    small = story("青石岭", "flood", when(3, 20), count=8)
    tick = last_tick(*chatter(4, per_day=200), *giant, *small, every="1d")
    found = [(topic.terms[0], topic.article_count) for topic in tick.topics.topics]
    assert found == [("天枢号", pytest.approx(900, abs=20)), ("青石岭", pytest.approx(8, abs=2))]
    assert len(tick.topics.topics[0].article_ids) == 500


def test_every_hot_term_has_its_own_listed_topic():
    records = [
        *story("青石岭", "flood", when(5, 1), count=6),
        *story("天枢号", "launch", when(5, 23), count=5),
    ]
    tick = last_tick(*chatter(6), *records, ranking__top=1)
    assert names(tick) == ["天枢号"]  # the newer story is the more urgent
    assert [topic.terms[0] for topic in tick.topics.topics] == ["青石岭", "天枢号"]
    assert tick.terms.terms[0].topic_id == tick.topics.topics[1].id
