"""The words of a batch of documents, and what is known of each."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, grouped
from hotvent.analysis.records import Document
from hotvent.analysis.text.characters import HAN, LETTER, NUMBER, Codes, kinds, to_codes
from hotvent.analysis.text.keys import kind_of, span_keys
from hotvent.analysis.text.lexicon import Lexicon, part_of_speech, prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer

NAME, NOUN, VERB, MODIFIER, OTHER = range(5)
# By the first letter of jieba's tag. Abbreviations, set phrases and unknown words count as nouns.
_CLASSES = dict.fromkeys("njlix", NOUN) | {"v": VERB, "a": MODIFIER, "b": MODIFIER}


class Words(NamedTuple):
    """The tokens that are not marks, numbers or stop words, in order."""

    written: str
    """Each document's title and text, on lines of their own."""
    folded: str
    codes: Codes
    keys: Keys
    idf: Floats
    starts: Ints
    ends: Ints
    documents: Ints
    in_title: Mask
    positions: Ints
    """The number of tokens of any kind before each in its document."""
    joins_next: Mask
    """Whether the next word follows at once, or after the one space or dot inside a name."""

    def spellings(self, places: Ints) -> list[str]:
        spans = zip(self.starts[places].tolist(), self.ends[places].tolist(), strict=True)
        return [self.folded[start:end] for start, end in spans]


def words_of(documents: Sequence[Document], tokenizer: Tokenizer, lexicon: Lexicon) -> Words:
    texts = [text for document in documents for text in (document.title, document.text)]
    tokens = tokenizer.tokenize(texts)
    codes = to_codes(tokens.folded)
    edges = _join_hyphenated(codes, tokens.edges)
    keys = span_keys(codes, edges[:-1], edges[1:])
    distinct, inverse = grouped(keys)  # few and in order, they are looked up sooner
    kept = np.flatnonzero(lexicon.is_word(distinct)[inverse])
    keys, starts, ends = keys[kept], edges[kept], edges[kept + 1]
    bounds = edges.searchsorted(tokens.edges[tokens.bounds])
    owner, in_text = np.divmod(bounds.searchsorted(kept, "right") - 1, 2)
    return Words(
        written="\n".join(texts),
        folded=tokens.folded,
        codes=codes,
        keys=keys,
        idf=prior_idf(distinct)[inverse[kept]],
        starts=starts,
        ends=ends,
        documents=owner,
        in_title=in_text == 0,
        positions=kept - bounds[2 * owner],
        joins_next=_joins_next(codes, keys, starts, ends),
    )


def classes_of(words: Words, places: Ints) -> Ints:
    """Return the part of speech of some of the words."""
    keys, inverse = grouped(words.keys[places])
    examples = np.zeros(len(keys), np.int64)
    examples[inverse] = places
    return np.fromiter(map(word_class, words.spellings(examples)), np.int64, len(keys))[inverse]


@lru_cache(maxsize=200_000)
def word_class(word: str) -> int:
    """Return a folded word's part of speech. English has only its endings to go by.

    >>> [word_class(word) for word in ("北京", "经济", "quickly")] == [NAME, NOUN, OTHER]
    True
    """
    if word.isascii():
        if len(word) > 5 and word.endswith(("ly", "ed")):
            return OTHER if word.endswith("ly") else MODIFIER
        return NOUN
    tag = part_of_speech(word)
    if tag.startswith(("nr", "ns", "nt", "nz")):
        return NAME
    return NOUN if tag in ("vn", "an", "eng") else _CLASSES.get(tag[0], OTHER)


def _join_hyphenated(codes: Codes, edges: Ints) -> Ints:
    """Make one token of COVID-19."""
    kind = kinds(codes)
    alphanumeric = (kind == LETTER) | (kind == NUMBER)
    hyphens = np.flatnonzero((codes[1:-1] == ord("-")) & alphanumeric[:-2] & alphanumeric[2:]) + 1
    cuts = np.zeros(len(codes) + 1, np.bool_)
    cuts[edges] = True
    cuts[hyphens] = cuts[hyphens + 1] = False
    return np.flatnonzero(cuts)


def _joins_next(codes: Codes, keys: Keys, starts: Ints, ends: Ints) -> Mask:
    spaced = kind_of(keys) != HAN
    gaps, between = starts[1:] - ends[:-1], codes[ends[:-1]]
    glued = (between == ord("·")) | ((between == ord(" ")) & spaced[:-1] & spaced[1:])
    joins = np.zeros(len(keys), np.bool_)
    joins[:-1] = (gaps == 0) | ((gaps == 1) & glued)
    return joins
