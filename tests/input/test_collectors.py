"""Invented records, in the shapes that each collector's own source gives them."""

import csv
import io
import json
from datetime import datetime

import pytest

import hotvent as api
from hotvent.config.settings import Settings
from hotvent.streams.decoding import BadRecord, Decoder, encode
from hotvent.streams.decoding.dates import read_date
from tests.feeds.documents import item, rss

AT = datetime.fromisoformat("2026-06-15T09:05:00+08:00")
SECONDS, UTC, LOCAL = int(AT.timestamp()), "2026-06-15T01:05:00.000Z", "2026-06-15 09:05:00"
TEXT, LINK = "渡口因大雾停航", "https://example.org/1"
BODY = "清晨的大雾笼罩了江面，渡口宣布全天停航，通勤的市民改乘公交车。" * 3
TOOT = {
    "id": "7", "created_at": UTC, "content": f"<p>{TEXT}</p>", "url": LINK, "reblog": None,
    "account": {"id": "u"}, "replies_count": 1, "favourites_count": 10, "reblogs_count": 100,
}  # fmt: skip
SKEET = {
    "uri": "at://u/app.bsky.feed.post/7", "cid": "c", "author": {"did": "u", "handle": "h"},
    "record": {"text": TEXT, "createdAt": UTC}, "replyCount": 1, "likeCount": 10,
    "repostCount": 100,
}  # fmt: skip
SKY = "at://u/app.bsky.feed.post/7", "https://bsky.app/profile/u/post/7"
REDDIT = {
    "id": "7", "subreddit": "news", "created_utc": float(SECONDS), "author": "u", "likes": True,
    "permalink": "/r/news/7/", "url": LINK, "score": 10, "num_comments": 1, "selftext": TEXT,
}  # fmt: skip
TELEGRAM = {
    "id": 7, "type": "message", "date": "2026-06-15T03:05:00", "date_unixtime": str(SECONDS),
    "from": "渡口", "from_id": "u", "reactions": [{"count": 4}, {"count": 6}],
    "text": [{"type": "bold", "text": "渡口"}, "因大雾", {"type": "hashtag", "text": "停航"}],
}  # fmt: skip
# Each gives TEXT at AT, and then: its id, link, participants and author.
RECORDS = {
    "xhs": (
        {"note_id": "7", "title": "雾", "desc": TEXT, "time": SECONDS * 1000, "user_id": "u",
         "liked_count": "1.2万", "comment_count": "1", "share_count": "100", "note_url": LINK,
         "video_url": "https://example.org/1.mp4"},
        "7", LINK, 12_101, "u",
    ),
    "weibo": (
        {"note_id": "7", "content": TEXT, "create_time": SECONDS + 8 * 3600, "creator_hash": "u",
         "create_date_time": f"{LOCAL}+08:00", "liked_count": "10", "comments_count": "1",
         "shared_count": "100", "note_url": LINK, "nickname": "某*"},
        "7", LINK, 111, "u",
    ),
    "douyin": (
        {"aweme_id": "7", "title": TEXT, "desc": TEXT, "create_time": SECONDS, "user_id": "u",
         "liked_count": "10", "comment_count": "None", "share_count": "100", "aweme_url": LINK,
         "user_signature": BODY},
        "7", LINK, 110, "u",
    ),
    "bilibili": (
        {"video_id": "7", "video_type": "video", "title": "雾", "desc": TEXT, "user_id": "u",
         "create_time": SECONDS, "liked_count": "10", "video_comment": "1", "video_url": LINK,
         "video_share_count": "100", "video_play_count": "9999"},
        "7", LINK, 111, "u",
    ),
    "bilibili post": (
        {"dynamic_id": "7", "user_id": "u", "text": TEXT, "pub_ts": SECONDS, "total_comments": 1,
         "total_forwards": 100, "total_liked": 10},
        "7", "", 111, "u",
    ),
    "kuaishou": (
        {"video_id": "7", "video_type": "1", "title": TEXT, "desc": TEXT, "user_id": "u",
         "create_time": SECONDS * 1000, "liked_count": "10", "viewd_count": "9", "video_url": LINK},
        "7", LINK, 10, "u",
    ),
    "tieba": (
        {"note_id": "7", "title": "雾", "desc": TEXT, "note_url": LINK, "publish_time": LOCAL[:16],
         "user_nickname": "u", "tieba_name": "渡口吧", "total_replay_num": 1},
        "7", LINK, 1, "u",
    ),
    "zhihu": (
        {"content_id": "7", "content_text": TEXT, "content_url": LINK, "title": "雾",
         "desc": "渡口", "created_time": SECONDS, "voteup_count": 10, "comment_count": 1,
         "user_id": "u"},
        "7", LINK, 11, "u",
    ),
    "weibo comment": (
        {"comment_id": "7", "note_id": "6", "content": TEXT, "create_time": SECONDS + 8 * 3600,
         "create_date_time": f"{LOCAL}+08:00", "sub_comment_count": "1", "comment_like_count": "10",
         "user_id": "u"},
        "7", "", 11, "u",
    ),
    "news-please": (
        {"authors": ["u", "v"], "date_download": "2026-07-01 00:00:00", "date_publish": UTC,
         "description": "渡口", "maintext": TEXT, "text": None, "source_domain": "example.org",
         "title": "雾", "url": LINK},
        None, LINK, None, "u",
    ),
    "telegram": (TELEGRAM, "u/7", "", 10, "u"),
    "mastodon": (TOOT, "7", LINK, 111, "u"),
    "mastodon boost": (
        TOOT | {"id": "8", "content": "", "created_at": "2026-07-01", "reblog": TOOT},
        "7", LINK, 111, "u",
    ),
    "mastodon archive": (
        {"id": "8", "type": "Create", "actor": "u", "published": UTC,
         "object": {"id": "7", "published": UTC, "url": LINK, "content": TEXT, "replies": {}}},
        "7", LINK, None, "u",
    ),
    "bluesky": (SKEET, *SKY, 111, "u"),
    "bluesky feed": ({"post": SKEET}, *SKY, 111, "u"),
    "jetstream": (
        {"did": "u", "time_us": 1, "kind": "commit",
         "commit": {"collection": "app.bsky.feed.post", "rkey": "7", "record": SKEET["record"]}},
        *SKY, None, "u",
    ),
    "reddit": (REDDIT, "7", "https://www.reddit.com/r/news/7/", 11, "u"),
    "reddit, voted down": (
        {"kind": "t3", "data": REDDIT | {"score": -5, "author": "[deleted]"}},
        "7", "https://www.reddit.com/r/news/7/", 1, None,
    ),
    "wechat": (
        {"aid": "22_1", "title": "雾", "digest": "渡口", "content": TEXT, "link": LINK,
         "create_time": SECONDS - 9999, "update_time": SECONDS, "author_name": "u", "readNum": 999,
         "oldLikeNum": 10, "shareNum": 100, "commentNum": 1},
        None, LINK, 111, "u",
    ),
    "wechat sheet": (
        {"公众号": "渡口", "ID": "22_1", "链接": LINK, "标题": "雾", "摘要": "渡口", "作者": "u",
         "创建时间": "2026-06-14 09:00:00", "发布时间": f"{LOCAL}+08:00", "阅读": 999, "点赞": 10,
         "分享": 100, "留言": 1, "文章内容": TEXT},
        "22_1", LINK, 111, "u",
    ),
}  # fmt: skip


