"""One article has one id, and two articles two: across feeds, polls, files and an upgrade."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from hotvent.config.settings import Settings
from hotvent.streams.decoding import Decoder
from hotvent.streams.decoding.ids import hashed
from hotvent.streams.feeds.poller import Poller
from tests.feeds.documents import rss

LINK = "https://news.example/a/1"


def entry(title, guid="", link="", date=""):
    tags = {"title": title, "guid": guid, "link": link, "pubDate": date}
    return f"<item>{''.join(f'<{tag}>{text}</{tag}>' for tag, text in tags.items() if text)}</item>"


@pytest.fixture
def poll(site, tmp_path):
    """Serve some items, poll them as a new process would, and return the ids delivered."""

    def poll(*items, feed="/a", folder=""):
        ids = []

        async def collect(articles):
            ids.extend(article.id for article in articles)

        site.pages[feed] = rss(*items)
        poller = Poller({site.url(feed): folder}, Settings(), tmp_path / "feeds.sqlite")
        asyncio.run(poller.run(collect, once=True))
        return ids

    return poll


@pytest.mark.parametrize("guid", ["", "1001", LINK, "tag:news.example,2026:1"])
@pytest.mark.parametrize("campaign", ["", "?utm_source=rss&amp;utm_medium=feed"])
def test_a_link_has_the_same_id_in_a_feed_as_in_a_file(poll, guid, campaign):
    from_file = Decoder(Settings()).record({"title": "甲", "url": LINK, "date": "2026-03-02"})
    assert poll(entry("甲", guid, LINK + campaign)) == [from_file.id]
    assert poll(entry("甲", "another", LINK), feed="/b") == []


@pytest.mark.parametrize("guid", ["1001", "post:1001"])
@pytest.mark.parametrize("links", [("", ""), (LINK, f"{LINK}0")])
def test_two_feeds_of_one_host_may_use_one_guid(poll, guid, links):
    ids = poll(entry("甲", guid, links[0])) + poll(entry("乙", guid, links[1]), feed="/b")
    assert len(set(ids)) == 2


@pytest.mark.parametrize("guids", ["123", "111", ["", "", ""]])
def test_items_that_all_carry_one_link_stay_apart(poll, guids):
    items = [entry(title, guid, LINK) for title, guid in zip("甲乙丙", guids, strict=True)]
    ids = poll(items[0]) + poll(*items[:2]) + poll(*items) + poll(items[2])
    assert len(ids) == len(set(ids)) == 3


def test_one_link_on_one_item_at_a_time(poll):
    assert len({*poll(entry("甲", "1", LINK)), *poll(entry("乙", "2", LINK))}) == 2


def test_items_that_link_to_the_home_page_of_their_feed(poll):
    home = f"<link>{LINK}</link>"
    assert len({*poll(home, entry("甲", link=LINK)), *poll(home, entry("乙", link=LINK))}) == 2


@pytest.mark.parametrize(
    ("guid", "before", "after"), [("1", LINK, f"{LINK}-new"), ("1", "", ""), ("", LINK, LINK)]
)
def test_an_edit_keeps_the_id(poll, guid, before, after):
    (first,) = poll(entry("甲", guid, before))
    assert poll(entry("甲（更正）", guid, after)) == [first]
    assert poll(entry("甲（更正）", guid, after)) == []


def test_a_guid_that_changes_at_every_poll_repeats_nothing(poll):
    assert [len(poll(entry("甲", guid, LINK))) for guid in "123"] == [1, 0, 0]


def test_an_article_comes_again_for_each_further_section(poll):
    one = entry("甲", "1", LINK)
    (first,) = poll(one, folder="财经")
    assert poll(one, feed="/b", folder="科技") == [first]
    assert poll(one, feed="/c", folder="科技") == poll(one, folder="财经") == poll(one) == []


def test_what_a_ledger_of_format_1_has_delivered_keeps_its_id(poll, site, tmp_path):
    now = int(time.time())
    delivered = [("127.0.0.1:1", "甲"), (f"{LINK}2", "乙"), (hashed(f"{LINK}3"), "丙")]
    with closing(sqlite3.connect(tmp_path / "feeds.sqlite")) as database, database:
        database.executescript("""
            CREATE TABLE bookmarks (feed PRIMARY KEY, address, etag, last_modified);
            CREATE TABLE delivered (mark, feed, last_seen, PRIMARY KEY (mark, feed));
            CREATE INDEX by_age ON delivered (feed, last_seen);
            PRAGMA user_version = 1;
        """)
        rows = [(hashed(*each, ""), hashed(site.url("/a")), now - 60) for each in delivered]
        database.executemany("INSERT INTO delivered VALUES (?, ?, ?)", rows)
    unchanged = entry("甲", "1", f"{LINK}1"), entry("丙", "", f"{LINK}3")
    edited, new = (
        entry("乙（更正）", f"{LINK}2", f"{LINK}2", now - 600),
        entry("丁", "4", LINK, now),
    )
    assert poll(*unchanged, edited, new, folder="财经") == [f"{LINK}2", hashed(LINK)]
    assert poll(*unchanged, edited, new) == []
    assert poll(entry("甲（更正）", "1", f"{LINK}1")) == ["127.0.0.1:1"]
