"""What popular collectors and APIs call each field, where the usual names would misread them."""

from collections.abc import Mapping
from typing import NamedTuple


class Collector(NamedTuple):
    """One form of record. Names are written as in `names.py`; `*` adds up over a list."""

    name: str
    signature: str
    """Keys that its records all have, and those of other tools do not."""
    names: Mapping[str, str] = {}
    """Tried before a field's usual names."""
    ignored: str = ""
    """Keys that only look like a field."""
    templates: Mapping[str, str] = {}
    """Fields that are put together from several keys."""
    link: tuple[str, str] = ("^", "")
    """A pattern and its replacement, which make a web address of its `url`."""
    blanks: tuple[str, ...] = ()
    """Values that stand for none."""
    timezone: str = ""
    """Of dates that name no zone."""
    replies: str = ""
    """The key under which a record holds further records."""


def _media_crawler(platform: str, signature: str, **names: str) -> Collector:
    """From its `store/` and `model/` folders. Newer versions hash the user's id."""
    common = {"author": "user_id creator_hash user_link nickname user_nickname"}
    return Collector(
        f"MediaCrawler ({platform})",
        signature,
        common | names,
        ignored="sign user_signature",
        blanks=("None",),
        timezone="Asia/Shanghai",
    )


# The first that fits is taken. A comment has its post's id too, so comments come first.
COLLECTORS = (
    _media_crawler(
        "comments",
        "comment_id sub_comment_count",
        id="comment_id",
        published_at="create_date_time",
        comments="sub_comment_count",
        likes="comment_like_count",
        section="tieba_name",
    ),
    # Its `create_time` is eight hours late.
    _media_crawler(
        "Weibo",
        "note_id create_date_time",
        id="note_id",
        published_at="create_date_time",
        url="note_url",
    ),
    _media_crawler(
        "Tieba",
        "note_id tieba_name",
        id="note_id",
        url="note_url",
        comments="total_replay_num",
        section="tieba_name",
    ),
    _media_crawler("Xiaohongshu", "note_id desc", id="note_id", url="note_url"),
    _media_crawler("Douyin", "aweme_id desc", id="aweme_id", url="aweme_url"),
    _media_crawler(
        "Bilibili, Kuaishou",
        "video_id video_type",
        id="video_id",
        url="video_url",
        comments="video_comment",
        reposts="video_share_count",
    ),
    _media_crawler(
        "Bilibili posts",
        "dynamic_id pub_ts",
        id="dynamic_id",
        published_at="pub_ts",
        comments="total_comments",
        likes="total_liked",
        reposts="total_forwards",
    ),
    _media_crawler(
        "Zhihu", "content_id content_url", id="content_id", url="content_url", likes="voteup_count"
    ),
    # From its NewsArticle.py. `date_download` says nothing of when an article was published.
    Collector(
        "news-please",
        "date_publish source_domain",
        {
            "text": "maintext",
            "published_at": "date_publish",
            "source": "source_domain",
            "author": "authors.0",
        },
        blanks=("None",),
    ),
    # The DOC 2.0 API's `artlist`, as JSON and as CSV.
    Collector("GDELT", "seendate", {"published_at": "seendate", "source": "domain"}),
    Collector("GDELT", "url mobile_url date title", timezone="UTC"),
    # Telegram Desktop's export_output_json.cpp. `date` is in the exporting computer's zone, ids
    # start from 1 in every chat, and only a service message has a `title`.
    Collector(
        "Telegram",
        "date_unixtime",
        {
            "published_at": "date_unixtime",
            "source": "from",
            "author": "from_id",
            "likes": "reactions.*.count",
        },
        ignored="title",
        templates={"id": "{from_id}/{id}"},
    ),
    # A status of the REST API, and an activity in an archive's outbox.json.
    Collector("Mastodon", "account reblogs_count", {"url": "url uri"}),
    Collector("Mastodon", "actor object published", {"author": "actor"}, ignored="summary"),
    # The lexicon's postView, a record from listRecords, and an event from Jetstream.
    Collector(
        "Bluesky",
        "uri cid",
        {
            "id": "uri",
            "text": "record.text value.text",
            "published_at": "record.created_at value.created_at",
            "url": "uri",
            "author": "author.did",
        },
        link=(r"^at://([^/]+)/app\.bsky\.feed\.post/", r"https://bsky.app/profile/\1/post/"),
    ),
    Collector(
        "Bluesky",
        "did time_us",
        {"text": "commit.record.text", "published_at": "commit.record.created_at", "author": "did"},
        templates={
            "id": "at://{did}/{commit[collection]}/{commit[rkey]}",
            "url": "https://bsky.app/profile/{did}/post/{commit[rkey]}",
        },
    ),
    # A post or a comment. `likes` is the reader's own vote, and `url` what a post points to.
    Collector(
        "Reddit",
        "subreddit created_utc",
        {"url": "permalink", "likes": "score", "section": "subreddit"},
        ignored="likes media replies selftext_html body_html link_title",
        link=("^/", "https://www.reddit.com/"),
        blanks=("[deleted]", "[removed]"),
        replies="replies",
    ),
    Collector("Reddit", "kind parent_id children"),  # a link to more comments
    # wechat-article-exporter's utils/exporter.ts, as JSON and as a workbook. The JSON is the
    # platform's own list of articles, where `create_time` is that of the draft.
    Collector(
        "WeChat",
        "aid link update_time",
        {
            "published_at": "update_time",
            "source": "_accountName",
            "author": "author_name",
            "comments": "commentNum",
            "likes": "oldLikeNum",
            "reposts": "shareNum",
        },
        timezone="Asia/Shanghai",
    ),
    Collector("WeChat", "链接 阅读 分享 留言", {"comments": "留言", "reposts": "分享"}),
)

ENVELOPES = ("data", "post", "reblog", "object", "mblog", "_source")
"""Keys under which an object with no text of its own holds the record: in Reddit's listings,
Bluesky's feeds, Mastodon's boosts and archives, Weibo's cards and Elasticsearch's hits."""
