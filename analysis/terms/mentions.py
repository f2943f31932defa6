"""The articles of the day that hold a term as it is shown, however their text was cut."""

import re
from collections import OrderedDict

import numpy as np

from hotvent.analysis.arrays import Ints, locate
from hotvent.analysis.text.characters import fold
from hotvent.analysis.windows.day import Articles

_REMEMBERED = 1000
_LATIN = re.compile("[0-9a-zß-ɏ]")


class Mentions:
    """Remembers the articles found for recent terms, and so reads only those that came since."""

    def __init__(self) -> None:
        self._found: OrderedDict[str, tuple[int, Ints]] = OrderedDict()

    def places(self, term: str, day: Articles) -> Ints:
        """Return where in the day the term's articles are. A Latin word must stand whole."""
        serials = day.columns["serial"]
        unread, found = self._found.pop(term, (0, serials[:0]))
        places, kept = locate(serials, found)
        places = places[kept]
        if (start := int(serials.searchsorted(unread))) < len(day):
            folded, entries = fold(term), enumerate(day.entries[start:], start)
            if new := [place for place, entry in entries if folded in entry.row.folded]:
                search = _pattern(folded).search
                whole = [place for place in new if search(day.entries[place].row.folded)]
                places = np.append(places, np.array(whole, places.dtype))
            unread = int(serials[-1]) + 1
        self._found[term] = unread, serials[places]
        if len(self._found) > _REMEMBERED:
            self._found.popitem(last=False)
        return places


def _pattern(folded: str) -> re.Pattern[str]:
    # Looking behind after the first character lets the search skip to that character.
    start = f"(?<!{_LATIN.pattern}.)" if _LATIN.match(folded) else ""
    end = f"(?!{_LATIN.pattern})" if _LATIN.match(folded[-1:]) else ""
    return re.compile(re.escape(folded[:1]) + start + re.escape(folded[1:]) + end)
