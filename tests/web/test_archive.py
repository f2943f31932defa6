"""The articles behind topics, words and watchlists, through the API."""

import json
from contextlib import closing
from datetime import datetime, timedelta
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from hotvent.client import Client, FeedError
from hotvent.history.answers import Spell
from hotvent.history.articles import find_articles
from hotvent.history.database import open_for_reading, open_for_writing
from hotvent.history.index import update_index
from hotvent.history.reader import History
from hotvent.history.words import all_of, normalized, substring_for, words_of
from hotvent.history.writer import HistoryWriter
from tests.web import story
from tests.web.made import alert, article, at, indexed, listing, publish, request, tick, topic_of
from tests.web.story import FIRST, OIL, POST, RESCUE
from tests.web.test_history import history_of


@pytest.fixture
def told(story_server):
    return Client(story_server.url)


def ids(page):
    return [one.id for one in page.articles]


def test_a_topic_has_the_articles_of_its_whole_life_in_pages(told):
    assert told.topic_articles("id-大桥").articles == story.WHOLE_LIFE
    pages = [told.topic_articles("id-大桥", limit=2, offset=offset) for offset in (0, 2, 4, 9)]
    assert [one for page in pages for one in page.articles] == story.WHOLE_LIFE
    assert [(page.total, page.next) for page in pages] == [(5, 2), (5, 4), (5, None), (5, None)]
    assert ids(told.topic_articles("id-大桥", source="江城晚报")) == ["first"]
    assert ids(told.topic_articles("id-大桥", author="目击者")) == ["post"]
    assert ids(told.topic_articles("id-大桥", aspect=RESCUE.title)) == ["rescue"]


def test_articles_of_one_second_keep_their_order_through_updates(server, client):
    same = [article(f"a{number}", at(0), "大桥", "大桥") for number in range(4)]
    same[1] = replace(same[1], participants=2**70)
    topic = topic_of("大桥", same, at(1))
    publish(server, listing(at(1), topic, articles=same[:2]), listing(at(2), articles=same))
    assert ids(client.topic_articles(topic.id)) == [one.id for one in same]


def test_an_empty_parameter_is_one_that_is_not_given(server):
    publish(server, tick(at(1), "x"))
    answer = json.load(request(server.url, "/api/topics/id-x/articles?at=&limit="))
    assert answer == {"articles": [], "total": 0, "next": None}


def test_an_ended_topic_is_told_by_its_whole_life(told):
    life = told.topic("id-大桥")
    assert (life.rank, life.topic.article_count, life.peak.article_count) == (None, 1, 4)
    assert (life.outline.articles, life.outline.first_reported_at) == (5, FIRST.published_at)
    assert life.outline.spells == [Spell(at(1), at(5), 1), Spell(at(50), at(51), 2)]
    assert (life.timeline.start, sum(life.timeline.counts)) == (at(0), 5)
    assert [(one.id, one.at) for one in life.merged_from] == [("id-油污", at(3))]


def test_a_merged_topic_keeps_its_articles_and_names_its_successor(told):
    assert told.topic("id-油污").merged_into.label == FIRST.title
    assert told.topic("id-油污", at(2)).merged_into is None
    assert ids(told.topic_articles("id-油污")) == ["oil"]


def test_nothing_after_the_time_that_is_asked_about_is_told(told):
    life = told.topic("id-大桥", at(2, 30))
    assert (life.at, life.rank, life.outline.articles) == (at(2), 3, 3)
    assert life.outline.spells == [Spell(at(1), None, 2)]
    assert [point.at for point in life.points] == [one.at for one in life.alerts] == [at(1), at(2)]
    assert (life.peak.heat, life.merged_from) == (6, [])
    assert ids(told.topic_articles("id-大桥", at(2))) == ["first", "post", "rescue"]
    assert told.topic("id-大桥", at(30)).rank is None
    assert told.term("大桥", at(1)).coverage.total == 2
    assert [told.term("大桥", at(hour)).verdict.rank for hour in (1, 3, 5)] == [2, 1, None]
    with pytest.raises(FeedError, match="had not been listed"):
        told.topic("id-油污", at(1))


def test_an_article_that_moves_was_in_its_old_topic_until_then(server, client):
    moved, topics = replace(RESCUE, topic_id="id-油污"), story.TICKS[1].topics.topics
    publish(server, *story.TICKS[:2], listing(at(3), *topics, articles=[moved]))
    assert [len(client.topic_articles("id-大桥", at(hour)).articles) for hour in (2, 3)] == [3, 2]
    assert client.topic_articles("id-油污").articles == [moved, OIL]
    publish(server, listing(at(3), *topics))  # the tick comes again, without the move
    assert ids(client.topic_articles("id-油污")) == ["oil"]


