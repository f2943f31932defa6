"""An editor's corrections, on made-up streams."""

import random

import pytest
from hypothesis import Phase, given
from hypothesis import settings as budget
from hypothesis import strategies as st
from msgspec.json import encode
from msgspec.structs import replace

from hotvent import Tombstone
from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Author
from hotvent.analysis.segmenter import Segmenter
from hotvent.config.errors import HotventError
from tests.detector.streams import chatter, detect, last_tick, names, settings, story, when

FLOOD = list(story("青石岭", "flood", when(3, 9), count=12, sources=12))
LAUNCH = list(story("天枢号", "launch", when(3, 9), count=7, sources=7))
POISON = list(story("罗慕白", "poison", when(3, 9), count=5))
BASE = [*chatter(3, per_day=12), *FLOOD, *LAUNCH, *POISON]
NOON = when(3, 12)
ALIASES = [{"name": "青石岭", "aliases": ["老鸦山口", "Blue Ridge"]}]


def kinds(tick):
    return [topic.article_ids[0].partition("-")[0] for topic in tick.topics.topics]


def changed(detector, **corrections):
    """Carry on under other corrections, and return the tick that shows them."""
    named = {f"corrections__{name}": value for name, value in corrections.items()}
    detector = Detector(settings(**named), detector.save())
    (tick,) = detector.advance(detector.correction_tick)
    assert detector.correction_tick is None
    return detector, tick


def test_a_blocked_story_gives_its_place_to_the_next_and_raises_no_alert():
    watch = {"alerts__watchlists": [{"name": "w", "words": ["青石岭", "决堤", "天枢号"]}]}
    _, plain = detect(*BASE, ranking__top=1, **watch)
    _, ticks = detect(*BASE, ranking__top=1, corrections__block_stories=["青石嶺"], **watch)
    assert (kinds(plain[-1])[0], kinds(ticks[-1])[0]) == ("flood", "launch")
    assert {"青石岭", "决堤"} <= {alert.terms[0] for tick in plain for alert in tick.alerts}
    published = encode([(tick.terms, tick.topics, tick.alerts) for tick in ticks]).decode()
    assert "青石岭" not in published
    assert "flood" not in published
    assert [alert for tick in ticks for alert in tick.alerts]


@pytest.mark.parametrize("rule", ["青石岭 + 火箭", FLOOD[0].title.replace("，", " + ")])
def test_a_story_stays_if_only_part_of_a_rule_or_a_stray_headline_matches(rule):
    assert kinds(last_tick(*BASE, corrections__block_stories=[rule]))[0] == "flood"


def test_a_blocked_term_leaves_its_story_whole_under_its_next_name():
    plain, tick = last_tick(*BASE), last_tick(*BASE, corrections__block_terms=["青石岭"])
    assert names(plain)[0] == "青石岭"
    assert not [name for topic in tick.topics.topics for name in topic.terms if "青石岭" in name]
    assert [(each.article_ids, each.heat) for each in tick.topics.topics] == [
        (each.article_ids, each.heat) for each in plain.topics.topics
    ]


@pytest.mark.parametrize("rules", ["block_terms", "block_stories"])
def test_the_paper_method_shows_no_blocked_word(rules):
    term = names(last_tick(*BASE, method="paper"))[0]
    shown = names(last_tick(*BASE, method="paper", **{f"corrections__{rules}": [term]}))
    assert shown
    assert term not in shown


def test_a_block_acts_at_once_and_a_lifted_one_brings_the_same_topic_back():
    detector, ticks = detect(*BASE)
    detector, blocked = changed(detector, block_stories=["青石岭"], block_terms=["天枢号"])
    assert kinds(blocked) == ["launch", "poison"]
    assert "天枢号" not in [*names(blocked), *blocked.topics.topics[0].terms]
    assert [(t.id, t.blocked) for t in blocked.topics.ended] == [(ticks[-1].topics.topics[0].id, 1)]
    detector, again = changed(detector, block_stories=["青石岭"])
    assert not again.topics.ended
    _, lifted = changed(detector)
    assert not any(topic.blocked for topic in lifted.topics.topics)
    assert [t.id for t in lifted.topics.topics] == [t.id for t in ticks[-1].topics.topics]
    assert not lifted.alerts


SPAM = [
    replace(
        each, id=f"spam-{n}", source="Spam 网", title=f"[廣告] {each.title}", author=Author("bot")
    )
    for n, each in enumerate(story("金满楼", "flood", when(3, 10), tag="s"))
]


