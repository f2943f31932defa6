"""An article's TF-IDF vector, made once from its headline and lead."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from Stemmer import Stemmer
from xxhash import xxh32_intdigest

from hotvent.analysis.arrays import (
    Floats,
    Ints,
    Keys,
    Mask,
    bounds_of,
    owners,
    split_bytes,
    top_k_per_row,
)
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.summaries.labels import label_span
from hotvent.analysis.text.characters import LETTER
from hotvent.analysis.text.keys import kind_of, length_of
from hotvent.analysis.text.lexicon import PRIOR_ARTICLES
from hotvent.analysis.vectors.sparse import normalized
from hotvent.analysis.windows.entries import Entry, cells_of, lengths_of
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.intake import Terms, Texts

_BATCH = 500
DIMENSION_BITS = 22
"""Terms are hashed to this many bits, so vectors need no shared numbering."""
_SEPARATOR = re.compile("[-–—_|｜@]")  # most headlines have none, and so no site's name


def dimensions_of(keys: Keys) -> Ints:
    return (keys >> np.uint64(64 - DIMENSION_BITS)).astype(np.int32)


class TfIdf:
    """Weighs the words of each headline and lead by `√(count × headline weight) × IDF`.

    The count is that of the whole text. The cells of a vector are in order of weight.
    """

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters

    def terms(self, texts: Texts) -> Terms:
        bags, owner, parameters = texts.bags, owners(texts.bags.bounds), self._parameters
        edges, starts = bounds_of(length_of(texts.tokens)), texts.token_bounds.take(owner)
        offsets = edges.take(starts + bags.firsts) - edges.take(starts)
        entries, in_headline = _in_head(texts, owner, offsets)
        words, owner = bags.words.take(entries), owner.take(entries)
        counts = bags.counts.take(entries) * np.where(in_headline, parameters.headline_weight, 1)
        factors = np.where(length_of(bags.keys) == 1, parameters.one_character_weight, 1)
        dimensions = _stemmed(texts, words, owner, offsets.take(entries))
        return Terms(owner, words, dimensions, np.sqrt(counts) * factors.take(words), in_headline)

    def weigh(self, entries: Sequence[Entry], frequencies: Frequencies) -> None:
        for start in range(0, len(entries), _BATCH):
            self._weigh(entries[start : start + _BATCH], frequencies)

    def _weigh(self, entries: Sequence[Entry], frequencies: Frequencies) -> None:
        parameters, vectors = self._parameters, [entry.vector for entry in entries]
        cells, lengths = cells_of(vectors), lengths_of(vectors)
        weights = cells["weight"] * self._idf(cells["slot"].astype(np.intp), frequencies)
        best = top_k_per_row(weights, np.array(lengths), parameters.terms)
        lengths = [min(length, parameters.terms) for length in lengths]
        norms = [min(n / parameters.full_terms, 1) ** parameters.shortness_power for n in lengths]
        cells = cells.take(best)
        cells["weight"] = normalized(weights.take(best), np.array(lengths), np.array(norms))
        vectors = split_bytes(cells, accumulate(lengths, initial=0))
        for entry, vector in zip(entries, vectors, strict=True):
            entry.vector = vector

    def _idf(self, slots: Ints, frequencies: Frequencies) -> Floats:
        """Return `ln((N + prior N + 1 + s) / (df + prior df + s))`, with `s = idf_smoothing`.

        `N` and `df` leave out the last day, so that a burst does not lower the IDF. While there
        are fewer earlier articles than the day's, a share of the day makes up the difference.
        """
        counts, smoothing = frequencies.of_slots(slots), self._parameters.idf_smoothing
        past = sum(counts.window_sizes) - counts.day_size
        filled = max(1 - past / max(counts.day_size, 1), 0.0)
        frequency = np.add.reduce(counts.windows) - (1 - filled) * counts.day
        frequency += frequencies.prior_frequency(slots) + smoothing
        articles = past + filled * counts.day_size + PRIOR_ARTICLES + 1 + smoothing
        idf: Floats = np.log(articles / frequency)
        return idf


def _in_head(texts: Texts, owner: Ints, offsets: Ints) -> tuple[Ints, Mask]:
    """Return the places of the bags' words in a headline or lead, and which are in a headline."""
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
