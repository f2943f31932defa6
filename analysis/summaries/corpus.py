"""A file's documents, segmented once for expansion and for aspects."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of, distinct, locate, owners
from hotvent.analysis.records import Document
from hotvent.analysis.text.bags import bags_of
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.lexicon import Lexicon, prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.vectors.sparse import unit_rows
from hotvent.analysis.vectors.weighting import term_weight

_READ_CHARACTERS = 1500
"""Only the start of an article is read, since its subject is there."""


class Corpus:
    """Documents by words: `counts`, and unit `vectors` of term weight × IDF."""

    def __init__(
        self, documents: Sequence[Document], tokenizer: Tokenizer, lexicon: Lexicon
    ) -> None:
        self.documents, self._tokenizer, self._lexicon = documents, tokenizer, lexicon
        # Batch by batch, into buffers that grow in place: joining arrays would hold them twice.
        all_columns, all_counts, all_weights = bytearray(), bytearray(), bytearray()
        sizes, own_keys = [], []
        for batch in batches(documents, lambda document: len(opening_of(document))):
            cells = _cells(batch, tokenizer, lexicon)
            all_columns += cells.columns.tobytes()
            all_counts += cells.counts.tobytes()
            all_weights += cells.weights.tobytes()
            sizes.append(cells.sizes)
            own_keys.append(cells.keys)
        columns, counts = np.frombuffer(all_columns, np.int32), np.frombuffer(all_counts, np.int16)
        weights = np.frombuffer(all_weights, np.float32)
        bounds = bounds_of(np.concatenate(sizes)).astype(np.int32)
        firsts = bounds_of([len(each) for each in sizes])
        batch_bounds = [bounds[first : end + 1] for first, end in pairwise(firsts)]

        self.keys = distinct(np.concatenate(own_keys))
        frequencies = np.zeros(len(self.keys), np.int64)
        for edges, keys in zip(batch_bounds, own_keys, strict=True):
            places, own = self.keys.searchsorted(keys), columns[edges[0] : edges[-1]]
            frequencies[places] += np.bincount(own)
            own[:] = places[own]
        # A file of one story makes its names look common; jieba's IDF corrects that.
        self.idf = np.sqrt(np.log1p(len(documents) / frequencies) * prior_idf(self.keys))
        for edges in batch_bounds:
            span = slice(edges[0], edges[-1])
            weighed = weights[span] * self.idf[columns[span]]
            weights[span] = unit_rows(
                weighed, columns[span], edges - edges[0], len(frequencies)
            ).data
        shape = len(documents), len(self.keys)
        self.counts: Any = csr_array((counts, columns, bounds), shape=shape)
        self.vectors: Any = csr_array((weights, columns, bounds), shape=shape)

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
        rows = self.counts.indptr.searchsorted(cells, "right") - 1
        text = opening_of(self.documents[rows[among[rows].argmax()]])
        tokens = self._tokenizer.tokenize([text])
        place = int(np.argmax(tokens.keys == self.keys[column]))
        return text[tokens.edges[place] : tokens.edges[place + 1]]


def opening_of(document: Document) -> str:
    return f"{document.title}\n{document.text[:_READ_CHARACTERS]}"[:_READ_CHARACTERS]


class _Cells(NamedTuple):
    """A batch's documents by its words. Its `columns` are places in its own `keys`."""

    keys: Keys
    sizes: Ints
    columns: NDArray[np.int32]
    counts: NDArray[np.int16]
    weights: NDArray[np.float32]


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
        sizes=np.bincount(owner, minlength=len(documents)),
        columns=(is_word.cumsum(dtype=np.int32) - 1)[words],
        counts=counts.astype(np.int16),
        weights=term_weight(counts, in_title, firsts, length_of(bags.keys)[words]),
    )
