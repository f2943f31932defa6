"""Folding of width, case and script, one character for one, so that offsets stay true."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
import opencc
from numpy.typing import NDArray

Codes = NDArray[np.uint32]

# The kinds of character, and of token. A token is of the highest kind at either of its ends.
MARK, SPACE, NUMBER, LETTER, HAN = range(5)

_CODE_POINTS = 0x110000
_HAN_BLOCKS = ((0x3400, 0xA000), (0xF900, 0xFB00), (0x20000, 0x323B0))
_ALPHABET_BLOCKS = ((0, 0x3200), (0xF900, 0x10000))
_HANGUL = slice(0xAC00, 0xD7A4)
_DEPENDS, _CONTEXT = _CODE_POINTS, np.arange(-3, 5)
_ARCHAIC = "後於"  # common in Traditional text, and kept in Simplified only by a few ancient names
_NAME_DOTS = "‧•∙・･"
_NAME_CHARACTERS = 20  # such short texts are folded again and again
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
    return _fold_name(text) if len(text) <= _NAME_CHARACTERS else fold_all([text])[:-1]


@lru_cache(maxsize=10_000)
def _fold_name(text: str) -> str:
    return fold_all([text])[:-1]


def fold_all(texts: Sequence[str]) -> str:
    """Fold the texts into one string, each followed by a line break."""
    written = to_codes("\n".join([*texts, ""]))
    codes = _tables()[0].take(written)
    if len(places := (codes == _DEPENDS).nonzero()[0]):
        windows = written.take(places[:, None] + _CONTEXT, mode="clip")
        windows[(windows < 0x3400) | (windows >= 0xA000)] = windows[:, -1] = ord(" ")
        simplified = to_codes(_simplify(to_text(windows.ravel())))
        codes[places] = simplified.reshape(windows.shape)[:, -_CONTEXT[0]]
    return to_text(codes)


def in_script(script: str) -> Callable[[str], str]:
    """Return what rewrites Chinese text in a script, or leaves it in its `original` one.

    >>> in_script("simplified")("總統"), in_script("traditional")("总统")
    ('总统', '總統')
    """
    if script != "traditional":
        return _simplify if script == "simplified" else str
    convert = opencc.OpenCC("s2tw").convert
    # Traditional text keeps its own variants, such as 台 for 臺.
    return lambda text: convert(text) if _simplify(text) == text else text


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
    folded[slice(*_HAN_BLOCKS[0])] = _simplified_han()
    return folded, kind


def _simplified_han() -> Codes:
    """Convert the common Chinese characters one by one, which is many times quicker than by text.

    A few are good Simplified characters too (乾 in 乾隆), so OpenCC must see them in context.
    """
    han = np.arange(*_HAN_BLOCKS[0], dtype="<u4")
    simplified = to_codes(_simplify(" ".join(to_text(han))))[::2].copy()
    changed = to_text(han[simplified != han]).translate(dict.fromkeys(map(ord, _ARCHAIC)))
    also_simplified = to_codes(changed.encode("gb2312", "ignore").decode("gb2312"))
    simplified[also_simplified - han[0]] = _DEPENDS
    return simplified


def _fold_character(character: str) -> str:
    if character == "\0":
        return " "
    if character in _NAME_DOTS:
        return "·"
    folded = unicodedata.normalize("NFKC", character).lower()
    return folded if len(folded) == 1 else character


def _kind(character: str) -> int:
    if character.isdigit():
        return NUMBER
    if character.isalpha() or unicodedata.category(character) in ("Mn", "Mc"):
        return MARK if "\ufe00" <= character <= "\ufe0f" else LETTER  # emoji style selectors
    return SPACE if character == " " else MARK
