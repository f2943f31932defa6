import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotvent.analysis.records import Article, Author, Engagement, Tombstone
from hotvent.config.loading import load_settings
from hotvent.streams.decoding import BadRecord, Decoder, encode
from hotvent.streams.decoding.names import USUAL_NAMES
from hotvent.streams.decoding.objects import MAX_BYTES

WHEN = "2020-08-01T09:05:00+08:00"
AT = datetime.fromisoformat(WHEN)
DECODER = Decoder(load_settings())
MAPPED = Decoder(load_settings(overrides={f"input.fields.{f}": f"x.{f}" for f in USUAL_NAMES}))


def decode(fields, key=None, **overrides):
    overrides = {f"input.{name.replace('__', '.')}": value for name, value in overrides.items()}
    return Decoder(load_settings(overrides=overrides)).decode(json.dumps(fields).encode(), key)


@pytest.mark.parametrize(
    "fields",
    [
        {"id": "7", "title": "题", "text": "文", "published_at": WHEN, "source": "报"}
        | {"participants": 6, "comments": 1, "author": {"id": "t.cn/u", "followers": 9}},
        {"编号": 7, "标题": "题", "正文": "文", "发布时间": "2020/8/1 9:05", "来源": "报"}
        | {"评论数": "1", "点赞数": 2, "转发数": 3.0, "作者": "t.cn/u", "粉丝数（人）": "9"},
        {"ID": "7", "Headline": "题", "content": "", "Description": "<p>文</p>", "pubDate": WHEN}
        | {
            "source": {"name": "报"},
            "Like Count": 6,
            "User": {"Id": "t.cn/u", "followers_count": 9},
        },
        {
            "id": "7",
            "title": "题",
            "内容": ["文"],
            "日期": "2020-08-01",
            "时间": "09:05",
            "媒体": "报",
        }
        | {"reposts": 6, "author.id": "t.cn/u", "author_followers": 9},
    ],
)
def test_usual_names(fields):
    assert decode(fields) == Article(
        id="7", title="题", text="文", published_at=AT, source="报",
        participants=6, author=Author("t.cn/u", 9),
    )  # fmt: skip


def test_the_settings_map_nested_fields_and_turn_guesses_off():
    fields = {"doc": {"Head": "题", "links": [{"to": "t.cn/u"}]}, "source": WHEN, "likes": "lots"}
    article = decode(
        fields,
        fields__title="doc.head",
        fields__url="doc.links.0.to",
        fields__published_at="source",
        fields__likes="none",
    )
    assert (article.title, article.url, article.published_at) == ("题", "t.cn/u", AT)
    assert (article.source, article.participants) == ("", None)


def test_an_id_comes_from_the_url_and_else_from_the_content():
    post = {"text": "文", "published_at": WHEN}
    linked = decode(post | {"url": "t.cn/u"})
    assert linked.id == decode({"text": "改", "published_at": WHEN, "url": "t.cn/u"}).id
    assert linked.id == decode({"url": "t.cn/u", "observed_at": WHEN, "likes": 1}).id
    assert decode(post).id == decode(post | {"published_at": AT.timestamp(), "likes": 3}).id
    changes = [{}, {"text": "改"}, {"source": "s"}, {"author": "a"}, {"published_at": "2020-08-02"}]
    assert len({decode(post | change).id for change in changes}) == len(changes)


def test_long_ids_keep_every_digit_and_rounded_ones_are_not_trusted():
    post = {"text": "文", "published_at": WHEN}
    assert decode(post | {"id": 12345678901234567890123}).id == "12345678901234567890123"
    assert decode(post | {"id": "4.53303E+15"}).id == decode(post).id
    with pytest.raises(BadRecord, match="lost digits"):
        decode({"id": 1.2345678901234568e18, "observed_at": WHEN, "likes": 1})


def test_the_kafka_key_is_an_id_only_when_asked():
    post = {"text": "文", "published_at": WHEN}
    assert decode(post, b"k").id == decode(post).id
    assert decode(post, b"k", id_from_key=True).id == "k"


