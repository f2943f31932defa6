"""A file's documents, segmented once for expansion and for aspects."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of, grouped, locate, owners
from hotvent.analysis.records import Document
from hotvent.analysis.terms.weighting import term_weight
from hotvent.analysis.text.bags import bags_of
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.lexicon import Lexicon, prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.topics.clustering import unit_rows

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
        keys, counts, weights, sizes = map(np.concatenate, zip(*parts, strict=True))
        self.keys, columns = grouped(keys)
        bounds, shape = bounds_of(sizes), (len(documents), len(self.keys))
        self.counts = csr_array((counts, columns, bounds), shape=shape)
        # A file of one event makes its names look common; jieba's IDF knows better.
        self.idf = np.sqrt(np.log1p(len(documents) / np.bincount(columns)) * prior_idf(self.keys))
        self.vectors = unit_rows(weights * self.idf[columns], columns, bounds, len(self.keys))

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


def _cells(
    documents: list[Document], tokenizer: Tokenizer, lexicon: Lexicon
) -> tuple[Keys, Ints, Floats, Ints]:
    tokens = tokenizer.tokenize([opening_of(document) for document in documents])
    bags = bags_of(tokens.keys, tokens.bounds)
    kept = ~lexicon.is_stop(bags.keys)[bags.words]
    keys, owner = bags.keys[bags.words[kept]], owners(bags.bounds)[kept]
    counts, firsts = bags.counts[kept], bags.firsts[kept]
    starts = tokens.bounds[owner]
    title_lengths = np.array([len(document.title) for document in documents])
    in_title = tokens.edges[starts + firsts] - tokens.edges[starts] < title_lengths[owner]
    weights = term_weight(counts, in_title, firsts, length_of(keys))
    return keys, counts.astype(np.int32), weights, np.bincount(owner, minlength=len(documents))
