"""Documents to their keywords."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from hotvent.analysis.arrays import bounds_of
from hotvent.analysis.keywords.candidates import candidates_of
from hotvent.analysis.keywords.paper import paper_keywords
from hotvent.analysis.keywords.scoring import best_candidates
from hotvent.analysis.keywords.words import Words, words_of
from hotvent.analysis.records import Document
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.config.settings import Settings
from hotvent.config.word_lists import stop_words, user_words

_SHORTLIST, _SPARE = 40, 4
"""The candidates read at least, and for each keyword wanted, since some repeat a better one."""


class Keyword(Struct, frozen=True, gc=False):
    """A word or phrase as its document writes it. Scores compare within one document."""

    term: str
    score: float


class KeywordExtractor:
    """Finds keywords. By default those of a document depend on that document alone."""

    def __init__(self, settings: Settings) -> None:
        self._tokenizer = Tokenizer(user_words(settings.text))
        self._lexicon = Lexicon(stop_words(settings.text))
        self._paper = settings.method == "paper"

    def extract(
        self, documents: Iterable[Document], top: int
    ) -> Iterator[tuple[Document, list[Keyword]]]:
        """Yield each document with up to `top` keywords, best first."""
        if top < 1:
            raise ValueError(f"top must be at least 1, got {top}")
        if self._paper:  # its IDF needs all the documents first
            corpus = list(documents)
            ranked = paper_keywords(corpus, self._tokenizer, self._lexicon)
            for document, scored in zip(corpus, ranked, strict=True):
                yield document, [Keyword(term, round(score, 6)) for term, score in scored[:top]]
            return
        for batch in batches(documents, lambda document: len(document.title) + len(document.text)):
            words = words_of(batch, self._tokenizer, self._lexicon)
            yield from zip(batch, _keywords(words, len(batch), top), strict=True)


class _Ranked(NamedTuple):
    start: int
    end: int
    uses: int
    score: float

    def repeats(self, better: "_Ranked") -> bool:
        """Whether it is a piece of a better keyword and never seen outside it, or a chance run
        that overlaps one."""
        if better.start <= self.start and self.end <= better.end:
            return self.uses <= better.uses
        return self.uses == 1 and self.start < better.end and better.start < self.end


def _keywords(words: Words, document_count: int, top: int) -> Iterator[list[Keyword]]:
    candidates = candidates_of(words)
    best, scores = best_candidates(words, candidates, max(_SHORTLIST, _SPARE * top))
    first, last = candidates.members[0, best], candidates.members[-1, best]
    columns = words.starts[first], words.ends[last], candidates.counts[best], scores.round(4)
    ranked = list(zip(*(column.tolist() for column in columns), strict=True))
    sizes = np.bincount(words.documents[first], minlength=document_count)
    for start, end in pairwise(bounds_of(sizes).tolist()):
        yield _without_repeats(words, map(_Ranked._make, ranked[start:end]), top)


def _without_repeats(words: Words, ranked: Iterable[_Ranked], top: int) -> list[Keyword]:
    kept: dict[str, _Ranked] = {}
    for candidate in ranked:
        singular = words.folded[candidate.start : candidate.end].removesuffix("s")
        if singular not in kept and not any(map(candidate.repeats, kept.values())):
            kept[singular] = candidate
            if len(kept) == top:
                break
    return [Keyword(words.written[start:end], score) for start, end, _, score in kept.values()]
