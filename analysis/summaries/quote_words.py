"""The words of the passages that a summary may quote, at eight bytes for each word of each."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotvent.analysis.arrays import Floats, Ints, Keys, distinct, owners
from hotvent.analysis.text.bags import bags_of

_BLOCK = 2**11


class Block(NamedTuple):
    """Some quotes' distinct words, end to end. A block at a time keeps the working arrays small."""

    rows: slice
    owners: NDArray[np.uint16]
    """Each entry's quote, from the first of the block."""
    words: NDArray[np.int32]
    counts: NDArray[np.uint16]


class QuoteWords:
    """Which words each quote holds, as places in `keys`."""

    def __init__(self, tokens: Keys, bounds: Ints) -> None:
        self.blocks, own_keys = list[Block](), []
        for first in range(0, len(bounds) - 1, _BLOCK):
            edges = bounds[first : first + _BLOCK + 1]
            bags = bags_of(tokens[edges[0] : edges[-1]], edges - edges[0])
            rows, quote = slice(first, first + len(edges) - 1), owners(bags.bounds)
            words, counts = bags.words.astype(np.int32), bags.counts.astype(np.uint16)
            self.blocks.append(Block(rows, quote.astype(np.uint16), words, counts))
            own_keys.append(bags.keys)
        self.keys = own_keys[0]
        if len(own_keys) > 1:
            self.keys = distinct(np.concatenate(own_keys))
            for block, keys in zip(self.blocks, own_keys, strict=True):
                block.words[:] = self.keys.searchsorted(keys)[block.words]

    def frequencies(self) -> Floats:
        """Return how many quotes hold each word."""
        return self.sum_by_word(lambda _: None)

    def lengths(self) -> Floats:
        return self.sum_by_quote(lambda block: block.counts)

    def of_quote(self, quote: int) -> NDArray[np.int32]:
        block = self.blocks[quote // _BLOCK]
        return block.words.compress(block.owners == quote % _BLOCK)

    def sum_by_quote(self, values: Callable[[Block], NDArray[Any]]) -> Floats:
        sums = [np.bincount(b.owners, values(b), b.rows.stop - b.rows.start) for b in self.blocks]
        return np.concatenate(sums, dtype=np.float64)

    def sum_of(self, weights: Floats) -> Floats:
        """Return the sum of the weights of each quote's words."""
        return self.sum_by_quote(lambda block: weights.take(block.words))

    def sum_by_word(self, values: Callable[[Block], NDArray[Any] | None]) -> Floats:
        sums = np.zeros(len(self.keys))
        for block in self.blocks:
            sums += np.bincount(block.words, values(block), len(sums))
        return sums
