import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotvent.analysis.summaries.labels import WIDTH, best_label, label_of
from hotvent.analysis.summaries.passages import article_passages
from hotvent.analysis.text.hashtags import hashtags_in
from hotvent.analysis.text.sentences import sentences

NEWS = "白鹭大桥昨夜被一艘货轮撞断，三人落水。"
SUSPECT = "Bridge crash suspect identified as Jonas A. Verhoeven"


def quoted(body):
    text = f"\n{body}"
    return [text[passage.start : passage.end] for passage in article_passages(text, 0)]


@pytest.mark.parametrize(
    "dateline",
    [
        "（本报记者王某海州3日电）",
        "海州网6月3日电(王某)",
        "路透海州6月3日 - ",
        "【大桥被撞了】",
        "海州晚报讯",
        "海棠财经获悉，",
    ],
)
def test_a_dateline_is_left_off(dateline):
    assert quoted(dateline + NEWS) == [NEWS]


def test_an_english_dateline_is_left_off():
    news = "A ship struck the U.S. Route 9 bridge, Mr. Li said."
    assert quoted(f"NEW YORK (Reuters) - {news}") == [news]


@pytest.mark.parametrize(
    "line",
    [
        "資料圖：白鷺大橋在去年通車時的樣子。",
        "市长（左一）在大桥现场察看救援情况。",
        "未经授权禁止转载，违者将依法追究责任。",
        "本报记者 王某 李某 实习生 张某某",
        "本文来自微信公众号，作者是海棠晚报。",
        "夜色中的白鹭大桥和桥下的救援船只。图：海棠图库",
        "A ship lies under the bridge. (Ann Example/AP Photo)",
        "“航道加深后，大船能进来了！我们很有信心。”",
        "“航道加深后，大船全都能进来了！码头的生意比去年好了很多。我们",
        "Click here to get our daily newsletter.",
        "救援人员说，他们正在下游两公里处寻找",
    ],
)
def test_captions_notices_bylines_and_stumps_are_not_quoted(line):
    assert quoted(f"{NEWS}\n{line}") == [NEWS]


@pytest.mark.parametrize(
    "quotation",
    [
        "“航道加深后，大船能进来了！我们很有信心。”一名船长表示。",
        "一名船長說：「航道加深了。大船能進來了！」",
        '"The channel is deep now. Big ships can come in," a captain said.',
    ],
)
def test_a_quotation_is_quoted_whole_with_its_speaker(quotation):
    assert quoted(f"{NEWS}{quotation} {NEWS}") == [NEWS, quotation, NEWS]


@pytest.mark.parametrize(
    ("headline", "label"),
    [
        ("RT @ap: @bbc Bridge is down https://t.co/x via @cnn", "Bridge is down"),
        ("#突发#【#白鹭大桥被撞断#】昨夜……", "白鹭大桥被撞断"),
        ("白鹭大桥昨夜被撞断 - 海州网", "白鹭大桥昨夜被撞断"),
        ("Show HN: A B-tree - in C", "Show HN: A B-tree - in C"),
        (NEWS * 4, NEWS * 2),
        ("快訊／白鷺大橋昨夜被貨輪撞斷", "白鷺大橋昨夜被貨輪撞斷"),
        ("白鹭大桥封了[doge][允悲] O网页链接", "白鹭大桥封了"),
        (
            "Cargo ship brings down Egret Bridge - The Daily Post",
            "Cargo ship brings down Egret Bridge",
        ),
        (f"{SUSPECT} and held. {SUSPECT} was seen nearby", f"{SUSPECT} and held."),
    ],
)
def test_a_label_is_a_clean_line(headline, label):
    assert label_of(headline) == label


def test_a_statement_makes_a_better_label_than_a_question_or_tags():
    headlines = ["#a #b #c #d wow", "What happened to the bridge last night?", NEWS]
    assert best_label(headlines) == NEWS


def test_both_styles_of_hashtag_are_read():
    assert hashtags_in("#大桥#封了 #bridge #港口 now #one,#two") == [
        "大桥",
        "bridge",
        "港口",
        "one",
        "two",
    ]


pieces = st.sampled_from([*"。！?.\n #@|-_【】（）", "RT @a: ", "http://x.y", "word", NEWS])
texts = st.lists(pieces, max_size=25).map("".join)


@given(texts)
def test_a_label_is_a_short_piece_of_its_headline(headline):
    label = label_of(headline)
    assert label.removesuffix("…") in headline
    assert len(label) <= WIDTH
    assert not any(mark in label for mark in ("http:", "\n"))


@given(texts)
def test_sentences_lose_nothing_but_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
