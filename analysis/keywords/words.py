"""The words of a batch of documents, and what is known of each."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, grouped
from hotvent.analysis.records import Document
from hotvent.analysis.text.characters import HAN, Codes, to_codes
from hotvent.analysis.text.hashtags import hashtag_spans
from hotvent.analysis.text.keys import kind_of, span_keys
from hotvent.analysis.text.lexicon import Lexicon, bundled_lexicon, part_of_speech, prior_idf
from hotvent.analysis.text.markup import BLANK
from hotvent.analysis.text.names import name_spans
from hotvent.analysis.text.tokenizer import Tokenizer, Tokens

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
    """Whether it is in the title, or in a hashtag, which is a post's title."""
    positions: Ints
    """The number of tokens of any kind before each in its document."""
    joins_next: Mask
    """Whether the next word follows at once, or after the one space or dot inside a name."""

    def spellings(self, places: Ints) -> list[str]:
        spans = zip(self.starts[places].tolist(), self.ends[places].tolist(), strict=True)
        return [self.folded[start:end] for start, end in spans]


def words_of(documents: Sequence[Document], tokenizer: Tokenizer, lexicon: Lexicon) -> Words:
    texts = [text for d in documents for text in (d.title, "" if d.text == d.title else d.text)]
    tokens = tokenizer.tokenize(texts)
    codes = to_codes(tokens.folded)
    edges, is_name = _with_whole_names(texts, tokens)
    keys = span_keys(codes, edges[:-1], edges[1:])
    distinct, inverse = grouped(keys)  # few and in order, they are looked up sooner
    # "US" spells a bundled stop word; the user's own stop words hold even for names.
    is_word = lexicon.is_word(distinct)[inverse]
    is_word[is_name] |= bundled_lexicon().is_stop(keys[is_name])
    kept = np.flatnonzero(is_word)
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
        in_title=(in_text == 0) | _in_hashtag(tokens.folded)[starts],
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
    if not word.isalpha():  # 歼-20
        return NAME
    tag = part_of_speech(word)
    if tag.startswith(("nr", "ns", "nt", "nz")):
        return NAME
    return NOUN if tag in ("vn", "an", "eng") else _CLASSES.get(tag[0], OTHER)


def _with_whole_names(texts: list[str], tokens: Tokens) -> tuple[Ints, Mask]:
    """Return the edges of the tokens once each name is one, and which of them are names."""
    cuts, named = np.zeros((2, len(tokens.folded) + 1), np.bool_)
    cuts[tokens.edges] = True
    offsets = tokens.edges[tokens.bounds].tolist()
    for title, text, offset in zip(texts[::2], texts[1::2], offsets[:-1:2], strict=True):
        for start, end in name_spans(f"{title}\n{text}"):
            if BLANK not in tokens.folded[offset + start : offset + end]:
                cuts[offset + start + 1 : offset + end] = False
                named[offset + start] = True
    edges = np.flatnonzero(cuts)
    return edges, np.logical_or.reduceat(named, edges[:-1])


def _in_hashtag(folded: str) -> Mask:
    inside = np.zeros(len(folded), np.bool_)
    for start, end in hashtag_spans(folded):
        inside[start:end] = True
    return inside


def _joins_next(codes: Codes, keys: Keys, starts: Ints, ends: Ints) -> Mask:
    spaced = kind_of(keys) != HAN
    gaps, between = starts[1:] - ends[:-1], codes[ends[:-1]]
    glued = (between == ord("·")) | ((between == ord(" ")) & spaced[:-1] & spaced[1:])
    joins = np.zeros(len(keys), np.bool_)
    joins[:-1] = (gaps == 0) | ((gaps == 1) & glued)
    return joins
