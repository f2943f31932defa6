import json
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotvent.analysis.records import Article
from hotvent.config.errors import HotventError
from hotvent.config.loading import load_settings
from hotvent.streams.decoding.ids import hashed
from hotvent.streams.feeds.addresses import feed_addresses
from hotvent.streams.feeds.articles import read_download
from hotvent.streams.feeds.fetching import Bookmark, Download, FetchError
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
    return read_download(ADDRESS, download, fetched, load_settings(overrides=overrides))


@pytest.mark.parametrize(
    ("body", "charset"),
    [
        *[(RSS, ""), (ATOM, ""), (JSON, ""), ("\ufeff\n" + RSS, "iso-8859-1")],
        *[(RSS.replace("UTF-8", "gb2312").encode("gbk"), ""), (ATOM.encode("gbk"), "gbk")],
        *[(RSS.encode("gbk"), "gbk"), (RSS.replace("UTF-8", "iso-8859-1").encode("gbk"), "gbk")],
        *[(RSS.replace("UTF-8", "gb2312"), charset) for charset in ("", "utf-8", "no-such")],
        *[(RSS.replace("UTF-8", "gbk").encode("gbk"), wrong) for wrong in ("utf-8", "iso-8859-1")],
        *[(RSS, "iso-8859-1"), (RSS, "gbk"), (RSS.replace("UTF-8", "UTF-16").encode("utf-16"), "")],
        (json.dumps(json.loads(JSON), ensure_ascii=False).encode("gbk"), "gbk"),
    ],
    ids=range(17),
)
def test_every_format_gives_the_same_article(body, charset):
    link = "https://news.example/a/大桥"
    article = Article(
        id=hashed(link), title="大桥", text="正文", published_at=AT, source="澜川日报", url=link,
    )  # fmt: skip
    found = read(body, charset, input__fields__title="elsewhere")
    assert (found.articles, found.refusals) == ([article], [])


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
    found = read(rss(*(item(n, date) for n, date in enumerate(dates))))
    assert [article.time for article in found.articles] == [FETCHED, FETCHED]
    assert [number for number, _ in found.refusals] == [3, 4]


def test_an_item_with_only_a_title_keeps_its_id_between_polls():
    feed = rss("<item><title>大桥</title></item>")
    assert read(feed).articles[0].id == read(feed, fetched=FETCHED + 999).articles[0].id


def test_a_wrongly_declared_encoding_is_refused_until_it_is_named():
    with pytest.raises(FetchError, match=r"feeds\.encodings"):
        read(RSS.encode("gbk"))
    assert read(RSS.encode("gbk"), feeds__encodings="news.example=gb18030") == read(RSS)


@pytest.mark.parametrize("body", ["<html><body>Please log in</body></html>", "", '{"error": 1}'])
def test_a_page_that_is_no_feed(body):
    with pytest.raises(FetchError, match="not RSS, Atom or JSON Feed"):
        read(body)


def test_entities_neither_multiply_nor_open_files(tmp_path):
    (tmp_path / "private").write_text("hidden")
    doctype = f"""?><!DOCTYPE rss [<!ENTITY a "aaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;">
        <!ENTITY c SYSTEM "{(tmp_path / "private").as_uri()}">]>"""
    with suppress(FetchError):
        for article in read(rss(item("x", text="&b;&c;")).replace("?>", doctype)).articles:
            assert "hidden" not in article.text
            assert "a" * 9 not in article.text


@settings(max_examples=200)
@given(st.sampled_from([RSS, ATOM, JSON]), st.integers(0, 350), st.integers(0, 9), st.binary())
def test_any_damage_gives_articles_or_a_named_error(feed, start, cut, junk):
    body = feed.encode()
    with suppress(FetchError):
        articles = read(body[:start] + junk + body[start + cut :]).articles
        assert all(article.id and article.time <= FETCHED for article in articles)


def test_opml_lists_feeds_at_any_depth(tmp_path):
    path = tmp_path / "feeds.opml"
    path.write_text(f"""<opml><body><outline text="folder"><outline xmlUrl="{ADDRESS}"/></outline>
        <outline xmlurl="{ADDRESS}2"/></body></opml>""")
    assert feed_addresses([str(path), ADDRESS]) == {ADDRESS: "folder", f"{ADDRESS}2": ""}
    path.write_text("<opml>")
    with pytest.raises(HotventError, match="not an OPML file"):
        feed_addresses([str(path)])


