"""A file's documents, segmented once for expansion and for aspects."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of, distinct, locate, owners
from hotvent.analysis.records import Document
from hotvent.analysis.terms.weighting import term_weight
from hotvent.analysis.text.bags import bags_of
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.lexicon import Lexicon, prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.topics.vectors import unit_rows

_READ_CHARACTERS = 1500
"""An article has said what it is about by then."""


class Corpus:
    """Documents by words: `counts`, and unit `vectors` of term weight × IDF."""

    def __init__(
        self, documents: Sequence[Document], tokenizer: Tokenizer, lexicon: Lexicon
    ) -> None:
        self.documents, self._tokenizer, self._lexicon = documents, tokenizer, lexicon
        parts = [
            _cells(batch, tokenizer, lexicon)
            for batch in batches(documents, lambda document: len(opening_of(document)))
        ]
        # Batch by batch: over a whole file, the working arrays would be most of the memory.
        self.keys = distinct(np.concatenate([part.keys for part in parts]))
        for part in parts:
            part.columns[:] = self.keys.searchsorted(part.keys)[part.columns]
        self.counts = vstack([part.counted(len(self.keys)) for part in parts], "csr")
        holders = np.bincount(self.counts.indices)
        # A file of one event makes its names look common; jieba's IDF knows better.
        self.idf = np.sqrt(np.log1p(len(documents) / holders) * prior_idf(self.keys))
        self.vectors = vstack([part.weighed(self.idf) for part in parts], "csr")

    def share_held(self, phrase: str) -> Floats:
        """Return how much of a phrase's words each document holds, by their IDF."""
        tokens = self._tokenizer.tokenize([phrase]).keys
        keys = np.unique(tokens[self._lexicon.is_word(tokens)])
        columns, known = locate(self.keys, keys)
        weights = np.zeros(len(self.keys))
        weights[columns[known]] = self.idf[columns[known]]
        total = weights.sum() + np.sum(~known) * self.idf.max(initial=1)
        shares: Floats = self.counts.sign() @ weights / (total or 1)
        return shares

    def spelling(self, column: int, among: Mask) -> str:
        """Return a word as the first of some documents to hold it writes it."""
        cells = np.flatnonzero(self.counts.indices == column)
        holders = self.counts.indptr.searchsorted(cells, "right") - 1
        text = opening_of(self.documents[holders[among[holders].argmax()]])
        tokens = self._tokenizer.tokenize([text])
        place = int(np.argmax(tokens.keys == self.keys[column]))
        return text[tokens.edges[place] : tokens.edges[place + 1]]


def opening_of(document: Document) -> str:
    return f"{document.title}\n{document.text[:_READ_CHARACTERS]}"[:_READ_CHARACTERS]


class _Cells(NamedTuple):
    """A batch's documents by its words. At first its `columns` are places in its own `keys`."""

    keys: Keys
    bounds: Ints
    columns: Ints
    counts: Ints
    weights: Floats

    def counted(self, width: int) -> csr_array:
        shape = len(self.bounds) - 1, width
        return csr_array((self.counts, self.columns, self.bounds), shape=shape)

    def weighed(self, idf: Floats) -> csr_array:
        return unit_rows(self.weights * idf[self.columns], self.columns, self.bounds, len(idf))


def _cells(documents: list[Document], tokenizer: Tokenizer, lexicon: Lexicon) -> _Cells:
    tokens = tokenizer.tokenize([opening_of(document) for document in documents])
    bags = bags_of(tokens.keys, tokens.bounds)
    is_word = ~lexicon.is_stop(bags.keys)
    kept = is_word[bags.words]
    words, owner = bags.words[kept], owners(bags.bounds)[kept]
    counts, firsts = bags.counts[kept], bags.firsts[kept]
    starts = tokens.bounds[owner]
    title_lengths = np.array([len(document.title) for document in documents])
    in_title = tokens.edges[starts + firsts] - tokens.edges[starts] < title_lengths[owner]
    return _Cells(
        keys=bags.keys[is_word],
        bounds=bounds_of(np.bincount(owner, minlength=len(documents))).astype(np.int32),
        columns=(is_word.cumsum(dtype=np.int32) - 1)[words],
        counts=counts.astype(np.int32),
        weights=term_weight(counts, in_title, firsts, length_of(bags.keys)[words]),
    )