def test_the_spread_has_sources_in_order_of_arrival_and_what_carried_it(told):
    spread = told.spread("id-大桥")
    assert (spread.first, spread.posts) == (FIRST, [POST])
    arrivals = [(one.source, one.articles, one.first.id) for one in spread.sources]
    assert arrivals == [("江城晚报", 1, "first"), ("微博", 1, "post"), ("港湾日报", 3, "rescue")]
    (account,) = spread.accounts
    assert (account.id, account.followers, account.participants) == ("目击者", 8000, 900)


def test_a_word_that_never_ranked_has_articles_sources_and_topics(told):
    life = told.term("貨輪", at(3))
    assert (life.points, life.coverage.total, sum(life.coverage.timeline.counts)) == ([], 2, 2)
    assert life.coverage.sources == {"江城晚报": 1, "港湾日报": 1}
    assert [one.id for one in life.topics] == ["id-大桥"]
    assert ids(told.term_articles("貨輪")) == ["rescue", "first"]


def test_a_words_articles_are_counted_by_the_hours_of_the_ticks_zone(server):
    midnight = datetime.fromisoformat("2026-03-02T00:00+05:30")
    times = [midnight + timedelta(seconds=seconds) for seconds in (0, 3599, 3600, 7200, 7201)]
    articles = [article(f"a{number}", time, "江豚") for number, time in enumerate(times)]
    publish(server, listing(midnight + timedelta(minutes=121), articles=articles))
    timeline = indexed(server).term("江豚").coverage.timeline
    assert (timeline.start, timeline.counts) == (midnight, [2, 1, 2])


def test_a_verdict_says_why_a_word_is_not_listed(server):
    def day(number, *titles, topic=None):
        when = at(24 * number - 1)
        return [
            article(f"{title}{number}-{n}", when, title, topic) for n, title in enumerate(titles)
        ]

    usual, crash = ["天气"] * 6, day(4, *["大桥坍塌"] * 6, topic="大桥")
    publish(server, *(listing(at(24 * n), articles=day(n, *usual)) for n in (1, 2, 3)))
    last = [*crash, *day(4, *usual, *["抽奖"] * 6)]
    publish(server, listing(at(96), topic_of("大桥", crash, at(96)), articles=last))
    client = indexed(server)
    verdicts = [client.term(word).verdict for word in ("大桥", "坍塌", "抽奖", "天气", "江豚")]
    reasons = ["listed", "named_otherwise", "no_story", "usual", "absent"]
    assert [verdict.reason for verdict in verdicts] == reasons
    assert (verdicts[3].articles, verdicts[3].expected, verdicts[3].estimated) == (6, 6, True)


def test_a_watchlist_has_the_articles_of_any_of_its_words(told):
    assert [(one.name, one.words) for one in told.watchlists()] == [("航运", ("货轮", "Maersk"))]
    life = told.watchlist("航运", at(3))
    assert [(one.word, one.articles) for one in life.verdicts] == [("货轮", 2), ("Maersk", 1)]
    assert ids(told.watchlist_articles("航运")) == ["rescue", "first"]


def test_without_its_settings_a_watchlist_is_known_by_its_alerts(server, client):
    publish(server, *story.TICKS)
    assert [(one.name, one.words) for one in client.watchlists()] == [("航运", ("货轮",))]


def test_alerts_are_filtered_by_kind_and_watchlist(told):
    assert [one.at for one in told.alerts(kind="escalation")] == [at(3)]
    assert [one.at for one in told.alerts(watchlist="航运")] == [at(2)]
    assert told.alerts(kind="burst", watchlist="航运") == []


def test_an_alert_links_the_article_of_its_headline(server, client):
    topic = topic_of("大桥", [FIRST, POST], at(1), label=RESCUE.title)
    publish(
        server, listing(at(2), topic, articles=story.WHOLE_LIFE[:3], alerts=[alert(at(2), topic)])
    )
    assert [link.url for link in client.alerts()[0].links] == [RESCUE.url, FIRST.url, POST.url]


