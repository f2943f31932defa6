"""The default score of a keyword: term weight² × IDF × part of speech × phrase × wholeness."""

from itertools import pairwise

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask, bounds_of
from hotvent.analysis.keywords.candidates import Candidates
from hotvent.analysis.keywords.words import NOUN, Words, classes_of
from hotvent.analysis.text.characters import HAN
from hotvent.analysis.text.keys import kind_of
from hotvent.analysis.vectors.weighting import term_weight

# By part of speech (name, noun, verb, modifier, other), for a candidate's last and first word.
_AS_LAST = np.array([1, 1, 0.8, 0.4, 0.25])
_AS_FIRST = np.array([1, 1, 0.8, 1, 0.4])
_ARTICLE_TOKENS = 600
"""Positions in a longer text are scaled to this, or its later chapters would count for nothing."""
_ABSTRACT_WORDS = 100
"""In a text of this many words the `brevity` of a phrase is 1."""
_POST_WORDS = 30
"""In so short a text nothing need recur: two Chinese nouns side by side are taken for a name."""
_DOUBT = 0.4
"""The factor for a phrase that occurs only once, and for each of its words beyond two."""
_ALONE_IN_CHINESE, _ALONE_WITH_SPACES = 1.25, 3
"""The gain of a phrase that is bounded by marks or stop words. English sets its noun phrases
apart with function words; Chinese seldom does."""
_WORD_WITH_SPACES = 0.6
"""jieba's IDF takes all but the commonest English words for rare ones."""
_INSIDE = 0.8
"""The loss of a run that always stands inside a longer one."""


def best_candidates(words: Words, candidates: Candidates, count: int) -> tuple[Ints, Floats]:
    """Return the places and scores of `count` candidates a document: in its order, best first."""
    scores, documents = _statistics(words, candidates), words.documents[candidates.members[0]]
    # Tagging is the slowest step, so only a shortlist is tagged.
    spans = pairwise(bounds_of(np.bincount(documents, minlength=1)).tolist())
    best = np.concatenate([a + np.argsort(-scores[a:b], kind="stable")[:count] for a, b in spans])
    first, last = candidates.members[0, best], candidates.members[-1, best]
    as_first, as_last = np.split(classes_of(words, np.concatenate([first, last])), 2)
    scores = scores[best] * _AS_LAST[as_last] * np.where(first < last, _AS_FIRST[as_first], 1)
    compound = (candidates.sizes[best] == 2) & (candidates.counts[best] == 1)
    compound &= (np.maximum(as_first, as_last) <= NOUN) & (kind_of(words.keys[first]) == HAN)
    compound &= np.bincount(words.documents)[documents[best]] <= _POST_WORDS
    scores[compound] /= _DOUBT
    order = np.lexsort((-scores, documents[best]))
    return best[order], scores[order]


def _statistics(words: Words, candidates: Candidates) -> Floats:
    """Return all of the score but the part of speech."""
    chinese = kind_of(words.keys[candidates.members[0]]) == HAN
    as_word = np.where(chinese, 1, _WORD_WITH_SPACES)
    form = np.where(candidates.sizes > 1, _phrase_factor(words, candidates, chinese), as_word)
    # One use inside a longer run says nothing: every word has neighbours.
    wholeness = 1 - _INSIDE * np.maximum(candidates.nested - 1, 0) / candidates.counts
    idf = words.idf.take(candidates.members).mean(axis=0)
    scores: Floats = _weights(words, candidates) ** 2 * idf * form * wholeness
    return scores


def _weights(words: Words, candidates: Candidates) -> Floats:
    first, last = candidates.members[0], candidates.members[-1]
    token_counts = words.positions[np.bincount(words.documents).cumsum() - 1] + 1
    scale = np.minimum(1, _ARTICLE_TOKENS / token_counts)[words.documents[first]]
    positions = (words.positions[first] * scale).astype(np.int64)
    lengths = words.ends[last] - words.starts[first]
    return term_weight(candidates.counts, words.in_title[first], positions, lengths)


def _phrase_factor(words: Words, candidates: Candidates, chinese: Mask) -> Floats:
    """Return `max(brevity, together) × _DOUBT^doubts`, and more for a phrase that stands alone.

    `brevity` is high in a short text, and `together` if the phrase's words are seldom apart.
    """
    text_words = np.bincount(words.documents)[words.documents[candidates.members[0]]]
    brevity = np.minimum(_ABSTRACT_WORDS / text_words, 1.5)
    together = (candidates.counts - 1) / np.maximum(candidates.commonest_word, candidates.counts)
    doubts = (candidates.counts == 1) + candidates.sizes - 2
    alone = np.where(chinese, _ALONE_IN_CHINESE, _ALONE_WITH_SPACES)
    factor: Floats = np.maximum(brevity, together) * _DOUBT**doubts
    return factor * np.where(candidates.stands_alone, alone, 1)
