import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from hotvent import Article
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.keys import keys_of, length_of
from hotvent.analysis.text.tokenizer import Tokenizer
from tests.detector.streams import EVERYDAY, chatter, last_tick, names, story, topic_of, when


@pytest.mark.parametrize(
    "name",
    [
        "纳瓦尔尼",
        "金斯伯格",
        "基诺沙",
        "諾貝爾經濟學獎",
        "iPhone 12",
        "G20",
        "Pokémon Go",
        "Black Lives Matter",
        "#武汉加油#",
        "#MeToo",
        "Bank of America",
        "S&P 500",
        "AT&T",
        "O'Brien",
        "小米14",
        "歼-20",
    ],
)
def test_a_name_is_shown_whole_and_as_written(name):
    assert names(last_tick(*chatter(4), *story(name, "poison", when(3, 20))))[0] == name


def test_both_scripts_and_all_cases_are_one_term_in_its_usual_spelling():
    spellings = ["TikTok禁令", "TIKTOK禁令", "ＴｉｋＴｏｋ禁令", "TikTok禁令"]
    articles = [
        article
        for number, name in enumerate(spellings)
        for article in story(name, "poison", when(3, 20), count=2, tag=str(number))
    ]
    term = last_tick(*chatter(4), *articles).terms.terms[0]
    assert (term.term, term.articles) == ("TikTok禁令", 8)


@pytest.mark.parametrize(
    ("script", "shown"), [("simplified", "诺贝尔奖"), ("traditional", "諾貝爾獎")]
)
@pytest.mark.parametrize("written", ["诺贝尔奖", "諾貝爾獎"])
def test_terms_can_be_shown_in_one_script(script, shown, written):
    tick = last_tick(*chatter(4), *story(written, "poison", when(3, 20)), text__script=script)
    assert names(tick)[0] == tick.topics.topics[0].terms[0] == shown


def test_a_phrase_counts_the_articles_that_hold_it_and_marks_its_history_as_an_estimate():
    mentions = [replace(a, text=f"{a.text}，iPhone，iPhone 120") for a in chatter(4)][::8]
    articles = [*mentions, *story("iPhone 12", "launch", when(3, 20))]
    phrase = last_tick(*articles).terms.terms[0]
    assert (phrase.term, phrase.articles, phrase.estimated) == ("iPhone 12", 6, True)
    word = last_tick(*chatter(4), *story("TikTok", "launch", when(3, 20))).terms.terms[0]
    assert (word.articles, word.counts, word.estimated) == (6, [0, 0, 0, 6], False)


def test_forms_of_one_english_word_draw_articles_together():
    headlines = [
        "Dockers striking, blocking harbours, delaying tankers",
        "Docker strikes block harbour and delay tanker",
    ]
    articles = [
        Article(id=text, title=text, source=text, published_at=when(3, 20)) for text in headlines
    ]
    tick = last_tick(*chatter(4), *articles, ranking__least_heat=0.01)
    assert topic_of(tick, headlines[0]).article_count == 2


def test_two_outlets_names_for_one_person_end_in_one_topic():
    both = [
        *story("川普", "poison", when(3, 20), tag="a"),
        *story("特朗普", "poison", when(3, 20), tag="b"),
    ]
    assert last_tick(*chatter(4), *both).topics.topics[0].article_count == 12


def test_outlets_that_word_a_story_differently_throughout_give_one_topic():
    def told(source, *words):
        return [
            Article(
                id=f"{source}-{n}",
                title="，".join([*words[:2], "确诊"]),
                text="，".join([*words[2:], "白宫", *EVERYDAY[n * 5 + shift : n * 5 + shift + 5]]),
                source=source,
                published_at=when(3, 20, 9 * n + shift),
            )
            for n in range(7)
            for shift in [40 * (source == "b")]
        ]

    both = [
        *told("a", "川普", "肺炎", "太太", "推特", "幕僚"),
        *told("b", "特朗普", "病毒", "夫人", "声明", "助手"),
    ]
    assert topic_of(last_tick(*chatter(4), *both, ranking__link=0.3), "a-0").article_count == 14
    one_outlet = [replace(article, source="a") for article in both]
    assert (
        topic_of(last_tick(*chatter(4), *one_outlet, ranking__link=0.3), "a-0").article_count == 7
    )


def test_user_words_stay_whole_and_stop_words_name_nothing(tmp_path):
    (tmp_path / "names.txt").write_text("\ufeff*ST舜船 10 nz\r\n\r\n", encoding="utf-8")
    records = [*chatter(4), *story("*ST舜船", "poison", when(3, 20))]
    own = {"text__dictionaries": [str(tmp_path / "names.txt")]}
    assert names(last_tick(*records, **own))[0] == "*ST舜船"
    assert "*ST舜船" not in names(last_tick(*records, **own, text__stop_words=["*ST舜船"]))


@pytest.mark.parametrize("name", ["12306", "7-11", "Hacker News", "纳瓦尔尼"])
def test_any_user_word_can_name_a_story_and_any_stop_word_cannot(name):
    records = [*chatter(4), *story(name, "poison", when(3, 20))]
    assert names(last_tick(*records, text__words=[name, name + "x"]))[0] == name
    stopped = last_tick(*records, text__stop_words=[name]).topics.topics[0]
    assert not [term for term in stopped.terms if term in name]


def test_links_and_handles_are_not_words():
    posts = [
        replace(post, title="", text=f"RT @newsdesk: {post.text} https://example.org/breaking")
        for post in story("青石岭", "flood", when(3, 20))
    ]
    terms = last_tick(*chatter(4), *posts).topics.topics[0].terms
    assert terms[0] == "青石岭"
    assert not {"newsdesk", "example", "breaking", "https", "RT"} & set(terms)


def test_a_character_that_is_simplified_too_is_folded_by_its_context():
    assert fold("乾隆之後，乾旱") == "乾隆之后,干旱"


texts = st.text() | st.text("总統乾後 aé1#.\n\0", max_size=40) | st.just("x" * 700)


@given(st.lists(texts, max_size=4))
def test_tokens_cover_each_text_and_do_not_depend_on_the_batch(batch):
    tokenizer = Tokenizer()
    tokens = tokenizer.tokenize(batch)
    for text, start, end in zip(batch, tokens.bounds, tokens.bounds[1:], strict=False):
        assert length_of(tokens.keys[start:end]).sum() == len(text) + 1
        assert tokens.keys[start:end].tolist() == tokenizer.tokenize([text]).keys.tolist()


def test_keys_are_part_of_the_stored_format():
    assert keys_of(["总统", "tiktok"]).tolist() == [5695101163492453378, 12996511280393030406]
