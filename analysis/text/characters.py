"""Folding of width, case and script, one character for one, so that offsets stay true."""

import itertools
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
import opencc
from numpy.typing import NDArray

from hotvent.analysis.arrays import bounds_of

Codes = NDArray[np.uint32]

# The kinds of character, and of token. A token is of the highest kind at either of its ends.
MARK, SPACE, NUMBER, LETTER, HAN = range(5)

_CODE_POINTS = 0x110000
_HAN_BLOCKS = ((0x3400, 0xA000), (0xF900, 0xFB00), (0x20000, 0x323B0))
_ALPHABET_BLOCKS = ((0, 0x3200), (0xFB00, 0x10000))
_HANGUL = slice(0xAC00, 0xD7A4)
_simplify = opencc.OpenCC("t2s").convert


def to_codes(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def to_text(codes: Codes) -> str:
    return str(codes.data, "utf-32-le")


def fold(text: str) -> str:
    """Return the form in which texts are compared. It is as long as `text`.

    >>> fold("總統ＴｉｋＴｏｋ")
    '总统tiktok'
    """
    return fold_all([text])[:-1]


def fold_all(texts: Sequence[str]) -> str:
    """Fold the texts into one string, each followed by a line break."""
    codes = _tables()[0].take(to_codes("\n".join([*texts, ""])))
    folded = to_text(codes)
    traditional = _traditional().take(codes)
    if not traditional.any():
        return folded
    bounds = bounds_of([len(text) + 1 for text in texts])
    parts = [folded[start:end] for start, end in itertools.pairwise(bounds)]
    for index in np.flatnonzero(np.logical_or.reduceat(traditional, bounds[:-1])):
        if len(simplified := _simplify(parts[index])) == len(parts[index]):
            parts[index] = simplified
    return "".join(parts)


def kinds(codes: Codes) -> NDArray[np.uint8]:
    return _tables()[1].take(codes)


@cache
def _tables() -> tuple[Codes, NDArray[np.uint8]]:
    folded = np.arange(_CODE_POINTS, dtype="<u4")
    kind = np.full(_CODE_POINTS, MARK, np.uint8)
    for start, end in _ALPHABET_BLOCKS:
        characters = [_fold_character(chr(code)) for code in range(start, end)]
        folded[start:end] = to_codes("".join(characters))
        kind[start:end] = [_kind(character) for character in characters]
    for start, end in _HAN_BLOCKS:
        kind[start:end] = HAN
    kind[_HANGUL] = LETTER
    return folded, kind


@cache
def _traditional() -> NDArray[np.bool_]:
    """Mark the characters that OpenCC changes: a text without any needs no conversion."""
    start, end = _HAN_BLOCKS[0]
    changed = np.zeros(_CODE_POINTS, np.bool_)
    han = np.arange(start, end, dtype="<u4")
    changed[start:end] = to_codes(_simplify(" ".join(to_text(han))))[::2] != han
    return changed


def _fold_character(character: str) -> str:
    if character == "\0":
        return " "
    folded = unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) == 1 else character


def _kind(character: str) -> int:
    if character.isdigit():
        return NUMBER
    if character.isalpha() or unicodedata.category(character) in ("Mn", "Mc"):
        return MARK if "\ufe00" <= character <= "\ufe0f" else LETTER  # emoji style selectors
    return SPACE if character == " " else MARK
