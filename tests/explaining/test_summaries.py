import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotvent import summarize
from hotvent.analysis.records import Author, Document
from hotvent.analysis.summaries.aspects import AspectCluster, terms_of
from hotvent.analysis.summaries.hashtags import incidence, similarity_to_first
from hotvent.analysis.summaries.picking import Quotes, pick_as_published
from hotvent.analysis.text.keys import keys_of
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.config.errors import HotventError

START = datetime(2026, 6, 1, tzinfo=UTC)
SIDES = {
    "rescue": "divers survivors boats search missing crew hospital helicopter",
    "traffic": "commuters detour tunnel buses jam lanes ferry delays",
    "spill": "oil slick booms fishermen cleanup beach birds diesel",
}
CHATTER = "pizza guitar exam holiday kitten movie garden chess coffee tennis novel yoga"


def post(id, text, hours=0, **fields):
    return Document(id=id, text=text, published_at=START + timedelta(hours=hours), **fields)


def words(rng, pool, count):
    return " ".join(rng.sample(pool.split(), count))


@pytest.fixture
def event():
    rng = random.Random(1)
    return [
        post(f"{side}-{n}", f"egret bridge collapse: {words(rng, pool, 5)}", hours=n)
        for side, pool in SIDES.items()
        for n in range(20)
    ]


def side_of(id):
    return id.split("-")[0]


def test_the_aspects_are_the_sides_and_the_summary_crosses_them_in_order(event):
    told = summarize(event, posts=4)
    assert sorted(sorted(map(side_of, a.article_ids)) for a in told.aspects) == [
        [side] * 20 for side in sorted(SIDES)
    ]
    for aspect in told.aspects:
        assert aspect.terms
        assert set(aspect.terms) <= set(SIDES[side_of(aspect.article_ids[0])].split())
    assert {side_of(sentence.id) for sentence in told.summary} == set(SIDES)
    times = [sentence.published_at for sentence in told.summary]
    assert times == sorted(times)


def test_reprints_are_one_sentence_and_have_no_aspects():
    copies = [post(str(n), f"RT @user{n}: Egret bridge collapses after crash") for n in range(30)]
    told = summarize(copies)
    assert len(told.summary) == 1
    assert told.aspects == []


@pytest.mark.parametrize("tag", ["#EgretBridge", "#白鷺大橋#"])
def test_a_hashtag_leads_to_the_untagged_posts_of_its_period(event, tag):
    rng = random.Random(2)
    tagged = [post(f"tagged-{n}", f"{p.text} {tag}", hours=n) for n, p in enumerate(event[::4])]
    chatter = [post(f"chatter-{n}", words(rng, CHATTER, 5), hours=n % 20) for n in range(200)]
    years_later = [post("old", event[0].text, 9000), post("reuse", f"{CHATTER} {tag}", 9000)]
    told = summarize([*event, *tagged, *chatter, *years_later], tag.lower().replace("橋", "桥"))
    assert set(told.post_ids) == {p.id for p in [*event, *tagged]}
    assert "collapse" in told.expansion
    assert told.period.start == START - timedelta(hours=12)
    assert told.period.end == START + timedelta(hours=14 + 6)


def test_a_hashtag_of_the_same_users_is_added_to_the_query():
    def by(users, text):
        return [post(f"{text}{n}", text, author=Author(f"user{n}")) for n in users]

    posts = [*by(range(5), "#fire smoke"), *by(range(5), "#evac"), *by(range(5, 30), "#pizza yum")]
    told = summarize(posts, "#fire")
    assert "#evac" in told.expansion
    assert len(told.post_ids) == 10


def test_one_outlet_does_not_make_its_hashtags_alike():
    texts = ["#fire smoke"] * 5 + ["#pizza yum"] * 5
    posts = [post(str(n), text, author=Author("outlet")) for n, text in enumerate(texts)]
    assert len(summarize(posts, "#fire").post_ids) == 5


def test_hashtag_similarity_agrees_with_an_example_worked_by_hand():
    posts = incidence(["ab", "a", "bc", "bc"], "abc")
    authors = incidence(["x", "y", "y", "z"], "xyz")
    # Users: a {x, y}, b {x, y, z}, c {y, z}, at most 2/3. Posts: ab 1/4, ac 0, at most bc's 2/3.
    by_hand = [0, (2 / 3) / (2 / 3) + (1 / 4) / (2 / 3), (1 / 3) / (2 / 3)]
    assert similarity_to_first(posts, authors, beyond_chance=False) == pytest.approx(by_hand)


