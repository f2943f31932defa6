"""Records that had to be left out, and where they were."""

from collections.abc import Callable
from typing import NamedTuple


class Problem(NamedTuple):
    """A record that was left out. It is `harmless` if it could not have counted anyway."""

    file: str
    line: int | None
    cause: str
    harmless: bool = False
    is_notice: bool = False
    """Whether the record was used all the same, but without one of its fields."""

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.cause}"


Report = Callable[[Problem], None]
