from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotvent.analysis.records import Article
from hotvent.analysis.segmenter import Segmenter
from hotvent.analysis.summaries.story import (
    StorySample,
    choose_label,
    choose_summary,
    choose_summary_as_published,
)
from hotvent.config.settings import Settings

START = datetime(2026, 6, 15, 8, tzinfo=UTC)
SEGMENTER = Segmenter(Settings())
LEAD = "一艘货轮昨夜在青川撞断白鹭大桥，三人落水，两岸交通中断。"
TURN = "警方今天拘留了撞断白鹭大桥的货轮船长，称他涉嫌酒后驾驶。"
REPORTS = [
    ("货轮撞断白鹭大桥 三人落水 - 海州网", f"资料图：白鹭大桥。\n（本报记者王某）{LEAD}", "a"),
    ("白鹭大桥为何会被货轮撞断？", "这个问题值得我们每一个人认真思考。", "b"),
    ("早报：货轮撞断白鹭大桥；油价上调；新片上映", "国内油价今天起每吨上调两百元。", "c"),
    ("青川白鹭大桥遭货轮撞击 交通中断", "本文来自海棠晚报，白鹭大桥被货轮撞断。", "d"),
    ("撞断白鹭大桥的货轮船长被警方拘留", TURN, "e"),
]
ADVERT = ("货轮撞断白鹭大桥 三人落水 交通中断 加微信领取保健品优惠券", "", "stranger")


def told(reports, known="abcde", label="", summarize=choose_summary):
    articles = [
        Article(
            id=str(n),
            title=title,
            text=text,
            source=source,
            published_at=START + timedelta(hours=n),
        )
        for n, (title, text, source) in enumerate(reports)
    ]
    sample = StorySample(
        articles=SEGMENTER.rows(articles),
        typicality=[0.9 if a.source == "stranger" else 0.6 for a in articles],
        aspects=np.zeros(len(articles), int),
        established=[a.source in known for a in articles],
        name="白鹭大桥",
    )
    label = choose_label(sample, label)
    return label, summarize(sample, label, UTC)


def test_the_label_is_the_news_and_the_summary_runs_from_the_lead_to_the_latest_turn():
    label, summary = told(REPORTS)
    assert label == "货轮撞断白鹭大桥 三人落水"
    assert (summary[0].text, summary[-1].text) == (LEAD, TURN)
    assert not any(word in s.text for s in summary for word in ("资料图", "本文来自", "油价"))


def test_a_label_stays_while_it_fits_and_its_article_is_there():
    twins = [("货轮撞断白鹭大桥，三人落水", "", "a"), ("三人落水，货轮撞断白鹭大桥", "", "b")]
    for title, _, _ in twins:
        assert told([*twins, *REPORTS[1:]], label=title)[0] == title
    assert told(REPORTS[1:], label=twins[0][0])[0] != twins[0][0]
    assert told(REPORTS, label=REPORTS[1][0])[0] != REPORTS[1][0]


@pytest.mark.parametrize("known", ["abcde", "b", ""])
@pytest.mark.parametrize("place", [0, len(REPORTS)])
def test_a_strangers_advert_is_not_shown(known, place):
    label, summary = told([*REPORTS[:place], ADVERT, *REPORTS[place:]], known, label=ADVERT[0])
    assert "微信" not in label
    assert all(sentence.source != "stranger" for sentence in summary)


def test_a_backdated_copy_does_not_take_the_link():
    _, summary = told([(*REPORTS[0][:2], "stranger"), *REPORTS])
    assert (summary[0].text, summary[0].source) == (LEAD, "a")


def test_a_stream_with_one_new_source_is_told_too():
    _, summary = told([(title, text, "only") for title, text, _ in REPORTS], known="")
    assert (summary[0].text, summary[-1].text) == (LEAD, TURN)


pieces = st.sampled_from([*"。！?\n #@|“”…", "[允悲]", "http://x.y", "ships ", LEAD, TURN])
texts = st.lists(pieces, max_size=12).map("".join)
reports = st.lists(st.tuples(texts.map("桥{}".format), texts, st.sampled_from("axy")), min_size=1)


@given(reports, st.sampled_from([choose_summary, choose_summary_as_published]))
def test_any_story_is_told_in_its_own_words_in_order(reports, summarize):
    label, summary = told(reports, summarize=summarize)
    assert any(label.removesuffix("…") in title for title, _, _ in reports)
    assert 1 <= len(summary) == len({sentence.text for sentence in summary}) <= 3
    assert [int(s.id) for s in summary] == sorted(int(s.id) for s in summary)
    for sentence in summary:
        assert sentence.text.removesuffix("…") in "\n".join(reports[int(sentence.id)])
