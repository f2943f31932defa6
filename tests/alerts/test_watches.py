"""Watched names, in a stream of posts with counts."""

from datetime import datetime, timedelta
from random import Random

import pytest

import hotvent

START = datetime.fromisoformat("2026-06-01T00:00+08:00")
NOW = 80
SETTINGS = {"every": "1h", "alerts.watchlists": [{"name": "firms", "words": ["星驰"]}]}
CRASH = "星驰汽车高速碰撞起火"


def at(hour):
    return (START + timedelta(hours=hour)).isoformat()


def post(id, hour, title, text="", source="daily", participants=100):
    fields = {"title": title, "text": text, "source": source, "participants": participants}
    return {"id": id, "published_at": at(hour), **fields}


def watches(*records):
    rng = Random(0)
    chatter = [
        post(f"c{n}", n / 3, "".join(rng.choices("abcdefghij  ", k=40)), source=f"s{n % 3}")
        for n in range(3 * (NOW + 6))
    ]
    daily = [post(f"d{n}", n, "".join(rng.choices("klmnop ", k=40))) for n in range(0, NOW, 4)]
    ticks = list(hotvent.replay([*chatter, *daily, *records], settings=SETTINGS))
    return [(a, tick) for tick in ticks for a in tick.alerts if a.kind == "watch"]


@pytest.mark.parametrize(("total", "hours"), [(150, []), (50_000, [NOW + 3])])
def test_one_post_alerts_as_soon_as_it_draws_attention(total, hours):
    counts = [
        {"id": "crash", "observed_at": at(NOW + hour), "participants": total + hour}
        for hour in (2.5, 3.5)
    ]
    alerts = [alert for alert, _ in watches(post("crash", NOW + 0.5, CRASH), *counts)]
    assert [(a.at.isoformat(), a.label, a.article_count) for a in alerts] == [
        (at(hour), CRASH, 1) for hour in hours
    ]


def test_a_popular_post_that_only_mentions_the_name_does_not_alert():
    assert not watches(post("p", NOW, "今天的晚霞真好看", "路上看到一辆星驰。", participants=10**9))


def test_a_strangers_post_does_not_head_the_alert():
    titles = [CRASH, "星驰股价午后下跌", "星驰回应车主投诉"]
    reports = [post(title, NOW + n / 10 + 0.1, title) for n, title in enumerate(titles)]
    advert = post("ad", NOW + 0.9, "星驰车主加微信领取优惠券", source="x", participants=10**9)
    ((alert, _),) = watches(*reports, advert)
    assert alert.label in titles
    assert {link.id for link in alert.links} == set(titles)


@pytest.mark.parametrize("subject", ["星驰", "海岳"])
def test_the_topic_is_given_only_if_it_is_about_the_name(subject):
    turns = ["宣布停产", "停产整顿", "停产引发关注", "确认停产", "停产三个月", "停产波及供应商"]
    story = [
        post(turn, NOW + n / 10 + 0.1, f"{subject}芯片工厂{turn}", source=f"s{n % 3}")
        for n, turn in enumerate(turns)
    ]
    story[0]["text"] = "星驰是它的客户。"
    others = [post(t, NOW + 0.5, t) for t in ("星驰赞助马拉松", "博物馆展出星驰老爷车")]
    ((alert, tick),) = watches(*story, *others)
    (topic,) = (topic for topic in tick.topics.topics if "停产" in topic.label)
    assert alert.topic_id == (topic.id if subject == "星驰" else None)
    assert "星驰" in alert.label
