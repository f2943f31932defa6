import json
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotvent.analysis.records import Article
from hotvent.config.errors import HotventError
from hotvent.config.loading import load_settings
from hotvent.streams.feeds.addresses import feed_addresses
from hotvent.streams.feeds.articles import harvest
from hotvent.streams.feeds.fetching import Bookmark, Download, FeedError
from tests.feeds.documents import item, rss

ADDRESS = "https://news.example/feed"
AT = datetime.fromisoformat("2026-03-02T10:00:00+08:00")
FETCHED = int(AT.timestamp()) + 60
RSS = rss(item("大桥", "Mon, 02 Mar 2026 02:00:00 GMT", "&lt;p&gt;正文&lt;/p&gt;"))
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>澜川日报</title><entry>
<id>news.example:大桥</id><title>大桥</title><link href="a/大桥"/><summary>摘要</summary>
<updated>2026-03-02T02:00:00Z</updated><content type="html">&lt;b&gt;正文&lt;/b&gt;</content>
</entry></feed>"""
JSON_ITEM = {"id": "大桥", "title": "大桥", "content_html": "<p>正文</p>", "url": "/a/大桥"}
JSON = json.dumps({"title": "澜川日报", "items": [JSON_ITEM | {"date_published": AT.isoformat()}]})


def read(body, charset="", fetched=FETCHED, **overrides):
    body = body.encode() if isinstance(body, str) else body
    download = Download(body, charset, ADDRESS, Bookmark(ADDRESS))
    overrides = {name.replace("__", "."): value for name, value in overrides.items()}
    return harvest(ADDRESS, download, fetched, load_settings(overrides=overrides))


@pytest.mark.parametrize(
    ("body", "charset"),
    [
        *[(RSS, ""), (ATOM, ""), (JSON, ""), ("\ufeff\n" + RSS, "iso-8859-1")],
        *[(RSS.replace("UTF-8", "gb2312").encode("gbk"), ""), (ATOM.encode("gbk"), "gbk")],
    ],
    ids=range(6),
)
def test_every_format_gives_the_same_article(body, charset):
    article = Article(
        id="news.example:大桥", title="大桥", text="正文", published_at=AT,
        source="澜川日报", url="https://news.example/a/大桥",
    )  # fmt: skip
    assert read(body, charset, input__fields__title="elsewhere") == ([article], [])


@pytest.mark.parametrize(
    "date", ["Mon, 02 Mar 2026 10:00:00 CST", "2026-03-02 10:00:00", "2026年3月2日 10:00"]
)
def test_chinese_dates_are_in_the_zone_of_their_feed(date):
    feed = rss(item("a", date))
    elsewhere = {"timezone": "UTC", "feeds__timezones": "news.example=Asia/Shanghai"}
    for found in (read(feed), read(feed, **elsewhere)):
        assert [article.published_at for article in found.articles] == [AT]


def test_no_date_or_one_a_little_ahead_is_the_time_of_fetching():
    dates = ["", "2026-03-02 18:00", "2026-03-04 10:00", "刚刚"]
    articles, refusals = read(rss(*(item(n, date) for n, date in enumerate(dates))))
    assert [article.time for article in articles] == [FETCHED, FETCHED]
    assert [number for number, _ in refusals] == [3, 4]


def test_an_item_with_only_a_title_keeps_its_id_between_polls():
    feed = rss("<item><title>大桥</title></item>")
    assert read(feed).articles[0].id == read(feed, fetched=FETCHED + 999).articles[0].id


def test_a_wrongly_declared_encoding_is_refused_until_it_is_named():
    with pytest.raises(FeedError, match=r"feeds\.encodings"):
        read(RSS.encode("gbk"))
    assert read(RSS.encode("gbk"), feeds__encodings="news.example=gb18030") == read(RSS)


@pytest.mark.parametrize("body", ["<html><body>Please log in</body></html>", "", '{"error": 1}'])
def test_a_page_that_is_no_feed(body):
    with pytest.raises(FeedError, match="not RSS, Atom or JSON Feed"):
        read(body)


def test_entities_neither_multiply_nor_open_files(tmp_path):
    (tmp_path / "private").write_text("hidden")
    doctype = f"""?><!DOCTYPE rss [<!ENTITY a "aaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;">
        <!ENTITY c SYSTEM "{(tmp_path / "private").as_uri()}">]>"""
    with suppress(FeedError):
        for article in read(rss(item("x", text="&b;&c;")).replace("?>", doctype)).articles:
            assert "hidden" not in article.text
            assert "a" * 9 not in article.text


@settings(max_examples=200)
@given(st.sampled_from([RSS, ATOM, JSON]), st.integers(0, 350), st.integers(0, 9), st.binary())
def test_any_damage_gives_articles_or_a_named_error(feed, start, cut, junk):
    body = feed.encode()
    with suppress(FeedError):
        articles, _ = read(body[:start] + junk + body[start + cut :])
        assert all(article.id and article.time <= FETCHED for article in articles)


def test_opml_lists_feeds_at_any_depth(tmp_path):
    path = tmp_path / "feeds.opml"
    path.write_text(f"""<opml><body><outline text="folder"><outline xmlUrl="{ADDRESS}"/></outline>
        <outline xmlurl="{ADDRESS}2"/></body></opml>""")
    assert feed_addresses([str(path), ADDRESS]) == [ADDRESS, f"{ADDRESS}2"]
    path.write_text("<opml>")
    with pytest.raises(HotventError, match="not an OPML file"):
        feed_addresses([str(path)])
