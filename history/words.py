"""How a search compares texts: by whole words, or by substring where a script has no spaces.

Case, width, Chinese script, accents and punctuation make no difference.
"""

import re
import unicodedata
from collections.abc import Iterable
from operator import add

from hotvent.analysis.text.characters import fold

# Thai, kana, Chinese characters and Hangul.
_UNSPACED = "\u0e01-\u0e7f\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+|\d+|\+\+")
_INNER_MARKS = re.compile(f"(?<=[{_UNSPACED}])[#\"'‘’“”「」『』《》]+(?=[{_UNSPACED}])")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_SPECIAL_LETTER = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")
_PHRASE = re.compile(r'["“]([^"“”]+)["”]|(\S+)')


def words_of(text: str) -> list[str]:
    """Return the words, numbers and unspaced runs of a text.

    >>> words_of("#颱風#“山竹”逼近，Côte d’Ivoire iPhone12")
    ['台风山竹逼近', 'cote', 'd', 'ivoire', 'iphone', '12']
    """
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text).casefold()))
    plain = _SPECIAL_LETTER.sub(lambda letter: _PLAIN_LETTERS[letter[0]], plain)
    return _WORD.findall(_INNER_MARKS.sub("", unicodedata.normalize("NFC", plain)))


def phrases_of(query: str) -> list[str]:
    """Split a query at its spaces, except within quotation marks.

    >>> phrases_of('crash “Rainbow Bridge” --')
    ['crash', 'Rainbow Bridge']
    """
    return [phrase for pair in _PHRASE.findall(query) if words_of(phrase := "".join(pair))]


def normalized(text: str) -> str:
    """Return the form of a text in which `substring_for` a phrase is found."""
    return f" {' '.join(words_of(text))} "


def substring_for(phrase: str) -> str:
    """Return what a `normalized` text holds if it has a phrase.

    >>> [substring_for(phrase) in normalized("US Army 封桥") for phrase in ("ARM", "army", "桥")]
    [False, True, True]
    """
    words = words_of(phrase)
    before, after = ("" if _IS_UNSPACED(word) else " " for word in (words[0], words[-1]))
    return before + " ".join(words) + after


def tokens_of(text: str) -> str:
    """Return what the index holds of a text: an unspaced run is its bigrams and last character.

    >>> tokens_of("5G基站建设")
    '5 g 基站 站建 建设 设'
    """
    return " ".join([_bigrams(word) if _IS_UNSPACED(word) else word for word in words_of(text)])


def all_of(phrases: Iterable[str]) -> str:
    """Return the FTS5 query for the articles that have every phrase.

    >>> print(all_of(["5G基站", "桥"]))
    "5 g 基站" AND "桥" *
    """
    return " AND ".join(map(_fts_phrase, phrases)) or '""'


def any_of(phrases: Iterable[str]) -> str:
    return " OR ".join(map(_fts_phrase, phrases)) or '""'


def _bigrams(run: str) -> str:
    return " ".join([*map(add, run, run[1:]), run[-1]])


def _fts_phrase(phrase: str) -> str:
    words, tokens = words_of(phrase), tokens_of(phrase)
    if not (words and _IS_UNSPACED(words[-1])):
        return f'"{tokens}"'
    # In an article the last run may go on, so its last character may begin a bigram.
    return f'"{tokens[:-2]}"' if len(words[-1]) > 1 else f'"{tokens}" *'
