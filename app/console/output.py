"""Lines and tables. Text from records is never markup or a control sequence."""

import io
import re
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
_PIPED_WIDTH = 120


def plain(text: object) -> str:
    """Return one line, without control characters.

    >>> plain("a\\x1b[2J\\nb")
    'a [2J b'
    """
    return _CONTROLS.sub(" ", str(text))


def terminal(stderr: bool = False) -> Console:
    """Return a console that reads no markup, and never fails on what it cannot encode."""
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
    width = None if stream.isatty() else _PIPED_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def say(message: object) -> None:
    """Write one line to standard error."""
    print(f"hotvent: {plain(message)}", file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def table(columns: Sequence[Column | str], rows: Iterable[Iterable[object]]) -> Table:
    """Return a table whose cells are shown as the plain text they are."""
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(plain("" if cell is None else cell)) for cell in row))
    return grid
