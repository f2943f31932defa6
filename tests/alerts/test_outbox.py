import sqlite3
import threading
from contextlib import closing

import pytest

from hotvent.config.errors import HotventError
from hotvent.config.loading import load_settings
from hotvent.delivery.outbox import Outbox, dispatching
from tests.alerts.receivers import alert, settings_for, wait_until


def test_a_restart_neither_repeats_nor_loses(receiver, tmp_path):
    alive, dead = receiver("feishu"), receiver("wecom")
    dead.interfere = lambda body: (502, "")
    settings = settings_for(alive.destination(), dead.destination())
    with dispatching(settings, tmp_path / "outbox") as submit:
        submit([alert(1)])
        wait_until(lambda: alive.texts and dead.attempts)
    dead.interfere = lambda body: None
    with dispatching(settings, tmp_path / "outbox") as submit:
        submit([alert(1), alert(2)])  # the tick is closed again after a crash
        wait_until(lambda: alive.times_sent(2) and dead.times_sent(2))
    assert alive.times_sent(1) == dead.times_sent(1) == 1


def test_a_destination_gets_the_whole_stream_unless_it_names_channels(receiver, tmp_path):
    usual, desk = receiver("feishu"), receiver("wecom")
    overrides = {
        "channels": [{"name": name, "words": ["x"]} for name in ("财经", "sport")],
        "alerts.destinations": [usual.destination(), desk.destination(channels=["财经"])],
    }
    with dispatching(load_settings(overrides=overrides), tmp_path / "outbox") as submit:
        submit([alert(1, channel="sport"), alert(2, channel="财经"), alert(3)])
        submit([alert(4, channel="财经")])
        wait_until(lambda: usual.times_sent(3) and desk.times_sent(4))
    assert [usual.times_sent(number) for number in (1, 2, 3)] == [0, 0, 1]
    assert [desk.times_sent(number) for number in (1, 2, 3)] == [0, 1, 0]
    assert "【Hotvent 热点 · 财经】" in desk.texts[0]


def test_a_destination_that_hangs_delays_no_other(receiver, tmp_path):
    hung, alive, release = receiver("dingtalk"), receiver("slack"), threading.Event()
    hung.interfere = lambda body: not release.wait(60)
    with dispatching(
        settings_for(hung.destination(), alive.destination()), tmp_path / "outbox"
    ) as submit:
        submit([alert(1)])
        wait_until(lambda: hung.attempts)
        submit([alert(2)])
        wait_until(lambda: alive.times_sent(2))
        assert not hung.texts
        release.set()


def test_a_new_destination_gets_only_new_alerts(receiver, tmp_path):
    old, new = receiver("slack").destination(), receiver("wecom").destination()
    with closing(Outbox(settings_for(old), tmp_path / "outbox")) as outbox:
        outbox.add([alert(1)])
    with closing(Outbox(settings_for(old, new), tmp_path / "outbox")) as outbox:
        outbox.add([alert(2)])
        assert (len(outbox.waiting("slack")), len(outbox.waiting("wecom"))) == (2, 1)


def test_without_destinations_nothing_is_kept(tmp_path):
    with dispatching(settings_for(), tmp_path / "outbox") as submit:
        submit([alert()])
    assert not list(tmp_path.iterdir())


def test_an_outbox_of_another_version_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "outbox")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(HotventError, match="format 99"):
        Outbox(settings_for(), tmp_path / "outbox")
