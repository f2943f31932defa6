"""An article's TF-IDF vector, made once from its headline and lead."""

import re
from functools import lru_cache

import numpy as np
from Stemmer import Stemmer
from xxhash import xxh32_intdigest

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, best_of_each, bounds_of, owners
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.summaries.labels import label_span
from hotvent.analysis.text.characters import LETTER
from hotvent.analysis.text.keys import kind_of, length_of
from hotvent.analysis.vectors.sparse import normalized
from hotvent.analysis.windows.burst import PRIOR_ARTICLES, prior_share
from hotvent.analysis.windows.intake import Texts, Vectors

DIMENSION_BITS = 22
"""Terms are hashed to this many bits, so vectors need no shared numbering."""
_SEPARATOR = re.compile("[-–—_|｜@]")  # most headlines have none, and so no site's name


def dimensions_of(keys: Keys) -> Ints:
    return (keys >> np.uint64(64 - DIMENSION_BITS)).astype(np.int32)


def tf_idf(parameters: Parameters, texts: Texts) -> Vectors:
    """Weigh the words of each headline and lead by `√(count × headline weight) × IDF`.

    The count is that of the whole text. The cells of a vector are in order of weight.
    """
    bags, owner = texts.bags, owners(texts.bags.bounds)
    edges, starts = bounds_of(length_of(texts.tokens)), texts.token_bounds.take(owner)
    offsets = edges.take(starts + bags.firsts) - edges.take(starts)
    entries, in_headline = _in_head(texts, owner, offsets)
    counts = bags.counts.take(entries) * np.where(in_headline, parameters.headline_weight, 1)
    weights = np.sqrt(counts) * _idf(parameters, texts).take(bags.words.take(entries))

    sizes = np.bincount(owner.take(entries), minlength=len(texts.rows))
    best = best_of_each(weights, bounds_of(sizes), parameters.terms)
    sizes, entries = np.minimum(sizes, parameters.terms), entries.take(best)
    words = bags.words.take(entries)
    dimensions = _stemmed(texts, words, owner.take(entries), offsets.take(entries))
    norms = np.minimum(sizes / parameters.full_terms, 1) ** parameters.shortness_power
    weights = normalized(weights.take(best), bounds_of(sizes), norms)
    return Vectors(sizes, words, dimensions, weights, in_headline.take(best))


def _in_head(texts: Texts, owner: Ints, offsets: Ints) -> tuple[Ints, Mask]:
    """Return the entries of the bags that are in a headline or lead, and which in a headline."""
    marks = [(*_title_span(row.headline), len(row.headline), len(row.lead)) for row in texts.rows]
    first, last, headline, lead = np.array(marks).T
    wanted = (offsets <= (headline + lead).take(owner)) & ~texts.is_stop.take(texts.bags.words)
    entries = wanted.nonzero()[0]
    owner, offsets = owner.take(entries), offsets.take(entries)
    in_headline = (offsets >= first.take(owner)) & (offsets < last.take(owner))
    # The rest of a headline is a site's name or a repost mark, unless the body has it too.
    kept = in_headline | (offsets > headline.take(owner)) | (texts.bags.counts.take(entries) > 1)
    return entries[kept], in_headline[kept]


def _title_span(headline: str) -> tuple[int, int]:
    return label_span(headline) if _SEPARATOR.search(headline) else (0, len(headline))


def _idf(parameters: Parameters, texts: Texts) -> Floats:
    """Return `ln(N / df)` over the days before the last, so that a burst does not lower it.

    The last day and the new articles fill in while that history is smaller than they are.
    """
    counts, keys = texts.counts, texts.bags.keys
    past, recent = counts.window_sizes.sum() - counts.day_size, counts.day_size + len(texts.rows)
    filled = max(1 - past / recent, 0)
    frequency = counts.windows.sum(axis=0) - counts.day
    frequency = frequency + PRIOR_ARTICLES * prior_share(texts.prior_idf)
    if filled:
        frequency += filled * (counts.day + np.bincount(texts.bags.words, minlength=len(keys)))
    articles = past + filled * recent + PRIOR_ARTICLES + 1 + parameters.idf_smoothing
    idf: Floats = np.log(articles / (frequency + parameters.idf_smoothing))
    idf[length_of(keys) == 1] *= parameters.one_character_weight
    return idf


def _stemmed(texts: Texts, words: Ints, owner: Ints, offsets: Ints) -> Ints:
    """Return the dimension of each cell. That of a word in letters is its stem's."""
    keys = texts.bags.keys
    dimensions, cell_of_word = dimensions_of(keys), np.full(len(keys), -1)
    cell_of_word[words] = np.arange(len(words))
    spelt = ((kind_of(keys) == LETTER) & (cell_of_word >= 0)).nonzero()[0]
    cells, rows = cell_of_word.take(spelt), texts.rows
    starts = offsets.take(cells)
    ends = starts + length_of(keys.take(spelt))
    places = zip(owner.take(cells).tolist(), starts.tolist(), ends.tolist(), strict=True)
    dimensions[spelt] = [_stem(rows[row].folded[start:end]) for row, start, end in places]
    return dimensions.take(words)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> int:
    # A stemmer must not be shared between threads, and is cheap to make.
    return xxh32_intdigest(Stemmer("english", 0).stemWord(word).encode()) >> 32 - DIMENSION_BITS