@pytest.mark.parametrize("encoding", ["utf-8", "gb2312"])
def test_opml_as_people_write_it(tmp_path, encoding):
    path = tmp_path / "feeds.opml"
    opml = f"""<?xml version="1.0" encoding="{encoding}"?><opml><body><outline text="镕&nbsp;R&D"
        xmlUrl="{ADDRESS}?q=新闻&region=cn&amp;n=1"/></body></opml>"""
    path.write_bytes(opml.encode(encoding.replace("gb2312", "gbk")))
    assert list(feed_addresses([str(path)])) == [f"{ADDRESS}?q=新闻&region=cn&n=1"]


def texts(body, charset=""):
    return [article.text for article in read(body, charset).articles]


@pytest.mark.parametrize(("declared", "codec"), [("utf-8", "utf-8"), ("gb2312", "gbk")])
def test_a_character_cut_in_half_costs_only_itself(declared, codec):
    feed = rss(item("一", text="大桥封闭"), item("二"), encoding=declared).encode(codec)
    cut = feed.replace("闭".encode(codec), "闭".encode(codec)[:-1])
    assert texts(cut) == ["大桥封\ufffd", "正文"]


def test_a_cut_character_in_an_english_feed():
    feed = b"<rss><channel><item><description>Bridge shut\xe2\x80</description></item></channel>"
    assert texts(feed + b"</rss>", "utf-8") == ["Bridge shut\ufffd"]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("好&#55357;&#56832;", "好😀"),
        ("好&#xD83D;&#xde00;", "好😀"),
        ("<![CDATA[<p>好&#55357;&#56832;</p>]]>", "好😀"),
        ("好&amp;#55357;&amp;#56832;", "好😀"),
        ("好&#55357;", "好\ufffd"),
        ("好&#99999999;", "好\ufffd"),
    ],
)
def test_an_emoji_escaped_in_halves(written, text):
    assert texts(rss(item("一", text=written), item("二"))) == [text, "正文"]


def test_half_an_emoji_in_a_json_feed():
    assert texts('{"items": [{"id": 1, "content_text": "好\\ud83d"}]}') == ["好?"]


def test_encodings_are_as_wide_as_on_the_web():
    feed = rss(item("一", text="恒生指數在這裏€"), encoding="big5").replace("澜川日报", "瀾川")
    assert texts(feed.encode("cp950")) == ["恒生指數在這裏€"]
    western = "<?xml version='1.0' encoding='UTF-8'?><rss><item><description>“Café”</description>"
    assert texts(western.encode("cp1252"), "iso-8859-1") == ["“Café”"]


@pytest.mark.parametrize("prefix", ["media", "m"])
@pytest.mark.parametrize("flaw", ["", "&"])
def test_a_caption_stands_in_only_for_a_missing_text(prefix, flaw):
    media = (
        "<P:content url='a.jpg'><P:title>图题</P:title>"
        "<P:description type='plain'>图说</P:description></P:content>"
    ).replace("P:", f"{prefix}:")
    own = "<title>标题</title><description>正文</description>"
    items = (f"<item>{inside}</item>" for inside in (own + media, media + own, media))
    namespace = f'<rss xmlns:{prefix}="http://search.yahoo.com/mrss/"'
    found = read(rss(flaw, *items).replace("<rss", namespace)).articles
    assert [(a.title, a.text) for a in found] == [("标题", "正文")] * 2 + [("图题", "图说")]


@pytest.mark.parametrize(
    "date",
    [
        *["Thu, 01 Jan 1970 08:00:00 +0800", "Wed, 31 Dec 1969 19:00:00 -0500", "0"],
        *["Mon, 01 Jan 0001 00:00:00 +0000", "Wed, 30 Nov -0001 00:00:00 +0000", "0000-00-00"],
    ],
)
def test_a_date_of_zero_is_no_date(date):
    assert read(rss(item("一", date))) == read(rss(item("一")))


def test_categories_are_sections_and_those_of_the_feed_stand_in():
    own = "<item><title>一</title><category>财经</category><category>科技</category></item>"
    found = read(rss("<category>新闻</category>", own, item("二"))).articles
    assert [article.sections for article in found] == [["财经", "科技"], ["新闻"]]
    atom = ATOM.replace("<summary>", '<category term="c7" label="财经"/><summary>')
    tagged = JSON.replace('"id"', '"tags": ["财经"], "id"')
    assert [read(feed).articles[0].section for feed in (atom, tagged)] == ["财经", "财经"]


def test_a_feed_is_in_every_folder_that_lists_it(tmp_path):
    path, feed = tmp_path / "feeds.opml", f'<outline text="日报" xmlUrl="{ADDRESS}"/>'
    path.write_text(f"""<opml><body><outline text="财经"><outline title="股市">{feed}</outline>
        </outline><outline text="科技">{feed}</outline></body></opml>""")
    assert feed_addresses([str(path)]) == {ADDRESS: "财经, 股市, 科技"}
