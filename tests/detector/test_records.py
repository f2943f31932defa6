"""Repeats, edits, withdrawals and late articles."""

from msgspec.structs import replace

from hotvent import Tombstone
from hotvent.analysis.segmenter import Segmenter
from tests.detector.streams import chatter, count, detect, last_tick, settings, story, when

BACKGROUND = list(chatter(4))
FLOOD = list(story("青石岭", "flood", when(3, 18)))


def test_an_article_sent_again_is_one_article():
    once = last_tick(*BACKGROUND, *FLOOD)
    later = [replace(article, published_at=when(3, 22)) for article in [*FLOOD, BACKGROUND[0]]]
    detector, ticks = detect(*BACKGROUND, *FLOOD, *FLOOD, *later)
    assert ticks[-1] == once
    assert detector.tally.repeats == 13


def test_counts_merge_by_max():
    counts = [count("flood-0", when(3, 20), 900), count("flood-0", when(3, 21), 500)]
    again = replace(FLOOD[0], participants=700)
    assert last_tick(*BACKGROUND, *FLOOD, again, *counts).topics.topics[0].participants == 900


def test_an_edit_replaces_the_text_and_keeps_the_first_date():
    edit = replace(FLOOD[0], text=FLOOD[0].text + "直升机。", published_at=when(3, 22))
    detector, ticks = detect(*BACKGROUND, *FLOOD, edit)
    (example,) = detector.evidence("直升机").examples
    assert (example.id, example.published_at) == ("flood-0", FLOOD[0].published_at)
    assert ticks[-1].terms.terms[0].counts[-1] == 6


def test_one_id_on_two_different_articles_loses_neither():
    launch = list(story("天枢号", "launch", when(3, 20)))
    clashing = [replace(b, id=a.id) for a, b in zip(FLOOD, launch, strict=True)]
    tick = last_tick(*BACKGROUND, *FLOOD, *clashing, *clashing)
    assert [topic.article_count for topic in tick.topics.topics] == [6, 6]


def test_like_articles_under_one_id_and_two_links_are_both_kept():
    twins = [replace(a, id="1", url=f"https://example.org/{a.id}") for a in FLOOD[:2]]
    assert detect(*twins)[0].tally.articles == 2


def test_counts_and_edits_find_the_later_of_two_articles_with_one_id():
    (other,) = story("天枢号", "launch", when(3, 20), count=1)
    clash = replace(other, id="flood-0", participants=1)
    retitled = replace(clash, title="天枢号成功入轨", published_at=when(3, 21))
    tick = last_tick(*BACKGROUND, *FLOOD, clash, retitled, count("flood-0", when(3, 22), 10**6))
    found = sorted((topic.article_count, topic.participants) for topic in tick.topics.topics)
    assert found == [(1, 10**6), (6, 0)]


def test_a_short_headline_does_not_make_two_articles_one():
    flashes = [replace(a, id="1", title="快讯") for a in (FLOOD[0], BACKGROUND[-1])]
    assert detect(*flashes)[0].tally.articles == 2


def test_a_tombstone_takes_an_article_out_of_counts_and_quotes():
    quoted = last_tick(*BACKGROUND, *FLOOD).topics.topics[0].summary[0].id
    tick = last_tick(*BACKGROUND, *FLOOD, Tombstone(quoted, when(3, 22)))
    topic = tick.topics.topics[0]
    assert tick.terms.terms[0].counts == [0, 0, 0, 5]
    assert quoted not in [*topic.article_ids, *(sentence.id for sentence in topic.summary)]


def test_counts_for_unknown_and_expired_articles_are_tallied_and_dropped():
    strays = [count("nobody", when(1), 5), count("chatter-0-0", when(3), 5)]
    detector, ticks = detect(*BACKGROUND, *strays)
    assert detector.tally.unmatched == 2
    assert ticks == detect(*BACKGROUND)[1]


def test_a_late_article_counts_in_its_own_window_from_the_next_tick():
    detector, _ = detect(*BACKGROUND, every="1m", until=when(3, 23, 40))
    late = [
        *story("青石岭", "flood", when(0, 5), count=2),
        *story("青石岭", "flood", when(-20), count=1, tag="ancient"),
    ]
    detector.add(Segmenter(settings()).rows(late))
    (tick,) = detector.advance(int(when(3, 23, 50).timestamp()))
    assert tick.at == when(3, 23, 41)
    assert detector.evidence("青石岭").term.counts == [0, 0, 2, 0]
    assert detector.tally.too_old == 1


def test_empty_stretches_are_skipped_and_the_grid_follows_the_zone():
    _, ticks = detect(*chatter(1), *chatter(1, first=400), every="1d", timezone="America/New_York")
    assert len(ticks) < 20
    assert {tick.at.strftime("%H:%M") for tick in ticks} == {"00:00"}
