"""The articles that count nowhere. They are kept for a day, so that a rule can be taken back."""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby

from hotvent.analysis.parts import Part, pack, unpack
from hotvent.analysis.records import TermRow
from hotvent.analysis.text.characters import fold
from hotvent.analysis.windows.identities import given_id
from hotvent.config.corrections import CorrectionSettings

_ROWS_PER_PART = 64


class IgnoreRules:
    def __init__(self, settings: CorrectionSettings) -> None:
        self._sources = {name_key(name) for name in settings.ignore_sources}
        self._authors = {name_key(name) for name in settings.ignore_authors}
        self._headlines = [_compiled(pattern) for pattern in settings.ignore_headlines]

    def match(self, row: TermRow) -> bool:
        if self._sources and self._sources & {name_key(row.source), name_key(row.given_source)}:
            return True
        if self._authors and row.author and name_key(row.author.id) in self._authors:
            return True
        headline = fold(row.headline) if self._headlines else ""
        return any(pattern.match(headline) for pattern in self._headlines)


class IgnoredRows:
    """Each is held under a serial that is never used again, which names the stored parts."""

    def __init__(self, parts: Mapping[str, bytes]) -> None:
        self._held: dict[str, tuple[int, TermRow]] = {}
        for name in sorted(name for name in parts if name.startswith("ignored/")):
            run = unpack(parts[name], list[tuple[int, TermRow]])
            self._held |= {row.id: (serial, row) for serial, row in run}

    def rows(self) -> list[TermRow]:
        return [row for _, row in self._held.values()]

    def hold(self, row: TermRow, serial: int) -> None:
        self.release(row.id)
        self._held[row.id] = serial, row

    def release(self, article_id: str) -> None:
        self._held.pop(article_id, None)

    def withdraw(self, ids: Iterable[str]) -> None:
        if gone := set(ids):
            for held in list(self._held):
                if held in gone or given_id(held) in gone:
                    del self._held[held]

    def expire(self, before: int) -> None:
        while (first := next(iter(self._held.values()), None)) and first[1].time < before:
            del self._held[first[1].id]

    def parts(self) -> Iterator[Part]:
        for _, group in groupby(self._held.values(), lambda held: held[0] // _ROWS_PER_PART):
            run = list(group)
            yield f"ignored/{run[0][0]:015}/{run[-1][0]}/{len(run)}", partial(pack, run)


def name_key(name: str) -> str:
    """Return the form in which the names of sources and authors are compared."""
    return fold(name.strip())


def _compiled(pattern: str) -> re.Pattern[str]:
    """`fnmatch` writes an expression that no headline can make slow.

    >>> [bool(_compiled(p).match("[广告] 几折?")) for p in ("[廣告]", "^几折", "^[*折?$", "告?")]
    [True, False, True, False]
    """
    text = re.sub(r"[?\[]", r"[\g<0>]", fold(pattern.strip()))
    text = text[1:] if text.startswith("^") else f"*{text}"
    return re.compile(fnmatch.translate(text[:-1] if text.endswith("$") else f"{text}*"))
