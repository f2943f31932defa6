"""Aliases of words: a text is counted as if it had the name, and quoted as it was written."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from hotvent.analysis.arrays import bounds_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.tokenizer import Tokenizer, any_word
from hotvent.config.corrections import WordAlias

_Swap = tuple[int, int, str]
"""The start and end of an alias in a row's text, and its name."""


class WordAliases:
    def __init__(self, tables: Sequence[WordAlias], tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        # The names are sought too, so that an alias inside its own name is left alone.
        self._names = {
            fold(word.strip()): table.name.strip()
            for table in tables
            for word in (table.name, *table.aliases)
        }
        self._pattern = re.compile(any_word(sorted(self._names))) if tables else None

    def name_of(self, word: str) -> str:
        return self._names.get(fold(word.strip()), word)

    def spellings(self, word: str) -> list[str]:
        """Return a word, and all others that count as the same."""
        name = self.name_of(word)
        return [word, *(alias for alias, own in self._names.items() if own == name)]

    def applied(self, row: TermRow) -> TermRow:
        """Give a row its `meant` form, if it has an alias as whole tokens."""
        found = self._pattern.finditer(row.folded) if self._pattern else ()
        swaps = [(*m.span(), name) for m in found if fold(name := self._names[m[0]]) != m[0]]
        if not swaps:
            return row
        edges = bounds_of(length_of(np.frombuffer(row.tokens, "<u8"))).tolist()
        places = {edge: place for place, edge in enumerate(edges)}
        if not (swaps := [swap for swap in swaps if swap[0] in places and swap[1] in places]):
            return row
        pieces, done, headline_tokens = [], 0, row.headline_tokens
        for start, end, name in swaps:
            phrase = self._tokenizer.phrase(name)
            pieces += [row.tokens[8 * done : 8 * places[start]], phrase]
            done = places[end]
            if end <= len(row.headline):
                headline_tokens += len(phrase) // 8 - (done - places[start])
        meant = replace(
            row,
            id="",  # these three may differ when the same article comes again
            participants=None,
            time=0,
            headline=_swapped(row.headline, swaps),
            lead=_swapped(row.lead, swaps, offset=len(row.headline) + 1),
            tokens=b"".join([*pieces, row.tokens[8 * done :]]),
            headline_tokens=headline_tokens,
            folded=_swapped(row.folded, [(start, end, fold(name)) for start, end, name in swaps]),
        )
        return replace(row, meant=meant, folded=row.folded + meant.folded)


def without_aliases(row: TermRow) -> TermRow:
    if not row.meant:
        return row
    return replace(row, meant=None, folded=row.folded.removesuffix(row.meant.folded))


def _swapped(text: str, swaps: list[_Swap], offset: int = 0) -> str:
    """Put the names into the part of a row's text that starts at `offset`."""
    pieces, done = [], 0
    for start, end, name in swaps:
        if 0 <= start - offset < len(text):
            pieces += [text[done : start - offset], name]
            done = end - offset
    return "".join([*pieces, text[done:]])
