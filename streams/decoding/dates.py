"""Dates from numbers, cells and text, and the rule for dates in the future."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from hotvent.analysis.records import Article, Engagement, Record, Tombstone
from hotvent.config.input import InputSettings
from hotvent.config.values import DAY
from hotvent.streams.decoding.errors import BadRecord, NoDate, quoted
from hotvent.streams.decoding.written_dates import read_written

# Dates outside these years are placeholders, such as epoch 0 or 9999-12-31.
_FIRST_YEAR, _LAST_YEAR = 1971, 2199
_ZERO_DAYS = ("1970-01-01", "1969-12-31", "0001-01-01")
_ZERO_DATE = re.compile(r"^0000-00-00|30 Nov -0001")  # MySQL's, and how PHP prints it
_NUMBER = re.compile(r"\d{1,19}(\.\d+)?")
_COMPACT = re.compile(r"(19|20)\d{6}(\d{4}|\d{6})?")
_BARE_CLOCK = re.compile(
    r"(凌晨|早上|[上中下]午|晚上)? ?\d\d?[:：时時点點][\d:：.分秒]{0,15}( ?[AP]M)?", re.I
)
_ROUNDED = re.compile(r"\d\.\d{1,7}E\+\d\d", re.I)
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_SPREADSHEET_DAYS = range(25_000, 110_000)
_DATE_FIELDS: dict[type, str] = {
    Article: "published_at",
    Engagement: "observed_at",
    Tombstone: "withdrawn_at",
}

_R = TypeVar("_R", bound=Record)


def read_date(value: object, zone: ZoneInfo, settings: InputSettings) -> datetime:
    """Return a moment in `zone`, to the second. One that names no zone is taken to be there.

    >>> forms = "2020/8/1 9:05", "2020年8月1日 09:05", "Sat Aug 01 09:05:00 +0800 2020", 1596243900
    >>> {str(read_date(form, ZoneInfo("Asia/Shanghai"), InputSettings())) for form in forms}
    {'2020-08-01 09:05:00+08:00'}
    """
    try:
        moment = _moment(value, zone, settings)
        if not _FIRST_YEAR <= moment.year <= _LAST_YEAR:
            kind = NoDate if moment.date().isoformat() in _ZERO_DAYS else BadRecord
            raise kind(f"is outside the years {_FIRST_YEAR} to {_LAST_YEAR}")
    except BadRecord as error:
        raise type(error)(f"{quoted(value)} {error}") from None
    except (ValueError, OverflowError):
        raise BadRecord(f"{quoted(value)} is not a date such as 2020-08-01 09:05") from None
    aware = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    return datetime.fromtimestamp(int(aware.timestamp()), zone)


def joined(values: list[object]) -> object:
    """Return the first date, with its time of day if that has a column of its own.

    >>> joined(["09:05", "2020/8/1"]), joined(["2020-08-01 10:00", "09:05"])
    ('2020/8/1 09:05', '2020-08-01 10:00')
    """
    clocks = [value for value in values if _BARE_CLOCK.fullmatch(str(value))]
    first = next((value for value in values if value not in clocks), values[0])
    day = str(first).removesuffix(" 00:00:00")
    return f"{day} {clocks[0]}" if clocks and ":" not in day else first


def as_arrived(record: _R, arrival: int) -> _R:
    """Date a record no later than its arrival. One more than a day ahead is a `BadRecord`."""
    if record.time <= arrival:
        return record
    moment = datetime.fromtimestamp(arrival, UTC)
    if record.time > arrival + DAY:
        raise BadRecord(f"it is dated over 24 hours after its arrival at {moment.isoformat()}")
    return replace(record, **{_DATE_FIELDS[type(record)]: moment})


def _moment(value: object, zone: ZoneInfo, settings: InputSettings) -> datetime:
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    text = str(value).strip().removeprefix("'")  # how exporters keep Excel from reformatting it
    if _ZERO_DATE.search(text):
        raise NoDate("is not a date, but stands for a missing one")
    if _ROUNDED.fullmatch(text):
        raise BadRecord("has lost digits; save the column as text")
    if _NUMBER.fullmatch(text):
        return _numeric(text.removesuffix(".0"))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return read_written(text, zone, settings)


def _numeric(digits: str) -> datetime:
    if _COMPACT.fullmatch(digits):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    number = float(digits)
    if int(number) in _SPREADSHEET_DAYS:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * DAY))
    while number >= 1e11:  # milliseconds, microseconds or nanoseconds
        number //= 1000
    return datetime.fromtimestamp(number, UTC)
