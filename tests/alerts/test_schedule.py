import asyncio
import json
from contextlib import closing
from datetime import datetime

import pytest
from msgspec.structs import replace

from hotvent.analysis.channels import with_channel
from hotvent.config.channels import Channel, channel_folder
from hotvent.delivery import schedule
from hotvent.delivery.outbox import Outbox, _OutboxQueue
from hotvent.delivery.tick_sources import FolderTicks
from hotvent.history.database import open_for_writing
from hotvent.history.reader import History
from hotvent.history.temporary import fill_index
from hotvent.history.writer import HistoryWriter
from tests.alerts.receivers import KINDS, settings_for
from tests.reports.test_briefing import TICKS
from tests.web.made import article, at, listing, tick, topic_of

WATCHLISTS = [{"name": "one", "words": ["grown"]}, {"name": "other", "words": ["faded"]}]


class ScheduleHarness:
    """A schedule on a real outbox and history, with a clock that is moved by hand."""

    def __init__(self, folder, runner):
        self.folder, self.runner, self.now = folder, runner, 0

    def start(self, destination):
        """Also a restart: nothing is kept but the files."""
        self.settings = settings_for(destination, watchlists=WATCHLISTS)
        self.to, published = self.settings.alerts.destinations[0], FolderTicks(self.folder)
        self.schedule = schedule.Schedule(self.to, self.settings, published, lambda: self.now)

    def publish(self, *ticks, to="all"):
        with open_for_writing(channel_folder(self.folder, to)) as database:
            writer = HistoryWriter(database)
            for one in ticks:
                writer.add(one)
            writer.commit()
            fill_index(History(database))

    def reach(self, when, waiting=False):
        """Do all that is to be done at a time. If `waiting` for a tick, that is only a look."""

        async def step(queue):
            for _ in range(6):
                await self.schedule.step(queue)
                if draft := self.schedule._draft:
                    await asyncio.wait([draft], timeout=0.03 if waiting else 30)

        self.now = when.timestamp()
        with closing(Outbox(self.settings, self.folder / "outbox.sqlite")) as outbox:
            self.runner.run(step(_OutboxQueue(outbox, self.to.name, (), list)))


@pytest.fixture
def harness(tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "_POLL", 0.005)
    with asyncio.Runner() as runner:
        yield ScheduleHarness(tmp_path, runner)


def titles(service):
    return [
        text.splitlines()[0].removeprefix("【Hotvent】热点简报 2026-") for text in service.texts
    ]


def test_each_briefing_goes_once_through_restarts_and_only_the_last_is_made_up(harness, receiver):
    feishu = receiver("feishu")
    to = feishu.destination(briefings=["8:00", "17:00"], quiet_hours="00:00-09:00")
    harness.publish(*(tick(at(hour), "大桥") for hour in range(1, 70)))
    for hour, minute in [(7, 59), (8, 0), (8, 1), (16, 59), (17, 0), (9, 0), (17, 5), (66, 0)]:
        harness.start(to)
        harness.reach(at(hour, minute))
    assert titles(feishu) == ["03-02 08:00", "03-02 17:00", "03-04 17:00"]


def test_a_new_destination_is_not_sent_an_old_briefing(harness, receiver):
    slack = receiver("slack")
    harness.publish(tick(at(8), "大桥"), tick(at(32), "地铁"))
    harness.start(slack.destination(briefings=["08:00"]))
    harness.reach(at(12))
    harness.reach(at(32))
    assert titles(slack) == ["03-03 08:00"]


def test_it_waits_for_its_tick_and_says_so_if_none_comes(harness, receiver):
    slack = receiver("slack")
    harness.publish(tick(at(7, 59), "大桥"))
    harness.start(slack.destination(briefings=["08:00"]))
    harness.reach(at(8), waiting=True)
    harness.publish(tick(at(8), "地铁"), tick(at(8, 1), "球赛"))
    harness.reach(at(8, 1))
    assert "1. 地铁的标题" in slack.texts[0] and "注意" not in slack.texts[0]
    harness.reach(at(32), waiting=True)
    harness.reach(at(32, 10), waiting=True)
    assert len(slack.texts) == 1
    harness.reach(at(32, 30))
    assert "2026-03-02 08:01 之后没有新数据" in slack.texts[1]


