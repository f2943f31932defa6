"""The articles of the day that hold a term as it is shown, however their text was cut."""

import re
from functools import lru_cache

import numpy as np

from hotvent.analysis.arrays import Ints, locate
from hotvent.analysis.text.characters import fold
from hotvent.analysis.windows.day import Articles

_REMEMBERED = 1000
_LATIN = re.compile("[0-9a-zß-ɏ]")


class Mentions:
    """Remembers the articles found for recent terms, and so reads only those that came since."""

    def __init__(self) -> None:
        self._search_for = lru_cache(maxsize=_REMEMBERED)(_Search)

    def places(self, term: str, day: Articles) -> Ints:
        """Return where in the day the term's articles are. A Latin word must stand whole."""
        search, serials = self._search_for(term), day.serials
        if day and search.unread <= serials[-1]:
            unread = day.entries[serials.searchsorted(search.unread) :]
            search.unread, folded = day.entries[-1].serial + 1, search.folded
            if new := [entry for entry in unread if folded in entry.row.folded]:
                whole = [entry.serial for entry in new if search.pattern.search(entry.row.folded)]
                search.found = np.append(search.found, np.array(whole, np.int64))
        places, kept = locate(serials, search.found)
        search.found = search.found[kept]
        return places[kept]


class _Search:
    def __init__(self, term: str) -> None:
        self.folded = folded = fold(term)
        self.unread, self.found = 0, np.empty(0, np.int64)
        # Looking behind after the first character lets the search skip to that character.
        start = f"(?<!{_LATIN.pattern}.)" if _LATIN.match(folded) else ""
        end = f"(?!{_LATIN.pattern})" if _LATIN.match(folded[-1:]) else ""
        self.pattern = re.compile(re.escape(folded[:1]) + start + re.escape(folded[1:]) + end)
