"""Dates in words and figures, English or Chinese. Nothing that is missing or unclear is guessed.

General parsers read `CST` as Chicago, turn `GMT+8` around and fill gaps from today's date.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from hotvent.config.input import InputSettings
from hotvent.streams.decoding.errors import BadRecord

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Servers write the dates of feeds in their own locale: German, French, Spanish or Portuguese.
_MONTH_STARTS = {start: number for number, start in enumerate(_MONTHS, 1)} | {
    **{"ene": 1, "fév": 2, "fev": 2, "mär": 3, "mrz": 3, "avr": 4, "abr": 4, "mai": 5, "juin": 6},
    **{"juil": 7, "aoû": 8, "ago": 8, "set": 9, "okt": 10, "out": 10, "dez": 12, "déc": 12},
    "dic": 12,
}
_NUMERALS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
_NUMBERED_MONTH = re.compile(
    r"(?<!\d)(?:(0?[1-9]|1[0-2])|(十[一二]?|[一二三四五六七八九])) ?[月월]"
)
_HOURS_EAST = {
    **dict.fromkeys(["z", "ut", "utc", "gmt"], 0),
    **{"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8},
    **{"cet": 1, "cest": 2, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9},
}
_AFTERNOON = {"pm", "下午", "晚上", "中午"}
_WEEKDAY_OR_REMARK = re.compile(
    r"^[^\W\d]+\.?,(?= ?\d\d? (\d\d?[月월]|[^\W\d]))"  # in any language, before a day and a month
    r"|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(星期|周|週|礼拜|禮拜)[一二三四五六日天]|\(.*\)|\bat\b"
)
_CLOCK = re.compile(
    r"(?P<before>凌晨|早上|上午|中午|下午|晚上)? ?t?(?<!\d)(?P<hour>\d\d?)[:时時点點]"
    r"((?P<minute>\d\d?)([:分]((?P<second>\d\d?)([.,]\d+)?秒?)?)?)? ?((?P<after>[ap]m)\b)? ?"
    rf"((?P<name>{'|'.join(_HOURS_EAST)}|cst|bst|ist)\b)? ?"
    r"((?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?\b( [a-z]{3,4}$)?)?"
)
_DAY_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d_年月日号號]+)")
_LONGEST = 100


def read_written(text: str, zone: ZoneInfo, settings: InputSettings) -> datetime:
    """Return the moment. Raise `BadRecord` if it is ambiguous, `ValueError` if it is no date."""
    if len(text) > _LONGEST:
        raise ValueError(text)
    text = " ".join(
        _WEEKDAY_OR_REMARK.sub(" ", unicodedata.normalize("NFKC", text).lower()).split()
    )
    if not (clock := _CLOCK.search(text)):
        return datetime.combine(_day(text, settings), time())
    day = _day(text.replace(clock[0], " "), settings)
    moment = datetime.combine(day, _time(clock))
    return moment.replace(tzinfo=_zone(clock, moment, zone))


def _time(clock: re.Match[str]) -> time:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    half = clock["before"] or clock["after"]
    if half == "晚上" and hour == 12:
        raise ValueError("midnight of which day?")
    if half and hour <= 12 and not (half == "中午" and hour >= 10):
        hour = hour % 12 + (12 if half in _AFTERNOON else 0)
    return time(hour, minute, second)


def _zone(clock: re.Match[str], moment: datetime, zone: ZoneInfo) -> tzinfo:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(-offset if clock["sign"] == "-" else offset)
    name = clock["name"]
    if not name or name.upper() == zone.tzname(moment):
        return zone
    if name not in _HOURS_EAST:
        raise BadRecord(
            f"names a zone that several countries use; say which, as in timezone=Asia/Shanghai "
            f"or America/Chicago (it is now {zone.key})"
        )
    return timezone(timedelta(hours=_HOURS_EAST[name]))


@lru_cache(maxsize=1024)
def _day(text: str, settings: InputSettings) -> date:
    text = _NUMBERED_MONTH.sub(_month_by_name, text)
    if _DAY_PART.sub("", text).strip(" -/.,年日号號"):
        raise ValueError(text)
    found = _DAY_PART.findall(text)
    parts = [number or _month_number(word) for number, word in found]
    if re.match(r"\d{4}|\d\d ?年", text):
        orders = ["ymd"]
    elif any(word for _, word in found):
        orders = ["mdy" if found[0][1] else "dmy"]
    else:
        orders = [settings.date_order] if settings.date_order else ["dmy", "mdy", "ymd"]
    if len(parts) == 2 and max(map(len, parts)) <= 2:
        if not settings.year:
            raise BadRecord("has no year; give one, as in --set input.year=2020")
        parts, orders = [*parts, str(settings.year)], [o.replace("y", "") + "y" for o in orders]
    days = _readings(parts, orders)
    if len(days) > 1:
        raise BadRecord("is ambiguous; add --set input.date_order=dmy, mdy or ymd")
    if not days:
        raise ValueError(text)
    return days.pop()


def _month_by_name(month: re.Match[str]) -> str:
    """As a number it could be taken for the day, in `02 1月 2027`."""
    return f" {_MONTHS[int(month[1]) - 1 if month[1] else _NUMERALS.index(month[2])]} "


def _month_number(word: str) -> str:
    if not (number := _MONTH_STARTS.get(word[:4]) or _MONTH_STARTS.get(word[:3])):
        raise ValueError(word)
    return str(number)


def _readings(parts: list[str], orders: list[str]) -> set[date]:
    days = set()
    for order in orders:
        part = dict(zip(order, parts, strict=True))
        year = int(part["y"])
        if len(part["y"]) == 2:
            year += 2000 if year < 70 else 1900
        if len(part["y"]) in (2, 4):
            with suppress(ValueError):
                days.add(date(year, int(part["m"]), int(part["d"])))
    return days