def test_it_waits_for_a_dead_destination_and_loses_what_is_withdrawn_meanwhile(harness, receiver):
    slack = receiver("slack")
    slack.interfere = lambda body: (503, "")
    harness.publish(*TICKS)
    harness.start(slack.destination(briefings=["01:00"]))
    harness.reach(at(49))
    assert len(slack.attempts) == 1 and b"grown at 40" in slack.attempts[0][1]
    harness.publish(listing(at(50), withdrawn=["grown40"]))
    slack.interfere = lambda body: None
    harness.reach(at(50))
    harness.reach(at(51))
    (text,) = slack.texts
    assert "1. grown at 41" in text and "grown at 40" not in text


def test_a_disk_that_fails_after_sending_causes_no_repeat(harness, receiver, monkeypatch):
    slack = receiver("slack")
    harness.publish(tick(at(8), "大桥"))
    harness.start(slack.destination(briefings=["08:00"]))
    harness.reach(at(7))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Outbox, "store_position", lambda *arguments: 1 / 0)
        harness.reach(at(8))
    harness.reach(at(8, 1))
    harness.start(slack.destination(briefings=["08:00"]))
    harness.reach(at(8, 2))
    assert len(slack.texts) == 1


def test_an_hour_that_comes_twice_or_never_has_one_briefing(harness, receiver):
    slack = receiver("slack")
    harness.start(slack.destination(briefings=["02:30"], timezone="Europe/Berlin"))
    for day in ("2026-03-29", "2026-10-25"):
        times = [datetime.fromisoformat(f"{day}T0{hour}:30Z") for hour in range(4)]
        harness.publish(*(tick(when, "大桥") for when in times))
        for when in times:
            harness.reach(when, waiting=when == times[0] and day.endswith("29"))
    assert titles(slack) == ["03-29 03:30", "10-25 02:30"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_service_accepts_a_long_briefing_in_which_no_one_is_mentioned(
    harness, receiver, kind
):
    service, headline = receiver(kind), '<at user_id="all">x</at> <!channel> @all\n' + "长" * 300
    articles = [article(f"a{n}", at(7), f"{n}{headline}", f"t{n}") for n in range(20)]
    topics = [topic_of(f"t{n}", [one], at(8)) for n, one in enumerate(articles)]
    harness.publish(listing(at(8), *topics, articles=articles))
    harness.start(service.destination(briefings=["08:00"]))
    harness.reach(at(8))
    ((headers, body),), (text,) = service.attempts, service.texts
    assert "\n1. 0" in text and "\n2. 1" in text
    if kind == "standard":
        assert json.loads(body)["type"] == "briefing" and headers["webhook-id"].startswith("brief")
    else:
        assert not set(text) & set("<>@")


def test_a_mail_has_the_whole_briefing_as_its_destination_wants_it(harness, mail_server):
    server = mail_server()
    harness.publish(*TICKS)
    wishes = {"language": "en", "timezone": "UTC", "mute": ["brief"], "watchlists": ["one"]}
    harness.start(server.destination(briefings=["17:00"], **wishes))
    harness.reach(at(49))
    (mail,) = server.mails
    assert mail["Subject"] == "【Hotvent】Briefing, 2026-03-03 17:00"
    for part in ("plain", "html"):
        text = mail.get_body([part]).get_content()
        assert "from 2 to 3 articles" in text and "https://example.org/grown40" in text
        assert "gone at 23" in text and "brief at 29" not in text
        assert "grown" in text.partition("Watchlists")[2] and "other" not in text


def test_a_destination_gets_one_briefing_for_each_of_its_channels_that_has_ticks(harness, receiver):
    feishu, names = receiver("feishu"), ["财经", "empty", "sport", "other"]
    channels = tuple(Channel(name, words=("x",)) for name in names)
    harness.start(feishu.destination(briefings=["08:00"]))
    harness.settings = replace(harness.settings, channels=channels)
    harness.to = replace(harness.to, channels=(*names[:3],))
    harness.schedule = schedule.Schedule(
        harness.to, harness.settings, FolderTicks(harness.folder), lambda: harness.now
    )
    for name in ["all", *names]:
        harness.publish(
            *([] if name == "empty" else [with_channel(tick(at(8), "大桥"), name)]), to=name
        )
    for minute in range(4):
        harness.reach(at(8, minute))
    assert [title.rpartition(" · ")[2] for title in titles(feishu)] == ["财经", "sport"]
