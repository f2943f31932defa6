"""The decisions inside the real `Detector`, on the sample."""

from datetime import datetime, timedelta
from itertools import product
from random import Random

import pytest

from hotvent import sample
from hotvent.analysis.detector import Detector
from hotvent.analysis.records import Article
from hotvent.analysis.segmenter import Segmenter
from hotvent.config.loading import load_settings
from hotvent.streams.files.reading import read_sorted

END = datetime.fromisoformat("2026-06-17T00:00+08:00")
STORIES = ["山火", "飞鱼", "鲜达", "星驰", "白鹭", "环湖", "南屏", "公积金"]


def alerts_of(extra=(), restart_every=None, **alert_settings):
    overrides = {f"alerts.{name}": value for name, value in alert_settings.items()}
    settings = load_settings(overrides={"every": "2h", **overrides})
    detector = Detector(settings)
    detector.add(Segmenter(settings).rows([*read_sorted([sample.PATH], settings, print), *extra]))
    alerts, end = [], int(END.timestamp())
    step = restart_every or 99 * 86400
    for until in reversed(range(end, end - 17 * 86400, -step)):
        alerts += [alert for tick in detector.advance(until) for alert in tick.alerts]
        detector = Detector(settings, detector.save())
    return alerts


def notices(text, *days):
    """Three unrelated articles on each of the days before the end, which all end with `text`."""
    articles = []
    for day, hour in product(days, (3, 6, 9)):
        noise = "".join(Random(f"{text}{day}{hour}").choices("abcdefghij  ", k=120))
        at = END - timedelta(days=day, hours=hour)
        articles.append(
            Article(id=noise, title=noise[:30], text=f"{noise}。{text}", published_at=at)
        )
    return articles


@pytest.fixture(scope="module")
def watched():
    return {
        "watchlists": [
            {"name": "firms", "words": ["華為", "UN", "天气", "小米", "和服"]},
            {"name": "phones", "words": ["华为", "联想"]},
        ],
        "extra": [
            *notices("华为提供了设备。", 9),
            *notices("联想提供了设备。", *range(16)),
            *notices("Sunday fun, 产品和服务，小米粥。", 1),
        ],
    }


@pytest.fixture(scope="module")
def alerts(watched):
    return alerts_of(**watched)


@pytest.mark.parametrize("story", STORIES)
def test_each_story_bursts_once(alerts, story):
    told = [alert for alert in alerts if alert.kind == "burst" and story in repr(alert)]
    assert len(told) == 1
    assert told[0].links and told[0].topic_id


def test_only_the_big_story_escalates(alerts):
    assert ["白鹭" in repr(alert) for alert in alerts if alert.kind == "escalation"] == [True]


def test_a_watched_name_alerts_when_it_bursts_whole_in_either_script(alerts):
    watches = [(a.terms, a.watchlists, a.at.day) for a in alerts if a.kind == "watch"]
    assert watches == [(["華為"], ["firms", "phones"], 7)]


def test_restarts_change_nothing(alerts, watched):
    assert alerts_of(restart_every=14 * 3600, **watched) == alerts


def test_watches_come_on_top_of_the_limit_and_mutes_silence_them():
    lists = [{"name": "local", "words": ["江豚", "青銅器"]}]
    alerts = alerts_of(daily_limit=0, watchlists=lists, mute=["江豚"])
    assert [(alert.kind, alert.terms) for alert in alerts] == [("watch", ["青銅器"])]
