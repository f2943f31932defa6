"""Keywords by the formulas of "Research on News Keyword Extraction Based on TF-IDF and Chinese
Features", whose equation numbers these are."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from hotvent.analysis.keywords.words import NAME, NOUN, VERB, Words, word_class, words_of
from hotvent.analysis.records import Document
from hotvent.analysis.text.keys import keys_of
from hotvent.analysis.text.lexicon import Lexicon, prior_idf
from hotvent.analysis.text.sentences import sentences
from hotvent.analysis.text.tokenizer import Tokenizer

CANDIDATES = 10
_IN_TITLE, _AT_END = 3, 2
_PART_OF_SPEECH = {NAME: 3, NOUN: 2, VERB: 1.5}


class _Text(NamedTuple):
    counts: Counter[str]
    pairs: Counter[tuple[str, str]]
    """How often two words stand side by side."""
    locations: dict[str, int]
    written: dict[tuple[str, ...], str]
    """The first spelling of each word and pair."""


def paper_keywords(
    corpus: Sequence[Document], tokenizer: Tokenizer, lexicon: Lexicon
) -> Iterator[list[tuple[str, float]]]:
    """Yield each document's candidate words and their pairs, with their scores, best first."""
    frequencies = Counter[str]()
    for document in corpus:
        words = words_of([document], tokenizer, lexicon)
        frequencies.update(set(words.spellings(np.arange(len(words.keys)))))
    if len(corpus) > 1:
        idf = {word: math.log10(len(corpus) / count) for word, count in frequencies.items()}  # (3)
    else:  # eq. 3 would be zero throughout, so jieba's corpus stands in
        priors = prior_idf(keys_of(list(frequencies))) / math.log(10)
        idf = dict(zip(frequencies, priors.tolist(), strict=True))
    for document in corpus:
        text = _read(document, words_of([document], tokenizer, lexicon))
        candidates = _candidates(text, idf)
        scores = {(word,): score for word, score in candidates.items()} | _pairs(text, candidates)
        ranked = sorted(scores.items(), key=lambda item: -item[1])
        yield [(text.written[key], score) for key, score in ranked]


def _candidates(text: _Text, idf: dict[str, float]) -> dict[str, float]:
    total, longest = text.counts.total(), max(map(len, text.counts), default=1)
    scores = {
        word: (count / total * idf[word])  # (1), (2)
        * (1 + text.locations[word])  # (4)
        * _PART_OF_SPEECH.get(word_class(word), 0)  # (5)
        * (len(word) / longest)  # (6)
        for word, count in text.counts.items()
    }
    best = sorted(scores, key=lambda word: -scores[word])[:CANDIDATES]
    return {word: scores[word] for word in best if scores[word] > 0}


def _pairs(text: _Text, candidates: dict[str, float]) -> dict[tuple[str, ...], float]:
    k = 5 * sum(text.counts[word] for word in candidates) / max(text.counts.total(), 1)  # (8)
    scores: dict[tuple[str, ...], float] = {}
    for one, other in combinations(candidates, 2):
        pair = max((one, other), (other, one), key=lambda pair: text.pairs[pair])
        if together := text.pairs[pair]:
            counts = text.counts[one], text.counts[other]
            rely = together / max(*counts, sum(counts) - (k + 1) * together)  # (7)
            scores[pair] = (rely + 1) * (candidates[one] + candidates[other]) / 2  # (9)
    return scores


def _read(document: Document, words: Words) -> _Text:
    spellings = words.spellings(np.arange(len(words.keys)))
    starts, ends = words.starts.tolist(), words.ends.tolist()
    # The paper does not say where "the end of the article" begins: here, at its last sentence.
    ending = len(words.written.rstrip()) - len(["", *sentences(document.text)][-1])
    places = np.where(words.in_title, _IN_TITLE, np.where(words.starts >= ending, _AT_END, 0))
    text = _Text(Counter(spellings), Counter(), {}, {})
    for word, place, start, end in zip(spellings, places.tolist(), starts, ends, strict=True):
        text.locations[word] = max(place, text.locations.get(word, 0))
        text.written.setdefault((word,), words.written[start:end])
    for index, pair in enumerate(pairwise(spellings)):
        if words.joins_next[index]:
            text.pairs[pair] += 1
            text.written.setdefault(pair, words.written[starts[index] : ends[index + 1]])
    return text
