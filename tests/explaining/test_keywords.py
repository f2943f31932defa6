import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotvent import extract_keywords, keywords_of_each
from hotvent.analysis.records import Document
from hotvent.analysis.text.characters import fold
from hotvent.streams.decoding import BadRecord

PAPER = {"method": "paper"}
PIECES = "隧道 倒塌 重慶 的 ， 。 COVID-19 White House the 3 · - 😀 ＡＩ http://a.b @x 尼"
pieces = st.sampled_from([*PIECES.split(), " ", "\n"])
texts = st.lists(pieces, max_size=30).map("".join) | st.text(max_size=30)


def terms(text, top=5, settings=None):
    return [keyword.term for keyword in extract_keywords(text, top, settings)]


def test_the_published_formula_agrees_with_an_example_worked_by_hand():
    # Seven words, the longest of three characters; each is in one text of ten, so its IDF is 1.
    article = {"title": "重庆隧道", "text": "重庆隧道倒塌。消防员撤离。"}
    (_, found), *_ = keywords_of_each([article, *["天气晴朗"] * 9], 20, PAPER)
    by_hand = {  # tf × location × part of speech × length
        "重庆": 2 / 7 * 4 * 3 * 2 / 3,
        "隧道": 2 / 7 * 4 * 2 * 2 / 3,
        "倒塌": 1 / 7 * 1 * 1.5 * 2 / 3,
        "消防员": 1 / 7 * 3 * 2 * 1,
        "撤离": 1 / 7 * 3 * 1.5 * 2 / 3,
        # K = 5, so Rely is the pair's count over its commoner word's: ½ (Rely + 1) (Si + Sk).
        "重庆隧道": (1 + 1) / 2 * (16 / 7 + 32 / 21),
        "隧道倒塌": (1 / 2 + 1) / 2 * (32 / 21 + 1 / 7),
        "消防员撤离": (1 + 1) / 2 * (6 / 7 + 3 / 7),
    }
    assert {k.term: k.score for k in found} == pytest.approx(by_hand, abs=1e-6)
    assert [k.term for k in found] == sorted(by_hand, key=by_hand.get, reverse=True)


def test_the_published_formula_has_an_answer_for_a_lone_text():
    assert terms({"title": "重庆隧道", "text": "重庆隧道倒塌。"}, 1, PAPER) == ["重庆隧道"]


def test_a_name_that_was_cut_is_put_together_in_a_long_article():
    filler = "".join(f"医生在第{n}天检查病房，护士记录体温。" for n in range(60))
    text = "纳瓦尔尼在航班上昏迷。支持者探望纳瓦尔尼。纳瓦尔尼的妻子要求转院。" + filler
    found = terms({"title": "纳瓦尔尼昏迷", "text": text}, 10)
    assert "纳瓦尔尼" in found[:5]
    assert "纳瓦尔" not in found


def test_both_scripts_give_the_same_keywords_each_as_written():
    simplified = terms("台风登陆，机场关闭。台风造成航班取消，机场旅客滞留。")
    traditional = terms("颱風登陸，機場關閉。颱風造成航班取消，機場旅客滯留。")
    assert traditional[0] == "颱風"
    assert [fold(term) for term in traditional] == simplified


def test_english_keeps_its_phrases_hyphens_and_capitals():
    text = (
        "The Supreme Court blocked a COVID-19 mandate. Lawyers said that the Supreme Court had "
        "never ruled on mandates. The mandate was for COVID-19."
    )
    found = terms(text, 10)
    assert found[0] == "Supreme Court"
    assert "COVID-19" in found
    assert not {"Supreme", "Court", "The"} & set(found)
    assert not {"mandate", "mandates"} <= set(found)


@pytest.mark.parametrize(
    "post",
    [
        "白鹭大桥封了[doge][允悲][允悲]",
        "#白鹭大桥[超话]# 大桥封闭了 #青川交通[超话]#",
        "大桥封了[捂脸R][捂脸R] #白鹭大桥[话题]# #青川[话题]#",
        "白鹭大桥封闭，详情O网页链接",
        "白鹭大桥封闭了。L海棠晚报的微博视频",
        "发布了头条文章：《白鹭大桥为何封闭》 http://t.cn/A0",
        "白鹭大桥封闭，车辆绕行收起全文d",
    ],
)
def test_a_platforms_markup_is_no_keyword(post):
    found = terms(post, 20)
    assert found[0] == "白鹭大桥"
    assert not re.search("允悲|超话|捂脸|话题|链接|视频|全文|头条|[a-zA-Z]", "".join(found))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("歼-20亮相。歼-20完成编队飞行。", "歼-20"),
        ("青川启动Ⅱ级响应。Ⅱ级响应期间学校停课。", "Ⅱ级响应"),
        ("小米14发布，小米14售价不变。", "小米14"),
        ("They park the 737 MAX until the 737 MAX is cleared.", "737 MAX"),
        ("Users of Windows 11 are told to wait.", "Windows 11"),
        ("The US will follow, and the US agrees.", "US"),
        ("The U.S. will follow, and the U.S. agrees.", "U.S."),
        *((f"維克多{d}蘭德爾說，觀眾向維克多·蘭德爾提問。", f"維克多{d}蘭德爾") for d in "‧•・"),
    ],
)
def test_a_name_keeps_its_digits_dots_and_capitals(text, name):
    assert name in terms(text, 2)


@pytest.mark.parametrize(
    "text",
    [
        "最低气温-5℃，1月-3月增长-3.5%。",
        "Tell us on March 3 about the 27 EU states. Storm Kills 12 People",
        "THIS IS IT FOR US ALL",
    ],
)
def test_quantities_dates_and_pronouns_are_no_names(text):
    assert not re.search(r"\d|\b(?:us|it)\b", " ".join(terms(text, 20)).lower())


def test_the_title_outweighs_the_body():
    assert terms({"title": "港口", "text": "铁路，铁路，港口"}, 1) == ["港口"]


def test_the_users_words_and_stop_words_count():
    text = "*ST舜船停牌，*ST舜船重组。"
    assert terms(text, 1, {"text.words": ["*ST舜船"]}) == ["*ST舜船"]
    assert not any("停牌" in term for term in terms(text, 9, {"text.stop_words": ["停牌"]}))


def test_a_bad_record_raises_unless_someone_is_told():
    records, problems = [{"id": "1"}, {"id": "2", "text": "港口"}], []
    with pytest.raises(BadRecord, match="no title or text"):
        list(keywords_of_each(records))
    assert [d.id for d, _ in keywords_of_each(records, on_problem=problems.append)] == ["2"]
    assert len(problems) == 1


@pytest.mark.parametrize("method", ["hotvent", "paper"])
@given(title=texts, text=texts, top=st.integers(1, 6))
def test_keywords_stand_in_the_text_and_come_best_first(method, title, text, top):
    found = extract_keywords(Document(id="1", title=title, text=text), top, {"method": method})
    assert len({fold(k.term) for k in found}) == len(found) <= top
    assert all(k.term.strip() and (k.term in title or k.term in text) for k in found)
    assert [k.score for k in found] == sorted((k.score for k in found), reverse=True)


@given(st.lists(texts, max_size=5))
def test_a_text_has_the_same_keywords_in_any_company(batch):
    assert [found for _, found in keywords_of_each(batch)] == list(map(extract_keywords, batch))