def as_csv(*records):
    text = io.StringIO()
    csv.writer(text).writerows([records[0], *(record.values() for record in records)])
    return text.getvalue()


@pytest.mark.parametrize("name", RECORDS)
def test_each_collector_is_read_as_it_writes(read, name):
    record, identity, *expected = RECORDS[name]
    forms = [json.dumps(record), json.dumps([record], indent=1)]
    if not any(isinstance(value, dict | list) for value in record.values()):
        forms.append(as_csv(record))
    for form in forms:
        (article,), problems = read(form, settings={"timezone": "Europe/Paris"})
        assert (article.text, article.published_at, problems) == (TEXT, AT, [])
        assert [article.url, article.participants, article.author and article.author.id] == expected
        assert article.id == (identity or article.id)


def test_gdelt_is_in_utc_in_both_its_forms(read):
    listed = {"url": LINK, "title": TEXT, "seendate": "20260615T010500Z", "domain": "example.org"}
    (article,), _ = read(json.dumps({"articles": [listed]}))
    assert (article.published_at, article.source) == (AT, "example.org")
    (row,), _ = read(f"\ufeffURL,MobileURL,Date,Title\n{LINK},,2026-06-15 01:05:00,{TEXT}")
    assert (row.published_at, row.id) == (AT, article.id)


def test_a_telegram_export_of_one_chat_or_of_all(read):
    created = {"id": 1, "type": "service", "date_unixtime": "1", "title": "渡口", "text": ""}
    chat = {"name": "渡口", "id": 5, "messages": [created, TELEGRAM]}
    other = chat | {"messages": [TELEGRAM | {"from_id": "v"}]}
    account = {"contacts": {"list": [{"first_name": "甲"}]}, "chats": {"list": [chat, other]}}
    for export, ids in ((chat, ["u/7"]), (account, ["u/7", "v/7"])):
        records, problems = read(json.dumps(export, indent=1))
        assert [record.id for record in records] == ids
        assert [problem.harmless for problem in problems] == [True]


def test_a_reddit_thread_with_its_replies(read):
    def listing(*things):
        return {"kind": "Listing", "data": {"children": [{"kind": "t", "data": t} for t in things]}}

    def comment(name, replies=""):
        return REDDIT | {"id": name, "selftext": None, "body": TEXT, "replies": replies}

    more = {"count": 2, "id": "m", "parent_id": "t1_a", "children": ["x", "y"]}
    page = [listing(REDDIT), listing(comment("a", listing(comment("b"), more)), more)]
    records, problems = read(json.dumps(page))
    assert [(record.id, record.section) for record in records] == [(n, "news") for n in "7ab"]
    assert all(problem.harmless for problem in problems)


