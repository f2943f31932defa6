from datetime import UTC, date, datetime
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotvent.analysis.records import Engagement
from hotvent.config.input import InputSettings
from hotvent.streams.decoding import BadRecord, as_arrived
from hotvent.streams.decoding.counts import read_count
from hotvent.streams.decoding.dates import read_date
from hotvent.streams.decoding.text import plain_text

SHANGHAI = ZoneInfo("Asia/Shanghai")


def moment(value, zone=SHANGHAI, **settings):
    return read_date(value, zone, InputSettings(**settings)).isoformat()


@pytest.mark.parametrize(
    "value",
    [
        "2020-08-01T09:05:00+08:00",
        "2020-08-01T01:05:00.250Z",
        "2020-08-01 09:05",
        "2020-08-01 9:05:00",
        "2020-08-01 01:05:00 UTC",
        "2020-08-01 09:05:00 +0800 CST",
        "2020/8/1 9:05",
        "2020.08.01 09:05",
        "2020/8/1 上午9:05",
        "2020/8/1 9:05 AM",
        "2020年8月1日 09:05",
        "2020年08月01日09:05",
        "2020年8月1日 星期六 9时5分",
        "２０２０－０８－０１　０９：０５",
        "Sat, 01 Aug 2020 01:05:00 GMT",
        "Sat, 01 Aug 2020 09:05:00 CST",
        "Sat, 01 Aug 20 09:05 +0800",
        "Fri, 31 Jul 2020 21:05:00 EDT",
        "Fri, 31 Jul 2020 20:05:00 -0500",
        "Sat Aug 01 09:05:00 +0800 2020",
        "Sat Aug 01 09:05:00 CST 2020",
        "Sat Aug 01 2020 09:05:00 GMT+0800 (中国标准时间)",
        "2020-08-01 09:05 GMT+8",
        "August 1st, 2020 at 9:05am",
        "202008010905",
        "20200801090500",
        1596243900,
        1596243900.5,
        "1596243900000",
        1596243900000.0,
        1596243900000000,
        44044.378472222,
        datetime(2020, 8, 1, 1, 5, tzinfo=UTC),
    ],
)
def test_each_way_to_write_a_moment(value):
    assert moment(value) == "2020-08-01T09:05:00+08:00"


@pytest.mark.parametrize(
    "value", ["2020-08-13", "2020年8月13日", "13/8/2020", "8/13/2020", 20200813]
)
def test_a_day_starts_at_midnight(value):
    assert moment(value) == moment(date(2020, 8, 13)) == "2020-08-13T00:00:00+08:00"


@pytest.mark.parametrize(
    ("clock", "hour"),
    [("下午3:00", 15), ("12:00 AM", 0), ("12:00 PM", 12), ("中午11:00", 11), ("晚上8点", 20)],
)
def test_halves_of_the_day(clock, hour):
    assert datetime.fromisoformat(moment(f"2020/8/1 {clock}")).hour == hour


@pytest.mark.parametrize(
    ("value", "named", "settings", "day"),
    [
        ("01/02/2024", "input.date_order", {"date_order": "dmy"}, "2024-02-01"),
        ("01/02/2024", "input.date_order", {"date_order": "mdy"}, "2024-01-02"),
        ("20-08-01 09:05", "input.date_order", {"date_order": "ymd"}, "2020-08-01"),
        ("08月01日 09:05", "input.year", {"year": 2020}, "2020-08-01"),
    ],
)
def test_an_ambiguous_date_names_the_setting_that_settles_it(value, named, settings, day):
    with pytest.raises(BadRecord, match=named):
        moment(value)
    assert moment(value, **settings).startswith(day)


def test_cst_is_read_only_where_the_zone_itself_is_called_so():
    written = "Mon, 06 Jan 2020 09:00:00 CST"
    assert moment(written, ZoneInfo("America/Chicago")) == "2020-01-06T09:00:00-06:00"
    with pytest.raises(BadRecord, match="timezone"):
        moment(written, ZoneInfo("UTC"))


@pytest.mark.parametrize(
    "value",
    [
        "5分钟前",
        "今天 09:05",
        "2020-02-30",
        "2020",
        "2020年8月",
        "09:05",
        0,
        -1,
        True,
        "9999-12-31",
    ],
)
def test_nothing_missing_is_made_up(value):
    with pytest.raises(BadRecord):
        moment(value)


@given(st.integers(10**9, 4 * 10**9), st.sampled_from(["UTC", "Asia/Kolkata", "America/New_York"]))
def test_any_moment_survives_every_form(seconds, zone):
    at = datetime.fromtimestamp(seconds, ZoneInfo(zone))
    local = at.astimezone(SHANGHAI)
    forms = [
        *(seconds, seconds * 1000, at.isoformat(), format_datetime(at)),
        f"{at:%a %b %d %H:%M:%S %z %Y}",
        f"{local.year}年{local.month}月{local.day}日 {local.hour}:{local:%M:%S}",
        f"{local.year}/{local.month}/{local.day} {local:%I:%M:%S %p}",
    ]
    assert {moment(form) for form in forms} == {local.isoformat()}


def test_a_date_ahead_counts_at_arrival_for_up_to_a_day():
    row = Engagement("a", datetime.fromtimestamp(2 * 10**9, UTC), 1)
    assert as_arrived(row, row.time + 5) == row
    assert as_arrived(row, row.time - 86_400).time == row.time - 86_400
    with pytest.raises(BadRecord, match="24 hours"):
        as_arrived(row, row.time - 86_401)


@pytest.mark.parametrize(
    ("value", "count"),
    [
        *[(value, 1234) for value in (1234, 1234.0, " 1,234 ", "1 234", "１，２３４", "1.234k")],
        *[("1.2万", 12_000), ("10万+", 100_000), ("3.5W", 35_000), ("1.1亿", 110_000_000)],
        *[("转发 12", 12), ("赞", 0), ("1.5E+06", 1_500_000), ("12人", 12), ([{}, {}], 2)],
        *[(None, None), ("-", None), ("N/A", None)],
    ],
)
def test_counts(value, count):
    assert read_count(value) == count


@pytest.mark.parametrize("value", ["many", "1,23", -1, True, 10**13, "1e99", "12%"])
def test_what_is_no_count(value):
    with pytest.raises(BadRecord, match="not a count"):
        read_count(value)


def test_a_point_before_three_digits_is_ambiguous():
    with pytest.raises(BadRecord, match="decimal_comma"):
        read_count("1.234")
    assert [read_count(value, decimal_comma=True) for value in ("1.234", "1,5k")] == [1234, 1500]


@given(st.integers(0, 10**12))
def test_any_count_survives_grouping(count):
    assert read_count(f"{count:,}") == read_count(str(count)) == count


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<div><p>白鹭<a href="x">大桥</a></p><p>封闭&nbsp;了</p></div>', "白鹭大桥\n封闭\xa0了"),
        ("甲<br/>乙<style>p{}</style><!-- 注 --><img src=x>", "甲\n乙"),
        ("AT&amp;T &#8220;wins&#8221;", "AT&T “wins”"),
        (
            "if a<b and c>d, read <三体> or use <video>",
            "if a<b and c>d, read <三体> or use <video>",
        ),
        ("http://a.example/?x=1&copy=2\r\nnext", "http://a.example/?x=1&copy=2\nnext"),
        (2020.0, "2020"),
    ],
)
def test_markup_goes_and_prose_stays(markup, text):
    assert plain_text(markup) == text
