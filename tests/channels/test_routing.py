import random
from datetime import UTC, datetime

import pytest

from hotvent.analysis.channels import ChannelDetector, Router
from hotvent.analysis.records import Article, Engagement, Tombstone
from hotvent.analysis.text.tokenizer import holds
from hotvent.config.errors import HotventError
from hotvent.config.loading import load_settings

NOW = datetime(2024, 5, 1, tzinfo=UTC)


def configured(*channels, **settings):
    return load_settings(overrides={"channels": list(channels), **settings}, environ={})


def taken(settings, **fields):
    return Router(settings).channels_of(Article(id="1", published_at=NOW, **fields))


@pytest.mark.parametrize(
    ("fields", "is_taken"),
    [
        ({"section": "體育, 財經"}, True),
        ({"section": "财经观察"}, False),
        ({"source": " reuters"}, True),
        ({"source": "路透社"}, True),
        ({"title": "臺積電擴廠"}, True),
        ({"title": "TSMC expands"}, True),
        ({"text": "The ＦＥＤ's decision"}, True),
        ({"text": "Federer wins"}, False),
        ({"text": "see https://example.org/fed/1"}, False),
    ],
)
def test_an_article_matches_by_section_source_or_word(fields, is_taken):
    settings = configured(
        {"name": "财经", "sections": ["财经"], "sources": ["Reuters"], "words": ["台积电", "Fed"]},
        corrections={
            "sources": [{"name": "路透社", "aliases": ["Reuters"]}],
            "words": [{"name": "台积电", "aliases": ["TSMC"]}],
        },
    )
    assert taken(settings, **fields) == ["all", "财经"][: 1 + is_taken]


def test_words_that_overlap_are_all_found():
    draw = random.Random(1)
    for _ in range(200):
        words = ["".join(draw.choices("ab 银行", k=draw.randint(1, 3))).strip() for _ in range(6)]
        channels = [{"name": f"c{n}", "words": [word]} for n, word in enumerate(words) if word]
        text = "".join(draw.choices("ab 银行", k=12))
        expected = [each["name"] for each in channels if holds(text, each["words"][0])]
        assert taken(configured(*channels, whole_stream=False), text=text) == expected


def test_counts_and_withdrawals_go_to_every_channel():
    router = Router(configured({"name": "a", "words": ["x"]}, {"name": "b", "words": ["y"]}))
    for record in Engagement("1", NOW, 5), Tombstone("1", NOW):
        assert list(router.channels_of(record)) == ["all", "a", "b"]


def test_a_channel_with_no_article_keeps_withdrawals_but_no_old_counts():
    settings = configured({"name": "a", "words": ["x"]})
    flooded, quiet = ChannelDetector(settings, "a"), ChannelDetector(settings, "a")
    flooded.add([Tombstone("gone", NOW), *(Engagement(str(n), NOW, 5) for n in range(100))])
    quiet.add([Tombstone("gone", NOW)])
    assert not list(flooded.advance(int(NOW.timestamp()) + 7200))
    assert flooded.save() == quiet.save() != ChannelDetector(settings, "a").save()


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["../up"], "must be up to 40"),
        (["a\n"], "must be up to 40"),
        (["-a"], "must be up to 40"),
        (["NUL"], "Windows"),
        (["All"], "whole stream"),
        (["tech", "Tech"], "two channels"),
        ([f"c{n}" for n in range(101)], "up to 100 channels"),
    ],
)
def test_bad_names_are_refused(names, cause):
    with pytest.raises(HotventError, match=cause):
        configured(*({"name": name, "words": ["x"]} for name in names))


def test_settings_that_would_do_nothing_are_refused():
    with pytest.raises(HotventError, match="needs sections, sources or words"):
        configured({"name": "tech"})
    with pytest.raises(HotventError, match="nothing is ranked"):
        configured(whole_stream=False)
    room = {"name": "room", "kind": "slack", "url": "http://127.0.0.1/", "channels": ["teck"]}
    with pytest.raises(HotventError, match="channel teck; the channels are all, tech"):
        configured({"name": "tech", "words": ["x"]}, alerts={"destinations": [room]})
