import sqlite3
from contextlib import closing, contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotvent.config.errors import HotventError
from hotvent.config.values import DAY
from hotvent.history.alerts import find_alerts
from hotvent.history.cloud import word_cloud
from hotvent.history.database import open_for_reading, open_for_writing
from hotvent.history.reader import History
from hotvent.history.search import search
from hotvent.history.topics import topic_view
from hotvent.history.writer import HistoryWriter
from tests.web.made import at, tick, without_articles


@contextmanager
def history_of(ticks, keep=90 * DAY):
    with TemporaryDirectory() as folder, open_for_writing(Path(folder)) as database:
        database.execute("PRAGMA synchronous = OFF")
        writer = HistoryWriter(database, keep)
        for one in ticks:
            writer.add(one)
            writer.commit()
        yield History(database)


def stored(history):
    ticks, since = [], 0
    while time := history.after(since):
        ticks.append(history.tick(time, since))
        since = time
    return ticks


def test_ticks_come_back_as_they_were(sample_ticks):
    with history_of(sample_ticks) as history:
        assert stored(history) == without_articles(sample_ticks)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 400), st.booleans()), min_size=1, max_size=40))
def test_thinning_keeps_the_last_day_each_earlier_hour_and_every_ending_and_alert(steps):
    ticks, now = [], at()
    for number, (minutes, eventful) in enumerate(steps):
        now += timedelta(minutes=minutes if minutes > 250 else minutes % 20 + 1)
        names = [f"事{number}"] * eventful
        ticks.append(tick(now, "大桥", ended=names, alerts=names))
    hour_ends = {(one.at - timedelta(seconds=1)).replace(minute=0): one.at for one in ticks}
    recent = {one.at for one in ticks if one.at >= now - timedelta(days=1)}
    with history_of(ticks) as history:
        kept = stored(history)
    times = {one.at for one in kept}
    assert times >= recent | set(hour_ends.values())
    assert {time for time in times if time < now - timedelta(hours=25)} <= set(hour_ends.values())
    for part in (lambda one: one.alerts, lambda one: one.topics.ended):
        assert [x for one in kept for x in part(one)] == [x for one in ticks for x in part(one)]


def test_hours_are_those_of_the_zone_of_publication():
    start = datetime(2026, 3, 2, tzinfo=ZoneInfo("Asia/Kolkata"))
    ticks = [tick(start + timedelta(minutes=30 * step), "桥") for step in range(1, 60)]
    with history_of(ticks) as history:
        assert [f"{one.at:%H:%M}" for one in stored(history)[:3]] == ["01:00", "02:00", "03:00"]


def test_nothing_older_than_the_setting_is_left():
    ticks = [tick(at(0), "旧闻", alerts=["旧闻"], ended=["更旧"]), tick(at(49), "新闻")]
    with history_of(ticks, keep=2 * DAY) as history:
        assert stored(history) == ticks[1:]
        assert topic_view(history, "id-旧闻") is None
        assert "旧" not in "".join(history.database.iterdump())


def test_a_tick_that_is_published_again_replaces_it_and_all_after_it():
    first = [tick(at(1), "甲"), tick(at(2), "甲", "乙", alerts=["乙"]), tick(at(3), "丙")]
    again = tick(at(2), "丁")
    with history_of([*first, again]) as history:
        assert stored(history) == [first[0], again]
        assert find_alerts(history) == []
        assert search(history, "丙").topics == []
        assert len(topic_view(history, "id-甲").life().points) == 1


def test_ticks_and_progress_are_committed_together_or_not_at_all(tmp_path):
    with open_for_writing(tmp_path) as database, closing(open_for_reading(tmp_path)) as reading:
        writer = HistoryWriter(database)
        writer.commit({"kept": b"1", "dropped": b"2"})
        writer.add(tick(at(1), "甲"))
        writer.commit({"kept": None, "new": b"3"})
        writer.add(tick(at(2), "乙"))
        assert History(reading).span() == (at(1), at(1))
    with open_for_writing(tmp_path) as database:
        assert HistoryWriter(database).progress() == {"kept": b"1", "new": b"3"}
        assert History(database).span() == (at(1), at(1))


def test_the_cloud_follows_the_paper():
    ticks = [
        tick(at(12), "中午"),  # only a day's last list counts
        tick(at(24), "總統", "大桥"),
        tick(at(48), "地铁", "江豚", "总统"),
        tick(at(49), "次日"),
    ]
    with history_of(ticks) as history:
        words = word_cloud(history, date(2026, 3, 2), date(2026, 3, 3), 3).words
    mean = (10 * 0.9 + 8 * 0.7) / 2
    assert [(word.term, word.score, word.repeats, word.size) for word in words] == [
        ("總統", mean, 1, 2 * mean),
        ("地铁", 9.0, 0, 9.0),
        ("大桥", 7.2, 0, 7.2),
    ]


def test_another_format_and_a_damaged_file_name_the_way_out(tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(HotventError, match=r"format 99.*delete"), open_for_writing(tmp_path):
        pass
    (tmp_path / "history.sqlite").write_text("not a database " * 100)
    with pytest.raises(HotventError, match=r"damaged.*delete"), open_for_writing(tmp_path):
        pass