def test_search_matches_whole_words_whatever_their_accents_and_marks(server):
    titles = [
        "ARM chips",
        "US Army",
        "Côte d’Ivoire",
        "#颱風#“山竹”逼近",
        "C++ 和 5G基站",
        "C 语言",
    ]
    articles = [article(f"a{n}", at(0, n), title) for n, title in enumerate(titles)]
    topics = [topic_of(one.title, [one], at(1)) for one in articles]
    publish(server, listing(at(1), *topics, articles=articles))
    client = indexed(server)
    for query, number in [
        ("arm", 0),
        ("ＡＲＭＹ", 1),
        ("cote d'ivoire", 2),
        ("#台风山竹#", 3),
        ("竹", 3),
        ("c++", 4),
        ("5g基站", 4),
        ('"us army"', 1),
    ]:
        found = client.search(query)
        assert [one.title for one in found.articles] == [titles[number]], query
        assert [one.label for one in found.topics] == [titles[number]], query
        assert [one.term for one in found.terms] == [titles[number]], query
    for query in ('"army us"', "arm army", "AR", "arm OR army", "title:arm", "ar*", '"'):
        assert msgspec.structs.astuple(client.search(query).totals) == (0, 0, 0), query


def test_search_tells_its_totals_and_has_pages(server):
    articles = [article(f"a{n}", at(0, n), f"大桥{n}") for n in range(60)]
    topics = [topic_of(one.title, [one], at(1)) for one in articles]
    publish(server, listing(at(1), *topics, articles=articles))
    first, second = (indexed(server).search("大桥", offset=offset) for offset in (0, 50))
    assert msgspec.structs.astuple(first.totals) == (60, 60, 60)
    assert first.articles + second.articles == articles[::-1]
    assert len({one.id for one in first.topics + second.topics}) == 60


CHARACTERS = [chr(0x4E00 + number) for number in range(60)]
TEXTS = st.text('大桥橋断 aAé1+#"，', max_size=8)


@settings(max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), TEXTS), max_size=20), st.lists(TEXTS, max_size=8))
def test_after_any_edits_the_index_finds_what_a_scan_finds(edits, queries):
    ticks = [
        listing(at(1, step), articles=[article(str(number), at(0, step % 3), title)])
        for step, (number, title) in enumerate(edits)
    ]
    with history_of(ticks) as history:
        update_index(history.database)
        for query in filter(words_of, [*queries, *(title[1:3] for _, title in edits)]):
            found = {one.id for one in find_articles(history, all_of([query])).articles}
            scanned = {
                n for n, title in dict(edits).items() if substring_for(query) in normalized(title)
            }
            assert found == set(map(str, scanned)), query


def test_the_archive_keeps_the_newest_articles_and_says_that_a_topic_is_cut(serve):
    server = serve(archive_size=3)
    publish(server, *story.TICKS)
    client = indexed(server)
    assert ids(client.topic_articles("id-大桥")) == ["oil", "reopened"]
    assert not client.topic("id-大桥").outline.archived
    assert client.spread("id-大桥").first is None
    assert client.search("货轮").articles == []


def test_the_index_of_a_full_archive_does_not_keep_growing(tmp_path):
    draw, pages = Random(0), []
    with open_for_writing(tmp_path) as database:
        database.executescript("PRAGMA main.synchronous = OFF; PRAGMA search.synchronous = OFF")
        writer = HistoryWriter(database, archive_size=2000)
        for hour in range(100):
            titles = ["".join(draw.choices(CHARACTERS, k=60)) for _ in range(200)]
            articles = [article(title, at(hour), title) for title in titles]
            writer.add(listing(at(hour + 1), articles=articles))
            writer.commit()
            update_index(database)
            pages.append(History(database).value("PRAGMA search.page_count"))
    assert pages[-1] < 4 * pages[9]


def test_ticks_are_served_before_their_articles_are_indexed(server, client, tmp_path):
    for one in story.TICKS:
        server.history.add(one)
    with closing(open_for_reading(tmp_path / "history")) as other:
        other.execute("UPDATE position SET serial = serial")  # holds the index's lock
        server.history.commit()
        assert (client.terms().at, client.status().unindexed) == (at(56), 6)
        assert client.status().mode == "loading"
        assert History(other).value("SELECT count(*) FROM tokens WHERE tokens MATCH '大桥'") == 0
    assert indexed(server).search("大桥").totals.articles == 4


def test_a_deleted_index_is_made_again(serve, tmp_path):
    server = serve()
    publish(server, *story.TICKS)
    indexed(server)
    publish(server, tick(at(57)))
    server.stop()
    (tmp_path / "history" / "index.sqlite").unlink()
    assert indexed(serve()).search("大桥").totals.articles == 4


def test_subscribers_get_no_articles(server):
    publish(server, story.TICKS[1])
    data = next(line for line in request(server.url, "/api/events") if line.startswith(b"data"))
    assert list(json.loads(data[6:])) == ["terms", "topics", "alerts"]
    assert next(Client(server.url).ticks()).topics == story.TICKS[1].topics
