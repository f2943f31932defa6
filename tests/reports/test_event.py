import random

import pytest
from msgspec.structs import replace

from hotvent.analysis.snapshots import Timeline
from hotvent.reports.bars import bars_of
from hotvent.reports.entries import NoReport
from hotvent.reports.wording import Wording
from tests.reports.reading import page_of, report, sections, sheets
from tests.web.made import article, at
from tests.web.story import FIRST, OIL, POST, RESCUE, TICKS, WHOLE_LIFE


@pytest.mark.parametrize("form", ["md", "html"])
def test_a_topic_is_told_from_its_first_report_to_its_last(form):
    told = sections(report(TICKS, form, topic_id="id-大桥"), form)
    assert "5 articles in all · 3 sources" in " ".join(told[""])
    assert told["First report"] == [f"{FIRST.title} 江城晚报 · 03-02 00:25"]
    assert [row[1] for row in told["How it unfolded"]] == [FIRST.title, POST.title, "大桥恢复通车"]
    assert told["Aspects"][1].startswith(f"{RESCUE.title} 1 article")
    assert [row[:2] for row in told["Sources"]] == [
        ["江城晚报", "1"],
        ["微博", "1"],
        ["港湾日报", "3"],
    ]
    assert told["Leading posts"] == [["03-02 00:40", POST.title, "目击者", "900"]]
    assert told["Leading accounts"] == [["目击者", "8,000", "1", "900", "03-02 00:40"]]
    assert [row[1] for row in told["Articles"]] == [one.title for one in WHOLE_LIFE]


def test_the_chart_and_the_sheet_have_every_article():
    bars = page_of(report(TICKS, "html", topic_id="id-大桥"), "html").css("rect title")
    assert [bar.text() for bar in bars] == ["03-02 00:00: 2", "03-02 01:00: 2", "03-04 01:00: 1"]
    book = sheets(report(TICKS, "xlsx", topic_id="id-大桥"))
    assert sum(row["Articles"] for row in book["Volume over time"]) == len(book["Articles"]) == 5


def test_a_topic_that_was_taken_over_is_told_as_part_of_its_successor():
    for hour, count in ((2, 1), (3, 4)):
        book = sheets(report(TICKS, "xlsx", at=at(hour), topic_id="id-油污"))
        assert len(book["Articles"]) == count and book["Articles"][-1]["Headline"] == OIL.title


def test_a_query_covers_the_articles_with_its_words_in_a_story_or_not():
    book = sheets(report(TICKS, "xlsx", query="貨輪"))
    assert [row["Article id"] for row in book["Articles"]] == [FIRST.id, RESCUE.id]
    assert [row["Story id"] for row in book["Stories"]] == ["id-大桥"]
    told = sections(report(TICKS, "md", query="图书馆"), "md")
    assert len(told["Articles"]) == 1 and "Stories" not in told
    assert "How it unfolded" in sections(report(TICKS, "md", query="大桥"), "md")


def test_a_passing_mention_is_not_the_first_report():
    early = replace(TICKS[0], assignments=[article("e", at(), "大桥旁的餐馆"), FIRST, POST])
    assert sections(report([early, *TICKS[1:]], "md", query="大桥"), "md")["First report"] == [
        f"{FIRST.title} 江城晚报 · 03-02 00:25",
        "大桥旁的餐馆 earliest with these words · 港湾日报 · 03-02 00:00",
    ]


def test_an_archive_that_lacks_articles_is_said_to():
    told = sections(report(TICKS, "md", archive_size=2, topic_id="id-大桥"), "md")
    assert "The archive has only 1 of them" in told[""][-1] and "First report" not in told


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"topic_id": "id-油污", "at": at(1)}, "no topic"),
        ({"query": "通车", "at": at(5)}, "no archived article"),
        ({"query": "*"}, "no archived article"),
        ({"at": at(0)}, "the history starts at 2026-03-02T01:00"),
    ],
)
def test_there_is_no_report_of_nothing(asked, cause):
    with pytest.raises(NoReport, match=cause):
        report(TICKS, "md", **asked)


def test_bars_lose_no_article_and_stay_few():
    chance = random.Random(1)
    for _ in range(100):
        counts = chance.choices(range(4), k=chance.randint(1, 3000))
        bars = bars_of(Timeline(at(chance.randrange(24)), counts), 48, Wording("en", at()))
        assert sum(bars.counts) == sum(counts) and len(bars.counts) == len(bars.labels) <= 49
