"""Reports the records that were left out, without flooding the terminal."""

import re
import sys
from collections import Counter

from hotvent.console.output import counted, say

# The exit status of a command that did its work but had to leave some records out.
SOME_RECORDS_REJECTED = 3

_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\d+""")
_MOST_KINDS = 20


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
