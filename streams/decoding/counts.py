"""Parses counts such as 1,234, 1.2万 and 10万+."""

import re
import unicodedata

from hotvent.streams.decoding.errors import BadRecord, quoted

LARGEST = 10**12
_UNKNOWN = {"", "-", "--", "—", "/", "n/a", "#n/a", "na", "nan", "null", "none", "无", "暂无"}
_UNITS = {
    "": 1,
    "k": 1e3,
    "千": 1e3,
    "w": 1e4,
    "万": 1e4,
    "萬": 1e4,
    "m": 1e6,
    "亿": 1e8,
    "億": 1e8,
}
# Weibo's buttons read "转发 12", or only "转发" while the count is nought.
_BUTTON = re.compile("^(转发|评论|点?赞)")
_COUNT = re.compile(
    r"(?P<number>(\d+|\d{1,3}(,\d{3})+)(\.\d+)?(e\+?\d\d?)?)"
    rf"(?P<unit>[{''.join(_UNITS)}]?)\+?[人次条个]?"
)
_THOUSANDS_POINTS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")


def read_count(value: object, decimal_comma: bool = False) -> int | None:
    """Return a count, or None where the value says that it is unknown.

    >>> [read_count(value) for value in ("1,234", "1.2万", "10万+", "１２", 12.0, "n/a")]
    [1234, 12000, 100000, 12, 12, None]
    """
    if type(value) is int and 0 <= value <= LARGEST:
        return value
    if isinstance(value, str) and value.isdecimal() and len(value) <= 12:
        return int(value)
    if isinstance(value, list):  # the comments themselves
        return len(value)
    text = "".join(unicodedata.normalize("NFKC", str(value)[:60]).lower().split())
    if text in _UNKNOWN:
        return None
    text = _BUTTON.sub("", text) or "0"
    if isinstance(value, str) and decimal_comma:
        text = text.translate(str.maketrans(".,", ",."))
    elif isinstance(value, str) and _THOUSANDS_POINTS.fullmatch(text):
        raise BadRecord(
            f"{quoted(value)} is ambiguous; if the point marks thousands, "
            "add --set input.decimal_comma=true"
        )
    if match := _COUNT.fullmatch(text):
        count = round(float(match["number"].replace(",", "")) * _UNITS[match["unit"]])
        if count <= LARGEST:
            return count
    raise BadRecord(f"{quoted(value)} is not a count such as 1234, 1,234 or 1.2万")
