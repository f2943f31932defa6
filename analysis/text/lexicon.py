"""What is known of a word before any stream is read: jieba's IDF, and the stop words."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import rjieba

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of, locate
from hotvent.analysis.text.characters import LETTER, fold_all, to_codes
from hotvent.analysis.text.keys import as_words, keys_of, kind_of, span_keys
from hotvent.config.detection import TextSettings
from hotvent.config.word_lists import common_words, stop_words

# What jieba gives an everyday Chinese word.
COMMON_IDF = 5
_CHUNK_CHARACTERS, _BUCKET_BITS = 60_000, 19


class Lexicon:
    """Tells words from stop words, numbers and marks."""

    def __init__(self, stop_words: Iterable[str]) -> None:
        self._stop_words = frozenset(fold_all(list(stop_words)).splitlines())
        self._stop_keys = np.sort(as_words(keys_of(list(self._stop_words))))

    def is_stop_word(self, folded: str) -> bool:
        return folded in self._stop_words

    def is_stop(self, keys: Keys) -> Mask:
        return locate(self._stop_keys, keys)[1]

    def is_word(self, keys: Keys) -> Mask:
        return (kind_of(keys) >= LETTER) & ~self.is_stop(keys)


@cache
def bundled_lexicon() -> Lexicon:
    """Return the lexicon without the user's own stop words."""
    return Lexicon(stop_words(TextSettings()))


def prior_idf(keys: Keys) -> Floats:
    """Return each word's IDF in jieba's table, in nats, or the table's median if it has none."""
    return _idf_table().of(keys)


def is_common_english(word: str) -> bool:
    return word in _common_english()


@cache
def _common_english() -> frozenset[str]:
    return frozenset(common_words())


def unknown_idf() -> float:
    return _idf_table().median


class _IdfTable:
    """Keys are spread evenly, so their first bits lead close to them, with no search."""

    def __init__(self, keys: Keys, idf: Floats, median: float) -> None:
        order = keys.argsort()
        self._keys, self._idf, self.median = keys[order], idf[order], median
        sizes = np.bincount(_bucket(keys), minlength=2**_BUCKET_BITS)
        self._starts, self._steps = bounds_of(sizes).astype(np.int32), np.arange(sizes.max())

    def of(self, keys: Keys) -> Floats:
        starts = self._starts.take(_bucket(keys))
        smaller = self._keys.take(starts + self._steps[:, None], mode="clip") < keys
        places = starts + smaller.sum(axis=0)
        found = self._keys.take(places, mode="clip") == keys
        return np.where(found, self._idf.take(places, mode="clip"), self.median)


def _bucket(keys: Keys) -> Ints:
    return (keys >> 64 - _BUCKET_BITS).view(np.int64)


@cache
def _idf_table() -> _IdfTable:
    # Importing jieba itself would build its whole dictionary.
    jieba = find_spec("jieba")
    assert jieba is not None and jieba.origin is not None
    path = Path(jieba.origin).parent / "analyse" / "idf.txt"
    with path.open(encoding="utf-8") as lines:
        chunks = iter(lambda: lines.read(_CHUNK_CHARACTERS) + lines.readline(), "")
        keys = np.concatenate([_first_column_keys(chunk) for chunk in chunks])
    idf = np.loadtxt(path, np.float32, usecols=1, comments=None, encoding="utf-8")
    median, common = float(np.median(idf)), keys_of(common_words())
    idf = np.append(idf, np.full(len(common), COMMON_IDF, np.float32))
    return _IdfTable(np.append(keys, common), idf, median)


def _first_column_keys(lines: str) -> Keys:
    codes = to_codes("\n" + lines.rstrip())
    return span_keys(
        codes, np.flatnonzero(codes == ord("\n")) + 1, np.flatnonzero(codes == ord(" "))
    )


@lru_cache(maxsize=20_000)
def part_of_speech(word: str) -> str:
    """Return jieba's tag for a folded word; for one that it would cut, the last piece's tag."""
    tag: str = rjieba.tag(word)[-1][1]
    return tag
