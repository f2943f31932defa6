"""A term's key: 64 bits that stand for its folded text, the same in every process.

53 bits are a polynomial hash, 3 the token's kind and 8 its length. Keys need no shared
vocabulary, so any worker can segment any article. They are part of the stored formats.
"""

import struct
from collections.abc import Sequence

import numpy as np

from hotvent.analysis.arrays import Ints, Keys, bounds_of
from hotvent.analysis.text.characters import LETTER, Codes, fold_all, kinds, to_codes

_LENGTH_BITS, _KIND_BITS = 8, 3
LONGEST = 2**_LENGTH_BITS - 1
HASH_SHIFT = _LENGTH_BITS + _KIND_BITS
_BASE = 0x9E3779B97F4A7C15


class _Powers:
    """Successive powers of a number modulo 2**64, computed as far as they have been asked for."""

    def __init__(self, base: int) -> None:
        self._base = base
        self._powers: Keys = np.empty(0, np.uint64)

    def first(self, count: int) -> Keys:
        powers = self._powers  # read once: segmenting threads share this object
        if count > len(powers):
            powers = self._powers = np.full(count + count // 4, self._base, np.uint64).cumprod()
        return powers[:count]


_rising, _falling = _Powers(_BASE), _Powers(pow(_BASE, -1, 2**64))


def span_keys(codes: Codes, starts: Ints, ends: Ints) -> Keys:
    """Return the key of each non-empty span of folded code points."""
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.multiply(codes, _rising.first(len(codes)), out=sums[1:])
    np.cumsum(sums, out=sums)
    keys: Keys = sums.take(ends) - sums.take(starts)
    keys *= _falling.first(len(codes)).take(starts)
    keys *= np.uint64(_BASE)  # spreads a lone character over the high bits
    keys &= np.uint64(2**64 - 2**HASH_SHIFT)
    kind = kinds(codes)
    low = np.maximum(kind.take(starts), kind.take(ends - 1)).astype(np.int64) << _LENGTH_BITS
    low |= np.minimum(ends - starts, LONGEST)
    keys |= low.view(np.uint64)
    return keys


def keys_of(words: Sequence[str]) -> Keys:
    """Return the key of each word, uncut.

    >>> keys = keys_of(["總統", "总统", "G20"])
    >>> bool(keys[0] == keys[1]), length_of(keys).tolist()
    (True, [2, 2, 3])
    """
    bounds = bounds_of([len(word) + 1 for word in words])
    return span_keys(to_codes(fold_all(words)), bounds[:-1], bounds[1:] - 1)


def as_words(keys: Keys) -> Keys:
    """Return the keys with the kind of a word, even where they stand for numbers or marks."""
    lacking = np.maximum(LETTER - kind_of(keys), 0)
    return keys + (lacking << _LENGTH_BITS).astype(np.uint64)


def kind_of(keys: Keys) -> Ints:
    kind: Ints = (keys.view(np.int64) >> _LENGTH_BITS) & (2**_KIND_BITS - 1)
    return kind


def length_of(keys: Keys) -> Ints:
    length: Ints = keys.view(np.int64) & LONGEST
    return length


def key_kind(key: int) -> int:
    return key >> _LENGTH_BITS & (1 << _KIND_BITS) - 1


def keys_in_bytes(tokens: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(tokens) // 8}Q", tokens)


def word_in(tokens: bytes, folded: str, key: int) -> str:
    """Return the text of a key's first token, or nothing, given a row's tokens and folded text.

    >>> word_in(keys_of(["白鹭", "大桥"]).tobytes(), "白鹭大桥", int(keys_of(["大桥"])[0]))
    '大桥'
    """
    if (place := tokens.find(key.to_bytes(8, "little"))) < 0:
        return ""
    start = sum(tokens[:place:8])  # the first byte of a key is its token's length
    return folded[start : start + (key & LONGEST)]
