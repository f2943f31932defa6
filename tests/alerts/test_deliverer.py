import asyncio
from datetime import datetime, timedelta

import pytest

from hotvent.delivery.deliverer import Deliverer
from hotvent.delivery.routing import LoggedAlert
from tests.alerts.receivers import alert, settings_for

NOON = datetime.fromisoformat("2026-06-16T12:00+08:00")
WATCHLISTS = [{"name": "cars", "words": ["星驰"]}]


class DelivererHarness:
    """A deliverer, its queue, and a clock that is moved by hand."""

    def __init__(self, destination, *alerts):
        settings = settings_for(destination, watchlists=WATCHLISTS)
        self.now = NOON.timestamp()
        self.deliverer = Deliverer(settings.alerts.destinations[0], settings, lambda: self.now)
        self.waiting = [
            LoggedAlert(position, self.now, each) for position, each in enumerate(alerts)
        ]

    def after(self, seconds):
        self.now += seconds
        if self.deliverer.is_ready():
            del self.waiting[: asyncio.run(self.deliverer.deliver(self.waiting))]


def alerts(count):
    return [alert(number, at=NOON) for number in range(count)]


def test_a_burst_goes_as_digests_at_the_services_pace(receiver):
    wecom = receiver("wecom")
    harness = DelivererHarness(wecom.destination(per_minute=None), *alerts(300))
    for _ in range(60):
        harness.after(1)
    assert 10 < len(wecom.attempts) <= 20
    while harness.waiting:
        harness.after(4)
    assert [wecom.times_sent(number) for number in range(300)] == [1] * 300
    assert len(wecom.attempts) < 40


def test_alerts_wait_for_a_dead_destination_with_growing_pauses(receiver):
    standard = receiver("standard")
    standard.interfere = lambda body: (503, "")
    harness = DelivererHarness(standard.destination(), *alerts(2))
    for _ in range(120):
        harness.after(1)
    assert 4 < len(standard.attempts) < 12
    assert len({headers["webhook-id"] for headers, _ in standard.attempts}) == 1
    standard.interfere = lambda body: None
    harness.after(2 * 86400)
    harness.after(1)
    assert standard.texts == ["headline 0.", "headline 1."]


def test_an_alert_does_not_wait_for_ever(receiver):
    slack = receiver("slack")
    harness = DelivererHarness(slack.destination(), *alerts(1))
    harness.after(8 * 86400)
    assert not harness.waiting and not slack.attempts


def test_retry_after_is_heeded(receiver):
    slack = receiver("slack")
    slack.interfere = lambda body: (429, "", ("Retry-After", "90"))
    harness = DelivererHarness(slack.destination(), *alerts(1))
    harness.after(0)
    harness.after(89)
    assert len(slack.attempts) == 1
    harness.after(1)
    assert len(slack.attempts) == 2


def test_a_refused_headline_takes_no_other_with_it(receiver):
    dingtalk = receiver("dingtalk")
    dingtalk.interfere = lambda body: "headline 1." in body and (200, '{"errcode": 430102}')
    harness = DelivererHarness(dingtalk.destination(), *alerts(3))
    for _ in range(4):
        harness.after(1)
    assert [dingtalk.times_sent(number) for number in range(3)] == [1, 0, 1]
    assert not harness.waiting


@pytest.mark.parametrize(
    ("hours", "zone", "quiet_for"),
    [
        ("11:00-13:00", "", 1),
        ("11:30-07:00", "", 19),
        ("23:00-06:00", "UTC", 2),
        ("9:00-12:00", "", 0),
    ],
)
def test_alerts_wait_out_the_quiet_hours(receiver, hours, zone, quiet_for):
    slack = receiver("slack")
    harness = DelivererHarness(slack.destination(quiet_hours=hours, timezone=zone), *alerts(1))
    harness.after(0)
    for _ in range(60 * quiet_for):
        assert not slack.attempts
        harness.after(60)
    assert slack.times_sent(0) == 1


@pytest.mark.parametrize(
    ("routing", "expected"),
    [
        ({}, [0, 1, 2, 3]),
        ({"watchlists": ["cars"]}, [1, 2]),
        ({"kinds": ["watch"]}, [2]),
        ({"mute": ["彩票", "head"]}, [0, 1, 2]),
        ({"mute": ["白鷺大橋"]}, [3]),
    ],
)
def test_routing_and_a_backfill_sends_nothing(receiver, routing, expected):
    slack = receiver("slack")
    harness = DelivererHarness(
        slack.destination(**routing),
        alert(0, at=NOON),
        alert(1, at=NOON, watchlists=["cars"]),
        alert(2, at=NOON, watchlists=["cars"], kind="watch"),
        alert(3, at=NOON, terms=["彩票"]),
        alert(4, at=NOON - timedelta(hours=2), watchlists=["cars"], kind="watch"),
    )
    harness.after(0)
    assert [number for number in range(5) if slack.times_sent(number)] == expected
    assert not harness.waiting
