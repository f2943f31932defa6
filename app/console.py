"""What commands show a person. Text from records is never markup or a control sequence."""

import io
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

import rich.progress
from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from hotvent.analysis.snapshots import Tick
from hotvent.options import SOME_RECORDS_REJECTED

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\d+""")
_PIPED_WIDTH = 120
_MOST_KINDS = 20


def plain(text: object) -> str:
    """Return one line, without the characters that steer a terminal.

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


class Problems:
    """Reports records that were left out, up to `shown` for each kind of cause."""

    def __init__(self, shown: float = 20) -> None:
        self.count = 0
        self._shown = shown
        self._kinds: Counter[str] = Counter()
        self._last: dict[str, object] = {}

    def __call__(self, problem: object) -> None:
        self.count += not getattr(problem, "harmless", False)
        kind = _PARTICULARS.sub("", str(getattr(problem, "cause", problem)))
        if kind not in self._kinds and len(self._kinds) >= _MOST_KINDS:
            kind = ""
        self._kinds[kind] += 1
        self._last[kind] = problem
        if self._kinds[kind] <= self._shown:
            say(problem)

    def sum_up(self) -> None:
        """Say how many were not shown."""
        for kind, count in self._kinds.items():
            if count > self._shown:
                say(f"and {count - self._shown:,} more like this last one: {self._last[kind]}")
        if self.count:
            hidden = max(self._kinds.values()) > self._shown
            hint = "; `hotvent check --all FILE` lists each" if hidden else ""
            say(f"{counted(self.count, 'record')} left out{hint}")

    def exit_if_any(self) -> None:
        self.sum_up()
        if self.count:
            sys.exit(SOME_RECORDS_REJECTED)


class Progress:
    """A bar on standard error, if that is a terminal. Pass it to a reader as `progress`."""

    def __init__(self) -> None:
        self._bar = rich.progress.Progress(
            console=terminal(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._stage, self._task = "", self._bar.add_task("starting", total=None)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if stage != self._stage:
            self._stage = stage
            self._bar.reset(self._task, description=stage)
        self._bar.update(self._task, completed=done, total=total)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def table(columns: Sequence[Column | str], rows: Iterable[Iterable[object]]) -> Table:
    """Return a table whose cells are shown as the plain text they are."""
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(plain("" if cell is None else cell)) for cell in row))
    return grid


def hot_list(tick: Tick) -> RenderableType:
    """Return a tick's hot terms, each beside its story."""
    snapshot, topics = tick.terms, {topic.id: topic for topic in tick.topics.topics}
    day = f"{counted(snapshot.articles, 'article')} in the last 24 hours"
    heading = Text.assemble((f"Hot at {tick.at:%Y-%m-%d %H:%M %z}", "bold"), f"  {day}")
    if not snapshot.terms:
        return Group(heading, "Nothing stands out: a hot term needs several articles on one story.")
    columns = [
        Column("#", justify="right", style="dim", min_width=2),
        Column("Term", style="bold", overflow="fold"),
        Column("Score", justify="right", min_width=5),
        Column("Articles", justify="right", min_width=8),
        Column("Stage", min_width=9),
        Column("Story", overflow="fold"),
    ]
    rows = []
    for rank, term in enumerate(snapshot.terms, 1):
        topic = topics.get(term.topic_id or "")
        story = (topic.stage, shortened(topic.label, 60)) if topic else ("", "")
        rows.append((rank, term.term, f"{term.score:.2f}", term.articles, *story))
    return Group(heading, table(columns, rows))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def show_hot_list(tick: Tick) -> None:
    terminal().print(hot_list(tick))
