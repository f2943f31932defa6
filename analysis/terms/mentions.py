"""The articles of the day that hold a term as it is shown, however their text was cut."""

import re
from functools import lru_cache

from hotvent.analysis.text.characters import fold
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry

_REMEMBERED = 1000
_LATIN = re.compile("[0-9a-zß-ɏ]")


class Mentions:
    """Remembers the articles found for recent terms, and so reads only those that came since."""

    def __init__(self, day: Day) -> None:
        self._day, self._search_for = day, lru_cache(maxsize=_REMEMBERED)(_TermSearch)

    def of(self, terms: list[str]) -> list[set[int]]:
        """Return the serials of each term's articles. A Latin word must stand whole."""
        searches, day = list(map(self._search_for, terms)), self._day
        unread = {serial: day.since(serial) for serial in {each.unread for each in searches}}
        for search in set(searches):
            day.prune(search.found, search.removals)
            search.removals = day.removals
            if entries := unread[search.unread]:
                search.read(entries)
        return [search.found for search in searches]


class _TermSearch:
    """The serials `found` for a term, up to the serial `unread` and the day's `removals`."""

    def __init__(self, term: str) -> None:
        self.folded = folded = fold(term)
        self.unread, self.removals, self.found = 0, 0, set[int]()
        # Looking behind after the first character lets the search skip to that character.
        start = f"(?<!{_LATIN.pattern}.)" if _LATIN.match(folded) else ""
        end = f"(?!{_LATIN.pattern})" if _LATIN.match(folded[-1:]) else ""
        self.pattern = re.compile(re.escape(folded[:1]) + start + re.escape(folded[1:]) + end)

    def read(self, entries: list[Entry]) -> None:
        self.unread, folded = entries[-1].serial + 1, self.folded
        first, last = folded[:1], folded[-1:]  # one character is found many times as fast as two
        self.found.update(
            entry.serial
            for entry in entries
            if last in (text := entry.row.folded) and first in text and folded in text
            if self.pattern.search(text)
        )
