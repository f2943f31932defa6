"""The decisions on stories, from snapshots that are made by hand."""

from datetime import datetime, timedelta
from types import SimpleNamespace

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from hotvent.analysis.alerts import Alerter, AlertState
from hotvent.analysis.records import Engagement
from hotvent.analysis.snapshots import HotTerms, HotTopics, Period, Timeline, Topic
from tests.alerts.receivers import settings_for

START = datetime.fromisoformat("2026-06-01T00:00+08:00")


def topic(name, articles, recent=0, **fields):
    """A topic of the numbered articles, of which `recent` came in the last hour."""
    usual = {
        "id": name,
        "label": f"headline of {name}",
        "terms": [name],
        "heat": 1,
        "stage": "growth",
        "article_count": len(articles),
        "article_ids": [str(number) for number in articles],
        "sources": {},
        "participants": None,
        "entered_at": START,
        "period": Period(START, None),
        "timeline": Timeline(START, [len(articles) - recent, *[0] * 22, recent]),
        "summary": [],
        "aspects": [],
    }
    return Topic(**usual | fields)


class AlerterHarness:
    """An `Alerter` that is restored from its stored state at every tick."""

    def __init__(self, **settings):
        self.settings, self.at = settings_for(**settings), START
        self.stored, self.alerts = msgspec.msgpack.encode(AlertState()), []

    def sees(self, *topics, after=1, z_score=10, history_hours=288, news=True):
        self.at += timedelta(hours=after)
        terms = HotTerms(
            at=self.at, terms=[], articles=300, window_sizes=[], history_hours=history_hours
        )
        arrived = [Engagement(each.article_ids[-1], self.at, 1) for each in topics if news]
        alerter = Alerter(self.settings, msgspec.msgpack.decode(self.stored, type=AlertState))
        alerts = alerter.observe(
            terms,
            HotTopics(at=self.at, topics=list(topics)),
            SimpleNamespace(z_scores=lambda topic: [z_score], popular=lambda ids, least: []),
            arrived,
        )
        self.stored = msgspec.msgpack.encode(alerter.state)
        self.alerts += alerts
        return [(alert.kind, alert.topic_id) for alert in alerts]


def test_a_story_alerts_once_and_again_when_it_has_tripled():
    harness = AlerterHarness()
    assert harness.sees(topic("a", range(3))) == []
    assert harness.sees(topic("a", range(5))) == [("burst", "a")]
    assert harness.sees(topic("a", range(14), recent=9), after=4) == []
    assert harness.sees(topic("a", range(15), recent=10)) == [("escalation", "a")]
    assert harness.sees(topic("a", range(30), recent=15), after=4) == []


def test_routine_stale_and_early_stories_do_not_alert():
    harness, big = AlerterHarness(), topic("a", range(50))
    assert harness.sees(big, z_score=1.5) == []
    assert harness.sees(big, news=False) == []
    assert harness.sees(big, z_score=4, history_hours=30) == []
    assert harness.sees(big, z_score=4) == [("burst", "a")]


def test_a_running_story_alerts_again_only_for_a_new_wave():
    harness, steady = AlerterHarness(), Timeline(START, [12, *[0] * 46, 12])
    harness.sees(topic("a", range(6)))
    assert harness.sees(topic("a", range(10, 22), timeline=steady), after=48) == []
    assert harness.sees(topic("a", range(30, 38)), after=48) == []
    assert harness.sees(topic("a", range(30, 42))) == [("escalation", "a")]


def test_a_merge_is_neither_a_burst_nor_an_escalation():
    harness = AlerterHarness()
    harness.sees(topic("a", range(4)))
    assert harness.sees(topic("b", range(20), recent=1, merged_from=["a"]), after=5) == []


def test_the_parts_of_a_split_do_not_alert():
    harness = AlerterHarness()
    harness.sees(topic("a", range(20)))
    harness.sees(topic("a", range(10)))
    assert harness.sees(topic("b", range(10, 15), split_from="a"), topic("c", range(16, 23))) == []


def test_a_story_that_returns_is_known_until_its_history_has_expired():
    harness = AlerterHarness()
    harness.sees(topic("a", range(5)))
    assert harness.sees(topic("a", range(10, 15)), after=5 * 24) == []
    harness.sees(after=13 * 24)
    assert harness.stored == AlerterHarness().stored


def test_the_last_alerts_of_a_day_are_kept_for_the_top():
    harness = AlerterHarness(daily_limit=4)
    stories = [topic(f"t{n}", range(10 * n, 10 * n + 5)) for n in range(5)]
    for story in stories[:3]:
        harness.sees(story)
    assert harness.sees(stories[0], stories[3]) == []
    assert harness.sees(stories[4]) == [("burst", "t4")]
    assert harness.sees(stories[3]) == []
    assert harness.sees(stories[3], after=20) == [("burst", "t3")]


def test_a_muted_story_stays_muted_and_costs_no_alert():
    harness = AlerterHarness(daily_limit=1, mute=["彩票", "un"])
    assert harness.sees(topic("a", range(5), label="彩票開獎")) == []
    assert harness.sees(topic("a", range(50), recent=45, label="头奖得主"), after=5) == []
    assert harness.sees(topic("b", range(60, 65), label="Sunday run")) == [("burst", "b")]


def test_a_story_names_the_watchlists_that_it_mentions():
    lists = [{"name": "tech", "words": ["蘋果"]}, {"name": "dress", "words": ["和服"]}]
    harness = AlerterHarness(watchlists=lists)
    harness.sees(topic("a", range(5), label="苹果发布新产品和服务"))
    assert harness.alerts[0].watchlists == ["tech"]


@given(
    st.integers(0, 15),
    st.lists(
        st.tuples(st.integers(1, 5), st.dictionaries(st.integers(0, 40), st.integers(1, 60))),
        max_size=25,
    ),
)
def test_no_day_passes_the_limit_and_no_topic_bursts_twice(limit, ticks):
    harness = AlerterHarness(daily_limit=limit)
    for hours, sizes in ticks:
        listed = [topic(f"t{n}", range(50 * n, 50 * n + size), size) for n, size in sizes.items()]
        harness.sees(*listed, after=hours)
    times = [alert.at for alert in harness.alerts]
    assert all(b - a >= timedelta(days=1) for a, b in zip(times, times[limit:], strict=False))
    bursts = [alert.topic_id for alert in harness.alerts if alert.kind == "burst"]
    assert len(set(bursts)) == len(bursts)
    assert len({alert.id for alert in harness.alerts}) == len(times)
