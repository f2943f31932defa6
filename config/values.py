"""The kinds of value that settings are made of."""

import re
from typing import Self
from zoneinfo import ZoneInfo

import msgspec

MINUTE, HOUR, DAY = 60, 3600, 86400
_UNITS = {"d": DAY, "h": HOUR, "m": MINUTE, "s": 1}


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of settings. The string under each field is its entry in the reference."""


class Duration(int):
    """Whole seconds, written with a unit.

    >>> Duration.parse("1h30m") == 5400, str(Duration(5400))
    (True, '90m')
    """

    @classmethod
    def parse(cls, text: str) -> Self:
        if text != "0" and not re.fullmatch(r"(\d+[dhms])+", text):
            raise ValueError(f"expected a duration such as 30s, 5m, 1h or 12d, got {text!r}")
        return cls(sum(int(n) * _UNITS[unit] for n, unit in re.findall(r"(\d+)(\w)", text)))

    def __str__(self) -> str:
        unit = next(unit for unit, size in _UNITS.items() if self % size == 0) if self else "s"
        return f"{self // _UNITS[unit]}{unit}"


def check_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(
            f"timezone must be a name such as Asia/Shanghai or UTC, got {name!r}"
        ) from None


class Secret:
    """A password, token or address with a credential in it. It prints masked."""

    MASK = "********"

    def __init__(self, value: str) -> None:
        self._value = value

    def reveal(self) -> str:
        return self._value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Secret) and other._value == self._value

    def __hash__(self) -> int:
        return hash(self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __repr__(self) -> str:
        return self.MASK if self else ""