@pytest.mark.parametrize(("followers", "best"), [([0, 0, 0], 2), ([10, 0, 9], 2), ([10, 0, 8], 0)])
def test_the_published_weight_agrees_with_an_example_worked_by_hand(followers, best):
    # For fire, smoke and ash, tf is 3/6, 1/6, 2/6 and idf ln 1.5, ln 3, ln 3. So W is 0.193,
    # 0.203 and 0.366, and a lead of 0.1 in influence is too little but one of 0.2 is enough.
    tokens, ones = Tokenizer().tokenize(["fire smoke", "fire fire", "ash ash"]), np.ones(3)
    quotes = Quotes(
        tokens.keys, tokens.bounds, ones, ones, np.array(followers, float), np.zeros(3, int)
    )
    assert pick_as_published(quotes, 1) == [best]


def test_followers_break_a_tie_but_do_not_lift_an_empty_post(event):
    star = Author("star", 50_000_000)
    empty = post("empty", "wow, so it is", author=star)
    told = summarize([empty, *event], posts=3)
    assert "empty" not in [sentence.id for sentence in told.summary]
    paper = summarize([empty, *event], posts=3, settings={"method": "paper"})
    assert "empty" in [sentence.id for sentence in paper.summary]
    twins = [post("nobody", event[0].text), post("star", event[0].text, author=star)]
    assert [sentence.id for sentence in summarize(twins).summary] == ["star"]


def test_a_query_need_not_stand_in_a_post_word_for_word():
    posts = ["货轮撞断了大桥", "大桥被货轮撞断，交通中断", "今天天气晴朗", "球队赢得冠军"]
    assert summarize(posts, "大桥货轮").post_ids == ["1", "2"]


def test_a_name_leads_to_its_own_story_and_not_to_its_trade():
    rng, trade = random.Random(3), "memory chips prices factory demand servers supply orders"

    def article(id, title, news):
        sentences = (f"Analysts expect {words(rng, trade, 5)} to grow." for _ in range(3))
        return Document(id=id, title=title, text=" ".join([news, *sentences]))

    turns = ["doubles its profit", "opens a plant", "names a chief", "settles a lawsuit"]
    own = [article(f"own-{t}", f"Acme {t}", f"The chipmaker Acme {t} this week.") for t in turns]
    rivals = [article(f"rival-{n}", words(rng, trade, 4), "") for n in range(60)]
    digests = [
        Document(id=f"digest-{n}", title="Morning briefing", text=f"{CHATTER}. Acme rose.")
        for n in range(8)
    ]
    told = summarize([*own, *rivals, *digests], "acme", posts=4)
    assert set(told.post_ids) == {document.id for document in [*own, *digests]}
    assert [side_of(sentence.id) for sentence in told.summary] == ["own"] * 4
    assert all("Acme" in sentence.text for sentence in told.summary)


def test_a_query_that_finds_nothing_says_so(event):
    with pytest.raises(HotventError, match="holds 'ridge'"):
        summarize(event, "ridge")


texts = st.lists(
    st.sampled_from(
        ["大桥", "倒塌。", "#桥#", " #tag ", "the ", "ship ", "😀", "\n", "货轮撞上了桥墩！"]
    ),
    max_size=12,
).map("".join)
times = st.none() | st.integers(0, 300).map(lambda hours: START + timedelta(hours=hours))


@pytest.mark.parametrize("method", ["hotvent", "paper"])
@given(st.lists(st.tuples(texts, texts, times), min_size=1, max_size=14), st.integers(1, 5))
def test_a_summary_quotes_its_own_posts(method, rows, count):
    posts = {
        str(n): Document(id=str(n), title=title, text=text, published_at=time)
        for n, (title, text, time) in enumerate(rows)
    }
    has_tag = any("#tag" in p.title + p.text for p in posts.values())
    told = summarize(posts.values(), "#tag" if has_tag else None, count, {"method": method})
    assert len({sentence.text for sentence in told.summary}) == len(told.summary) <= count
    for sentence in told.summary:
        assert sentence.id in told.post_ids
        assert sentence.text
        assert sentence.text in f"{posts[sentence.id].title}\n{posts[sentence.id].text}"
    in_aspects = [id for aspect in told.aspects for id in aspect.article_ids]
    assert len(set(in_aspects)) == len(in_aspects)
    assert set(in_aspects) <= set(told.post_ids)


@pytest.mark.parametrize(
    ("headline", "holders", "terms"),
    [
        ("幕僚|称川|普应|获|诺贝尔奖", [9, 1, 1, 30, 9], {"幕僚", "诺贝尔奖"}),
        ("纳瓦尔|尼|昏迷", [9, 9, 5], {"纳瓦尔尼", "昏迷"}),
    ],
)
def test_an_aspects_terms_are_whole_words(headline, holders, terms):
    tokens = keys_of(headline.split("|"))
    order = np.argsort(tokens)
    side = AspectCluster(
        None, None, np.arange(len(order)), np.ones(len(order)), np.array(holders)[order]
    )
    assert set(terms_of(side, tokens[order], headline.replace("|", ""), tokens)) == terms
