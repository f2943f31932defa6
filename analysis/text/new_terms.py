"""Zhu's Algorithm 1, as `method=paper` uses it. The default's repair is in `terms.phrases`."""

import numpy as np

from hotvent.analysis.arrays import Keys, owners
from hotvent.analysis.text.characters import to_codes
from hotvent.analysis.text.keys import LONGEST, span_keys
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.text.tokenizer import Tokens


def merge_new_terms(tokens: Tokens, lexicon: Lexicon, texts_per_article: int = 1) -> Tokens:
    """Join words that occur equally often in an article, at least twice, and always side by side.

    >>> from hotvent.analysis.text.tokenizer import Tokenizer
    >>> tokens = Tokenizer().tokenize(["纳瓦尔尼昏迷，纳瓦尔尼转院"])
    >>> merge_new_terms(tokens, Lexicon([])).words()
    ['纳瓦尔尼', '昏迷', ',', '纳瓦尔尼', '转院', '\\n']
    """
    article = (owners(tokens.bounds) // texts_per_article).astype(np.uint64)
    words = tokens.keys + article  # the same word in another article is another word here
    frequency = _frequencies(words)
    together = _frequencies(words[:-1] * np.uint64(0x100000001B3) + words[1:])
    is_word = lexicon.is_word(tokens.keys)
    joined = (together >= 2) & (together == frequency[:-1]) & (together == frequency[1:])
    joined &= is_word[:-1] & is_word[1:]
    edges = np.delete(tokens.edges, np.flatnonzero(joined) + 1)
    # A run too long for a key is a repeated passage, not a term.
    too_long = (np.diff(edges) > LONGEST)[edges.searchsorted(tokens.edges[:-1], "right") - 1]
    edges = np.union1d(edges, tokens.edges[:-1][too_long])
    keys = span_keys(to_codes(tokens.folded), edges[:-1], edges[1:])
    return Tokens(keys, edges, edges.searchsorted(tokens.edges[tokens.bounds]), tokens.folded)


def _frequencies(keys: Keys) -> np.ndarray:
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    frequencies: np.ndarray = counts[inverse]
    return frequencies
