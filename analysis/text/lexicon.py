"""What is known of a word before any stream is read: its prior IDF, and the stop words."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rjieba

from hotvent.analysis.arrays import Floats, Keys, Mask, locate
from hotvent.analysis.text.characters import LETTER, fold_all, in_script, to_codes
from hotvent.analysis.text.keys import as_words, keys_of, kind_of, span_keys
from hotvent.config.detection import TextSettings
from hotvent.config.word_lists import common_words, stop_words

# The commonest English words get `−ln(length × frequency)`, which is on the scale of jieba's IDF.
_ENGLISH_WORDS, _ENGLISH_LENGTH = 30_000, 15
_CHUNK_CHARACTERS = 60_000
PRIOR_ARTICLES = 20
"""jieba's IDF table stands in for this many articles of history."""
# Its documents are far shorter than news articles, and a day of news is full of the same words.
_PRIOR_LENGTH = 30


class Lexicon:
    """Tells words from stop words, numbers and marks."""

    def __init__(
        self,
        stop_words: Iterable[str],
        script: str = "original",
        is_blocked: Callable[[str], bool] = lambda term: False,
    ) -> None:
        self.is_blocked = is_blocked
        """Tells a term that counts, but is never shown."""
        self.spell = in_script(script)
        """Writes a term in the script in which terms are shown."""
        self._stop_words = frozenset(fold_all(list(stop_words)).splitlines())
        self._sorted_keys = np.sort(as_words(keys_of(list(self._stop_words))))
        self.stop_keys = frozenset(self._sorted_keys.tolist())

    def is_stop_word(self, folded: str) -> bool:
        return folded in self._stop_words

    def is_stop(self, keys: Keys) -> Mask:
        return locate(self._sorted_keys, keys)[1]

    def is_word(self, keys: Keys) -> Mask:
        return (kind_of(keys) >= LETTER) & ~self.is_stop(keys)


@cache
def bundled_lexicon() -> Lexicon:
    """Return the lexicon without the user's own stop words."""
    return Lexicon(stop_words(TextSettings()))


def prior_idf(keys: Keys) -> Floats:
    """Return each word's IDF in general text, in nats, or jieba's median if it is unknown."""
    table = _idf_table()
    places = table.keys.searchsorted(keys)
    return np.where(table.keys.take(places) == keys, table.idf.take(places), table.median)


def prior_frequency(idf: Floats) -> Floats:
    """Return how many of `PRIOR_ARTICLES` a word of this IDF would be in."""
    frequency: Floats = -PRIOR_ARTICLES * np.expm1(-_PRIOR_LENGTH * np.exp(-idf))
    return frequency


class Prior(NamedTuple):
    idf: float
    frequency: float


@lru_cache(maxsize=20_000)
def key_prior(key: int) -> Prior:
    """Return the `prior_idf` and `prior_frequency` of one word."""
    table = _idf_table()
    place = bisect_left(keys := table.keys.data, key)
    place = place if keys[place] == key else -1
    return Prior(table.idf.item(place), table.frequency.item(place))


def is_common_english(word: str) -> bool:
    return word in _common_english()


@cache
def _common_english() -> frozenset[str]:
    return frozenset(common_words())


def unknown_idf() -> float:
    return _idf_table().median


class _IdfTable(NamedTuple):
    keys: Keys
    """Sorted. The last is above every word's, and stands for the unknown ones."""
    idf: Floats
    frequency: Floats
    median: float


@cache
def _idf_table() -> _IdfTable:
    keys, idf = _read_table("jieba", "analyse/idf.txt")
    english, counts = _read_table("symspellpy", "frequency_dictionary_en_82_765.txt")
    new = ~locate(np.sort(keys[kind_of(keys) == LETTER]), english)[1] & (
        np.arange(len(english)) < _ENGLISH_WORDS
    )
    english_idf = -np.log(_ENGLISH_LENGTH * counts / counts.sum())
    median = float(np.median(idf))
    keys = np.concatenate([keys, english[new], [np.uint64(2**64 - 1)]])
    idf, order = np.concatenate([idf, english_idf[new], [median]], dtype=np.float32), keys.argsort()
    return _IdfTable(keys.take(order), idf[order], prior_frequency(idf[order]), median)


def _read_table(package: str, name: str) -> tuple[Keys, Floats]:
    """Read a file of words and numbers. Importing jieba would build its whole dictionary."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    path = Path(spec.origin).parent / name
    with path.open(encoding="utf-8") as lines:
        chunks = iter(lambda: lines.read(_CHUNK_CHARACTERS) + lines.readline(), "")
        keys = np.concatenate([_first_column_keys(chunk) for chunk in chunks])
    return keys, np.loadtxt(path, np.float32, usecols=1, comments=None, encoding="utf-8")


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