@pytest.mark.parametrize(
    "rule",
    [
        {"corrections__ignore_sources": ["spam 網"]},
        {"corrections__ignore_authors": ["Bot"]},
        {"corrections__ignore_headlines": ["^[广告]*金满楼"]},
    ],
)
def test_ignored_articles_count_nowhere(rule):
    assert detect(*BASE, *SPAM, **rule)[1] == detect(*BASE)[1] != detect(*BASE, *SPAM)[1]


def test_ignoring_reaches_back_a_day_and_can_be_taken_back():
    detector, ticks = detect(*BASE)
    size = ticks[-1].terms.articles
    detector, tick = changed(detector, ignore_headlines=["青石岭"])
    assert kinds(tick) == ["launch", "poison"]
    assert detector.evidence("青石岭").term.counts == [0] * 4
    assert {a.id: a.topic_id for a in tick.assignments} == {each.id: None for each in FLOOD}

    detector.add([Tombstone("flood-0", tick.at)])
    detector, tick = changed(detector, ignore_headlines=["青石岭", "别的"])
    assert not [part for part in detector.save().values() if FLOOD[0].text.encode() in part]
    detector, tick = changed(detector)
    assert tick.topics.topics[0].id == ticks[-1].topics.topics[0].id
    assert tick.topics.topics[0].article_ids == [each.id for each in FLOOD[1:]]
    assert size - 4 <= tick.terms.articles < size


def test_ignored_articles_are_let_go_after_a_day():
    detector, _ = detect(*BASE, *SPAM, until=when(5), corrections__ignore_authors=["bot"])
    assert not [name for name in detector.save() if name.startswith("ignored/")]


def renamed(article, name):
    title, text = (each.replace("青石岭", name) for each in (article.title, article.text))
    return replace(article, title=title, text=text)


MIXED = [renamed(each, ["老鸦山口", "青石岭", "BLUE ridge"][n % 3]) for n, each in enumerate(FLOOD)]
WITH_ALIASES = [*chatter(3, per_day=12), *MIXED]


def test_aliases_count_as_their_name_and_are_quoted_as_written():
    watch = [{"name": "w", "words": ["老鸦山口"]}]
    detector, ticks = detect(*WITH_ALIASES, corrections__words=ALIASES, alerts__watchlists=watch)
    term, (topic,) = ticks[-1].terms.terms[0], ticks[-1].topics.topics
    assert (term.term, term.articles, topic.article_count) == ("青石岭", 12, 12)
    assert detector.evidence("Blue Ridge").term == term
    written = {each.id: each for each in MIXED}
    assert all(s.text in written[s.id].title + written[s.id].text for s in topic.summary)
    titles = {a.id: a.title for tick in ticks for a in tick.assignments}
    assert [titles[each.id] for each in MIXED] == [each.title for each in MIXED]
    assert ["青石岭"] in [a.terms for tick in ticks for a in tick.alerts if a.kind == "watch"]


def test_a_new_alias_reaches_back_a_day_and_can_be_taken_back():
    detector, _ = detect(*WITH_ALIASES, text__words=["青石岭", "老鸦山口"])
    detector, tick = changed(detector, words=ALIASES)
    assert (names(tick)[0], tick.terms.terms[0].counts[-1]) == ("青石岭", 12)
    assert detector.tally.articles == len(WITH_ALIASES)
    assert changed(detector)[0].evidence("青石岭").term.articles == 4


def test_an_alias_is_found_only_as_a_whole_word_and_not_within_its_name():
    words = [{"name": "Donald Trump", "aliases": ["Trump", "川普"]}]
    titles = ["Donald Trump speaks", "Trump speaks", "川普发言", "Trumpet solo", "四川普洱茶"]
    articles = [replace(FLOOD[n], title=title, text="") for n, title in enumerate(titles)]
    detector, _ = detect(*articles, corrections__words=words)
    assert {each.text for each in detector.evidence("Trump").examples} == set(titles[:3])
    assert not detector.evidence("Donald Donald").examples


def test_aliases_of_sources_make_one_source():
    sources = [{"name": "通讯社", "aliases": ["Outlet-0", "outlet-1"]}]
    detector, ticks = detect(*BASE)
    for tick in (
        last_tick(*BASE, corrections__sources=sources),
        changed(detector, sources=sources)[1],
    ):
        topic = tick.topics.topics[0]
        assert (topic.sources["通讯社"], topic.source_count) == (2, 11)
    assert topic.id == ticks[-1].topics.topics[0].id


def linked(source, link, first=0, count=4):
    return [
        replace(each, id=f"{source}/{n}", source=source, url=link.format(n))
        for n, each in list(enumerate(FLOOD))[first : first + count]
    ]