def test_counts_and_tombstones():
    assert decode({"id": 1, "采集时间": WHEN, "评论数": 2, "点赞数": 3}) == Engagement("1", AT, 5)
    assert decode({"id": 1, "withdrawn_at": WHEN, "title": "题"}) == Tombstone("1", AT)
    assert isinstance(decode({"title": "题", "date": WHEN, "采集时间": WHEN}), Article)


def test_what_exporters_write_against_the_standard():
    value = b'\xef\xbb\xbf{"text": "a\tb\\ud83d", "likes": NaN, "date": "2020-08-01"}'
    article = DECODER.decode(value)
    assert (article.text, article.participants) == ("a\tb?", None)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"\x00\x00\x00\x00\x07\x0cbridge", "Avro and Protobuf"),
        (b"\x0a\x06bridge\x12\x03abc", "Avro and Protobuf"),
        ('{"text": "大桥"}'.encode("gbk"), "--encoding gb18030"),
        (b'{"text": "a"', "not JSON"),
        (b"[1]", "not an object"),
        (b'{"text": "a"}', "input.fields.published_at"),
        (b'{"text": "a", "date": ""}', "'date' is empty"),
        (b'{"x": "a", "date": "2020-08-01"}', "input.fields.text"),
        (b'{"id": "a", "observed_at": "2020-08-01"}', "input.fields.participants"),
        (b'{"hotvent": 2}', "format '2'"),
        pytest.param(b" " * (MAX_BYTES + 1), "4 MiB", id="large"),
        pytest.param(b'{"a":' + b"[" * 64 + b"]" * 64 + b"}", "64 levels", id="deep"),
        pytest.param(b"[" * 10**6, "64 levels", id="very deep"),
        pytest.param(b'{"text": "%s"}' % (b"<p>" * 10**5), "HTML tags", id="tags"),
    ],
)
def test_refusals_name_the_cause(value, cause):
    with pytest.raises(BadRecord, match=cause):
        DECODER.decode(value)


words = st.text(min_size=1).map(str.strip).filter(bool) | st.just("<b>&amp;</b>")
dates = st.integers(10**9, 4 * 10**9).map(lambda seconds: datetime.fromtimestamp(seconds, UTC))
counts = st.integers(0, 10**12)
authors = st.builds(Author, words, counts)
records = st.one_of(
    st.builds(Article, id=words, title=words, text=words, published_at=dates, url=words),
    st.builds(
        Article, id=words, text=words, published_at=dates, participants=counts, author=authors
    ),
    st.builds(Engagement, words, dates, counts),
    st.builds(Tombstone, words, dates),
)


@given(records)
def test_what_is_encoded_comes_back_under_any_mapping(record):
    assert MAPPED.decode(encode(record)) == DECODER.decode(encode(record)) == record


near_misses = st.text("0123456789-/:.,+ TZ年月日时万eE<>&;apmCSTAug", max_size=30)
leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | near_misses
names = st.sampled_from([*USUAL_NAMES, "name", "user", "date", "time", "hotvent"])
values = st.recursive(
    leaves, lambda inner: st.lists(inner) | st.dictionaries(names, inner), max_leaves=3
)
objects = st.dictionaries(names, values, max_size=3).map(
    lambda fields: json.dumps({"text": "文", "date": WHEN} | fields).encode()
)


@settings(max_examples=500)
@given(st.binary() | objects)
def test_any_bytes_give_a_record_or_a_named_error(value):
    with suppress(BadRecord):
        record = DECODER.decode(value)
        assert record.id and record.time > 0
        assert DECODER.decode(encode(record)) == record


@settings(max_examples=500)
@given(st.sampled_from(["date", "likes"]), near_misses)
def test_any_near_miss_gives_a_value_or_names_its_field(field, text):
    try:
        assert DECODER.record({"text": "文", "date": WHEN, field: text}).time > 0
    except BadRecord as error:
        assert ("likes" if field == "likes" else "date" if not text else "published_at") in str(
            error
        )