def test_the_settings_come_before_a_collector(read):
    settings = {"input.fields.id": "id", "input.fields.likes": "none"}
    (article,), _ = read(json.dumps(TELEGRAM), settings=settings)
    assert (article.id, article.participants) == ("7", None)


@pytest.mark.parametrize("header", ["title,date", '"title","date"'])
def test_files_that_were_joined_with_their_byte_order_marks(read, header):
    records, problems = read(f"\ufeff{header}\n甲,{LOCAL}\n\ufeff{header}\n乙,{LOCAL}\n")
    assert ([record.title for record in records], problems) == (["甲", "乙"], [])


@pytest.mark.parametrize(
    "day",
    [
        *["周六, 02 1月 2027", "星期六, 02 一月 2027", "週六, 2 1月 2027", "礼拜六 1月 2 2027"],
        *["土, 02 1月 2027", "토, 02 1월 2027", "2027年一月2日", "27年1月2日", "1月2日 2027年"],
        *["Sa, 02 Jan 2027", "sam., 02 janv. 2027", "sáb, 02 ene 2027", "Jan, 2 2027"],
    ],
)
def test_a_month_is_never_taken_for_the_day(day):
    moment = read_date(f"{day} 23:30:00 +0800", Settings().zone, Settings().input)
    assert moment.isoformat() == "2027-01-02T23:30:00+08:00"


def test_a_saved_feed_is_a_file_of_articles(hotvent, tmp_path):
    feed = rss("<link>https://example.org/</link>", item("大雾", UTC), item("停航", UTC, TEXT))
    (tmp_path / "saved.xml").write_bytes(feed.replace("UTF-8", "gb2312").encode("gbk"))
    assert "2 articles" in hotvent("check", "saved.xml").stdout
    assert "2 articles" in hotvent("replay", "saved.xml").stdout
    first, _ = (each for each, _ in api.keywords_of_each(tmp_path / "saved.xml"))
    same = Decoder(Settings()).document({"title": "大雾", "url": "https://example.org/a/大雾"})
    assert (first.id, first.source) == (same.id, "澜川日报")


UNREAD = {"title": "雾", "summary": "渡口停航", "date": LOCAL}


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("稿件", {"稿件": BODY}),
        ("page.story", {"page": {"story": f"<p>{BODY}</p>"}}),
        ("paragraphs", {"paragraphs": BODY.split("，")}),
        ("body", {"content": TEXT, "body": BODY}),
    ],
)
@pytest.mark.parametrize("command", ["check", "replay", "keywords", "summarize"])
def test_every_command_tells_once_of_a_body_that_it_does_not_read(hotvent, command, name, more):
    lines = f"{json.dumps(UNREAD | more)}\n" * 3
    result = hotvent(command, "-", input=lines)
    assert result.exit_code == 0
    assert result.stderr.count(f"<stdin>:1: the long text in the field '{name}' is not read") == 1
    mended = hotvent(command, "-", "--set", f"input.fields.text={name}", input=lines)
    assert "not read" not in mended.stderr


def test_python_and_the_workers_warn_of_it():
    record = UNREAD | {"稿件": BODY}
    for call in (api.summarize, lambda one: [*api.replay(one)], Decoder(Settings()).record):
        with pytest.warns(UserWarning, match="input.fields.text=稿件"):
            call(record)


def test_copies_links_and_codes_are_no_unread_text(read):
    others = {
        "html": f"<div class='{'x ' * 200}'>{BODY}</div>",
        "images": ",".join([f"{LINK}/a-long-name-of-a-picture.jpg"] * 40),
        "raw": json.dumps({"text": BODY * 3}, ensure_ascii=False),
        "user": {"id": "u", "description": BODY * 3},
    }
    assert read(json.dumps(UNREAD | {"text": BODY} | others))[1] == []


def test_a_body_that_is_only_a_picture_gives_way_to_the_summary(read):
    (article,), _ = read(json.dumps(UNREAD | {"content": '<img src="1.jpg">'}))
    assert article.text == "渡口停航"


@pytest.mark.parametrize(
    "given",
    [{"栏目": "财经、科技"}, {"categories": ["财经", "科技", "财经"]}, {"section": "财经; 科技"}],
)
def test_sections_are_read_and_carried(given):
    decoder = Decoder(Settings())
    article = decoder.record(UNREAD | given)
    assert (article.section, article.sections) == ("财经, 科技", ["财经", "科技"])
    assert decoder.decode(encode(article)) == article


def test_a_placeholder_is_no_date():
    undated = UNREAD | {"date": 0}
    assert Decoder(Settings()).document(undated).published_at is None
    with pytest.raises(BadRecord, match="published_at"):
        Decoder(Settings()).record(undated)