def sources_of(*articles, **overrides):
    ticks = detect(*articles, every="10m", **overrides)[1]
    return set({a.id: a.source for tick in ticks for a in tick.assignments}.values())


TWINS = [
    *linked("澜川网", "https://www.lanchuan.com/a/{}?utm_source=rss"),
    *linked("澜川网 - 官方RSS", "http://lanchuan.co.uk/a/{}"),
]


def test_one_outlet_under_two_names_is_seen_from_its_links():
    assert sources_of(*TWINS) == {"澜川网"}
    assert len(sources_of(*TWINS, corrections__join_sources=False)) == 2
    desks = [linked(f"Times > {desk}", "https://t.example/{}") for desk in ("World", "Asia", "Top")]
    assert sources_of(*(each for desk in desks for each in desk)) == {"Times"}
    reader = linked("Reader", "https://lanchuan.com/a/{}", count=6)
    assert sources_of(*reader, *linked("Lanchuan", "https://lanchuan.com/a/{}")) == {"Lanchuan"}


def test_a_teaser_and_the_whole_text_of_one_page_make_no_story():
    whole = replace(TWINS[0], title="青石岭洪水决堤，万人连夜转移")
    teaser = replace(TWINS[4], title=whole.title, text="青石岭水位暴涨，冲锋舟已经出动，村民平安。")
    records = [*chatter(3, per_day=12), whole, teaser]
    assert kinds(last_tick(*records, corrections__join_sources=False, ranking__least_heat=1.1))
    _, ticks = detect(*records, ranking__least_heat=1.1)
    assert not kinds(ticks[-1])
    assert {whole.id, teaser.id} <= {each.id for each in ticks[-1].assignments}


def test_an_article_with_an_alias_that_comes_again_is_a_repeat():
    again = replace(MIXED[0], published_at=NOON, participants=5)
    tally = detect(*MIXED, again, corrections__words=ALIASES)[0].tally
    assert (tally.repeats, tally.edits) == (1, 0)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://weibo.com/1/{}", "https://weibo.com/2/{}"),
        ("https://mp.example.com/s?biz=1&n={}", "https://mp.example.com/s?biz=2&n={}"),
        ("https://one.blogs.example/p/{}", "https://other.blogs.example/p/{}"),
        ("https://proxy.example/feed", "https://proxy.example/feed"),
        ("", ""),
    ],
)
def test_sources_on_one_host_stay_apart_even_with_the_same_texts(one, other):
    assert len(sources_of(*linked("微博 - 甲", one), *linked("微博 - 乙", other))) == 2


def test_an_aggregator_is_not_the_outlet_that_it_links_to():
    picks = [*linked("Picks", "https://site{}.example/", 4), *linked("Picks", "https://a.org/{}")]
    assert sources_of(*picks, *linked("A", "https://a.org/{}")) == {"Picks", "A"}


@budget(max_examples=3, phases=[Phase.generate])
@given(st.integers(0, 10**6))
def test_order_and_restores_change_nothing_while_the_corrections_change(seed):
    records = [*chatter(1, first=3), *MIXED, *LAUNCH, *SPAM, *TWINS, Tombstone("spam-1", NOON)]
    first = {"corrections__words": ALIASES, "corrections__ignore_authors": ["bot"]}
    second = {"corrections__block_stories": ["天枢号"], "corrections__ignore_sources": ["outlet-1"]}
    stages = [(first, when(3, 11)), (second, when(3, 15)), (first, when(3, 18)), ({}, when(4, 12))]

    def published(rng):
        rows, store, ticks = Segmenter(settings(**first)).rows(records), {}, []

        def restored(detector, config):
            saved = detector.save(store if rng else ())
            parts = {name: part or store[name] for name, part in saved.items()}
            store.clear()
            store.update(parts)
            return Detector(config, store)

        detector = Detector(settings(**first))
        detector.add(rng.sample(rows, len(rows)) if rng else rows)
        for corrections, until in stages:
            detector = restored(detector, config := settings(**corrections))
            while tick := next(detector.advance(int(until.timestamp())), None):
                ticks.append(tick)
                if rng and rng.random() < 0.3:
                    detector = restored(detector, config)
        return encode(ticks)

    assert published(random.Random(seed)) == published(None)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("ignore_headlines", ["^*"], r"ignore_headlines\[0\]"),
        ("block_terms", [" "], r"block_terms\[0\]"),
        ("words", [*ALIASES, {"name": "blue ridge", "aliases": []}], "two tables"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(name, value, cause):
    with pytest.raises(HotventError, match=cause):
        settings(**{f"corrections__{name}": value})
