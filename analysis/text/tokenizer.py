"""Segmentation of Chinese, in either script, and of languages that use spaces."""

import itertools
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import rjieba

from hotvent.analysis.arrays import Ints, Keys, Mask, bounds_of, locate
from hotvent.analysis.text.characters import LETTER, NUMBER, Codes, fold, fold_all, kinds, to_codes
from hotvent.analysis.text.keys import LONGEST, as_words, keys_of, span_keys
from hotvent.analysis.text.markup import without_markup
from hotvent.analysis.text.names import DESIGNATION

# Whole lines: few enough for their words to stay in the processor's cache.
_CHUNK = re.compile(r"(?s:.{0,3000})\n|[^\n]*\n")
_LATIN, _LONGEST_WORD = "[0-9a-zß-ɏ]", 100
_MOST_PHRASES = 2**16


class Tokens(NamedTuple):
    """The tokens of several texts, end to end.

    They cover every character, spaces and marks too, and a line break ends each text.
    """

    keys: Keys
    edges: Ints
    """Token `i` is `folded[edges[i]:edges[i + 1]]`. The same span of the texts, joined by line
    breaks, is the token as it was written."""
    bounds: Ints
    """Text `j` has the tokens from `bounds[j]` up to `bounds[j + 1]`."""
    folded: str

    def words(self) -> list[str]:
        edges = self.edges.tolist()
        return [self.folded[start:end] for start, end in itertools.pairwise(edges)]


class Tokenizer:
    """Cuts texts by jieba's algorithm, keeping the user's words whole.

    It is quickest on batches of some 100,000 characters.

    >>> Tokenizer(["*ST舜船"]).tokenize(["總統談*ST舜船和Pokémon、殲-20"]).words()
    ['总统', '谈', '*st舜船', '和', 'pokémon', '、', '歼-20', '\\n']
    """

    def __init__(self, user_words: Iterable[str] = ()) -> None:
        words = set(fold_all(list(user_words)).splitlines()) - {""}
        han = sorted(word for word in words if re.fullmatch("[一-鿕]+", word))
        self._cut = _jieba_with(tuple(han)).cut if han else rjieba.cut
        # jieba cuts at symbols and spaces whatever its dictionary says.
        others = sorted(word for word in words.difference(han) if len(word) <= _LONGEST_WORD)
        self._kept = re.compile(any_word(others)) if others else None
        self._user_keys = np.sort(keys_of(others))
        self.phrase = lru_cache(maxsize=_MOST_PHRASES)(self._phrase)

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        folded = without_markup(fold_all(texts))
        codes = to_codes(folded)
        cuts = np.zeros(len(codes) + 1, np.bool_)
        cuts[self._word_ends(folded)] = True
        _join_alphabets(codes, cuts)
        for match in DESIGNATION.finditer(folded):
            cuts[match.start() : match.end() + 1] = False
        for match in self._kept.finditer(folded) if self._kept else ():
            cuts[match.start() : match.end()] = False
            cuts[[match.start(), match.end()]] = True
        text_edges = bounds_of([len(text) + 1 for text in texts])
        cuts[text_edges] = cuts[text_edges[1:] - 1] = True
        edges = np.flatnonzero(cuts)
        for index in np.flatnonzero(np.diff(edges) > LONGEST)[::-1]:  # a key holds the length
            edges = np.insert(edges, index + 1, range(edges[index], edges[index + 1], LONGEST)[1:])
        keys = span_keys(codes, edges[:-1], edges[1:])
        if self._kept:  # a user's word is a word even if it is all digits: 12306
            keys = np.where(locate(self._user_keys, keys)[1], as_words(keys), keys)
        return Tokens(keys, edges, edges.searchsorted(text_edges), folded)

    def _word_ends(self, folded: str) -> Ints:
        """Joining the words and finding the joints is quicker than asking each for its length."""
        words = "".join(["\0".join(self._cut(chunk)) + "\0" for chunk in _CHUNK.findall(folded)])
        joints = (to_codes(words) == 0).nonzero()[0]
        ends: Ints = joints - np.arange(len(joints))
        return ends

    def _phrase(self, text: str) -> bytes:
        """Return a word or phrase as it stands in the tokens of a row."""
        return self.tokenize([text]).keys[:-1].astype("<u8").tobytes()


@lru_cache(maxsize=4)
def _jieba_with(words: tuple[str, ...]) -> Any:
    """Each instance has its own copy of the dictionary, so the channels share one."""
    jieba = rjieba.Jieba()
    for word in words:
        jieba.add_word(word, None, None)
    return jieba


def holds(text: str, term: str) -> bool:
    """Tell whether a text has a term, in any case or script, and not within a Latin word."""
    folded, wanted = fold(text), fold(term)
    return wanted in folded and (not wanted or bool(re.search(any_word([wanted]), folded)))


def any_word(words: list[str], depth: int = 0) -> str:
    """Return a pattern for the longest of some sorted words that is no part of a Latin word.

    It branches by character, so that thousands of words cost little more than a few.
    """
    branches = []
    for character, group in groupby(words, lambda word: word[depth : depth + 1]):
        alike = list(group)
        if not character:
            branches.append(f"(?!{_LATIN})" if re.match(_LATIN, alike[0][-1]) else "")
        else:
            start = f"(?<!{_LATIN}.)" if not depth and re.match(_LATIN, character) else ""
            branches.append(re.escape(character) + start + any_word(alike, depth + 1))
    return f"(?:{'|'.join(reversed(branches))})"


def _join_alphabets(codes: Codes, cuts: Mask) -> None:
    """Undo jieba's cuts around letters beyond ASCII, as in Pok|é|mon, and in AT|&|T."""
    kind = kinds(codes)
    alphanumeric = (kind == LETTER) | (kind == NUMBER)
    alphanumeric[1:-1] |= (codes[1:-1] == ord("&")) & alphanumeric[:-2] & alphanumeric[2:]
    cuts[1:-1] &= ~(alphanumeric[:-1] & alphanumeric[1:])
