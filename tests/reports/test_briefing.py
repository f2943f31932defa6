import pytest
from msgspec.structs import replace

from tests.reports.reading import report, sections, sheets
from tests.web.made import article, at, listing, topic_of

BOTH = pytest.mark.parametrize("form", ["md", "html"])


def written(name, *hours):
    return [article(f"{name}{hour}", at(hour), f"{name} at {hour}", name) for hour in hours]


OLD, GROWN = written("old", 0), written("grown", 20, 21, 40, 41, 42)
FADED, TAKER = written("faded", 20, 21, 22, 40), written("taker", 22, 45)
TAKEN, GONE = written("taken", 22, 23), written("gone", 23)
BRIEF, NEW, BACK = written("brief", 29), written("new", 47), written("old", 46)
_TAKEN = topic_of("taken", TAKEN, at(24))
TICKS = [
    listing(at(1), topic_of("old", OLD, at(1)), articles=OLD),
    listing(
        at(25),
        topic_of("grown", GROWN[:2], at(24)),
        topic_of("faded", FADED[:3], at(24)),
        topic_of("taker", TAKER[:1], at(24)),
        _TAKEN,
        topic_of("gone", GONE, at(24)),
        articles=[*GROWN[:2], *FADED[:3], *TAKER[:1], *TAKEN, *GONE],
    ),
    listing(at(30), topic_of("brief", BRIEF, at(30), heat=9.0), articles=BRIEF),
    listing(
        at(49),
        topic_of("grown", GROWN[2:], at(24)),
        topic_of("new", NEW, at(48)),
        topic_of("old", BACK, at(1)),
        topic_of("faded", FADED[3:], at(24)),
        topic_of("taker", [TAKER[1], *written("taker", 46)], at(24)),
        ended=[replace(_TAKEN, left_at=at(30), merged_into="id-taker", merged_at=at(49))],
        articles=[*GROWN[2:], *NEW, *BACK, *FADED[3:], TAKER[1]],
    ),
]


@BOTH
def test_it_tells_what_is_new_what_grew_and_what_left(form):
    told = sections(report(TICKS, form), form)
    assert told["New since this time yesterday"] == [
        "new at 47 No. 2 · first listed 03-04 00:00",
        "old at 46 No. 3 · Back on the list · first listed 03-02 01:00",
    ]
    # The taker has more articles than it had, but fewer than with those of the one that it took.
    assert told["Grew"] == ["grown at 40 No. 1 · from 2 to 3 articles in 24 hours"]
    assert told["Ended or left the list"] == [
        "brief at 29 1 article in all · left the list 03-04 01:00",
        "gone at 23 1 article in all · left the list 03-03 06:00",
    ]
    assert told["Top stories"][0] == "1. grown at 40"
    assert "times in UTC+08:00" in told[""][-1]


@BOTH
def test_looking_back_tells_nothing_later_and_makes_up_no_yesterday(form):
    content = report(TICKS, form, at=at(20))
    told = sections(content, form)
    assert "Briefing, 2026-03-02 01:00" in told[""]
    assert "no yesterday" in told["Top stories"][-1] and "Grew" not in told
    assert b"grown" not in content


@BOTH
def test_a_watchlist_counts_the_two_days(form):
    told = sections(report(TICKS, form, watch=["grown", "absent"]), form)["Watchlists"]
    assert told[2:4] == [["grown", "3", "2"], ["absent", "0", "0"]]
    assert [line[:11] for line in told[4:]] == ["grown at 42", "grown at 41", "grown at 40"]
    early = sections(report(TICKS, form, at=at(30), watch=["grown"]), form)["Watchlists"]
    assert early[2] == ["grown", "2", ""]
    assert "Watchlists" not in sections(report(TICKS, form, watch=["grown"], archive_size=0), form)


def test_the_workbook_leads_from_each_article_to_its_story():
    book = sheets(report(TICKS, "xlsx"))
    stories = {row["Story id"]: row for row in book["Stories"]}
    assert [row["Rank"] for row in stories.values()] == [1, 2, 3, 4, 5, None, None]
    assert stories["id-taker"]["Same time yesterday"] == 3
    for story_id, story in stories.items():
        own = [row for row in book["Articles"] if row["Story id"] == story_id]
        assert len(own) == story["Articles in all"] > 0
        assert {row["Story"] for row in own} == {story["Headline"]}
    taken = next(row for row in book["Articles"] if row["Article id"] == "taken22")
    assert (taken["Story id"], taken["Time"]) == ("id-taker", at(22).replace(tzinfo=None))


def test_a_withdrawn_article_is_in_no_format():
    ticks = [*TICKS, listing(at(50), withdrawn=["grown40"])]
    assert "grown at 40" not in str(sheets(report(ticks, "xlsx", at=at(49), watch=["grown"])))
    for form in ("md", "html"):
        assert b"grown at 40" not in report(ticks, form, at=at(49), watch=["grown"])


def test_a_story_that_was_blocked_is_not_among_those_that_left():
    topic = topic_of("brief", BRIEF, at(30))
    for blocked in (False, True):
        ending = listing(at(31), ended=[replace(topic, left_at=at(31), blocked=blocked)])
        told = sections(report([*TICKS[:3], ending, TICKS[3]], "md"), "md")
        assert ("brief at 29" in str(told)) != blocked
