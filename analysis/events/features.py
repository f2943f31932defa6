"""The features that tell a hot story from routine news, templates and chance clusters."""

from collections import Counter
from collections.abc import Iterator
from math import log, log1p
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Mask, ranked, sum_by
from hotvent.analysis.events.vectors import DIMENSION_BITS
from hotvent.analysis.windows.burst import expected_of
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry, cells_of, lengths_of
from hotvent.analysis.windows.frequencies import Frequencies

_LEAST_EXPECTED = 0.15
"""No term is expected in fewer articles a day, however short or quiet the history."""
_LARGEST_DAY = 3000
"""Of those that the model was fitted on. On a larger one, a new term's share is no smaller."""
# Beyond these, words are simply new, and a new template would outweigh every other feature.
_MOST_SURPRISE, _MOST_EXCESS = 1.5, 1
_CHANCE_RATIO, _RARE_ARTICLES = 1, 3
# Headlines with this much boilerplate are a template. A site's name alone is less.
_REPEATED_TERMS, _REPEATED_SHARE = 4, 0.25
# Fewer articles than this may all be about one story of their source's own.
_BOILERPLATE_ARTICLES, _NEARLY_ALL = 15, 0.8


class StoryFeatures(NamedTuple):
    """The inputs of the story model.

    A shared term is in two or more of its articles. Means over those are weighted by each term's
    part in the cosines between the articles. What is expected of a term comes from older windows.
    """

    size: float
    """ln of its articles."""
    sources: float
    """ln of its sources, over those that so many articles drawn from the day would have."""
    diversity: float
    """ln of the effective number of its shared terms. It is near 0 if they share one word."""
    surprise: float
    """ln(1 + the log-likelihood ratio of its shared terms, for each article)."""
    excess: float
    """The mean ln of its articles that hold a shared term, over those expected in a day."""
    familiarity: float
    """The mean ln of a shared term's expected share of the day. A running story's is high."""
    prior_idf: float
    """The mean prior IDF of its shared terms. That of names is high."""
    unshared: float
    """The share of its headlines' weight in terms that are not shared. A template's is high."""
    numbers: float
    """The share of its headlines that hold a number."""
    headline_length: float
    """ln of the terms in its headlines, over those in the day's. A tag page has few."""


class Assessment(NamedTuple):
    features: StoryFeatures
    evidence: float
    """How much in it is new: `Σ max(ratio − 1, 0)` over shared terms, plus ½ for each rare word.

    `ratio = k ln(k / e) − k + e` is the Poisson log-likelihood ratio of a term that is in `k` of
    its articles where a day is expected to have `e`, and 0 if `k < e`. Boilerplate terms are left
    out. The evidence is 0 if they make up a quarter of the headlines.
    """


class _Sums(NamedTuple):
    """Over a story's shared terms. `p` is a term's part in the dot products of its articles."""

    p: float
    p_squared: float
    p_excess: float
    p_familiarity: float
    p_prior_idf: float
    ratios: float
    evidence: float
    headline_weight: float
    headline_boilerplate: float
    whole_headline_weight: float
    """This and the next are over all its terms."""
    rare_words: float


def assess(
    samples: list[list[Entry]], sizes: list[int], frequencies: Frequencies, day: Day
) -> Iterator[Assessment]:
    """Assess some stories of the given `sizes`, each from all its articles or a sample."""
    sources = [Counter([entry.row.source for entry in sample]) for sample in samples]
    usual_length = day.headline_terms / len(day)
    same_source = day.source_squares / len(day) ** 2
    all_sums = _sums(
        samples, sizes, [max(own, key=own.__getitem__) for own in sources], frequencies, day
    )
    for sample, size, own, sums in zip(samples, sizes, sources, all_sums, strict=True):
        count, p = len(sample), sums.p + 1e-9
        length = sum([entry.headline_terms for entry in sample]) / count
        features = StoryFeatures(
            size=log(size),
            # n articles have about n / (1 + (n − 1) p) sources, if two share one with chance p.
            sources=log(len(own) * (1 + (count - 1) * same_source) / count),
            diversity=-log(sums.p_squared / p**2 + 0.05),
            surprise=min(log1p(sums.ratios / size), _MOST_SURPRISE),
            excess=min(sums.p_excess / p, _MOST_EXCESS),
            familiarity=sums.p_familiarity / p,
            prior_idf=sums.p_prior_idf / p,
            unshared=1 - sums.headline_weight / (sums.whole_headline_weight + 1e-9),
            numbers=sum([entry.has_number for entry in sample]) / count,
            headline_length=log((length + 1) / (usual_length + 1)),
        )
        repeats = sums.headline_boilerplate / count >= max(
            _REPEATED_SHARE * length, _REPEATED_TERMS
        )
        yield Assessment(features, 0 if repeats else sums.evidence + sums.rare_words / 2)


def _sums(
    samples: list[list[Entry]],
    sizes: list[int],
    main_sources: list[str],
    frequencies: Frequencies,
    day: Day,
) -> Iterator[_Sums]:
    vectors = [entry.vector for sample in samples for entry in sample]
    cells, lengths, count = cells_of(vectors), np.array(lengths_of(vectors)), len(samples)
    story_of_cell = np.arange(count).repeat(list(map(len, samples))).repeat(lengths)
    terms, term_of_cell = ranked(story_of_cell << DIMENSION_BITS | cells["dimension"])
    held = np.bincount(term_of_cell)
    held = held.take(shared := (held > 1).nonzero()[0])
    story, slots = terms.take(shared) >> DIMENSION_BITS, np.empty(len(terms), np.intp)
    slots[term_of_cell] = cells["slot"]
    weights, in_headline = cells["weight"].astype(float), cells["in_headline"]
    squares = weights * weights
    headline_squares = squares * in_headline

    def by_term(values: Floats | Mask) -> Floats:
        return sum_by(term_of_cell, values).take(shared)

    counts, prior = frequencies.of_slots(slots := slots.take(shared)), frequencies.prior_idf(slots)
    expected = expected_of(counts, frequencies.prior_frequency(slots)) + _LEAST_EXPECTED
    articles = held * np.array([n / len(own) for n, own in zip(sizes, samples, strict=True)])[story]
    seen = np.maximum(articles, expected)
    ratios = seen * np.log(seen / expected) - seen + expected
    p = by_term(weights) ** 2 - by_term(squares)

    # Boilerplate, such as a footer, is in about as many of the day's articles as its source wrote.
    written = np.array([day.originals[source] for source in main_sources]).take(story)
    boilerplate = np.minimum(written, counts.day) >= _NEARLY_ALL * np.maximum(written, counts.day)
    boilerplate &= written >= (_BOILERPLATE_ARTICLES if len(day.sources) > 1 else np.inf)
    if np.count_nonzero(boilerplate):
        pairs = zip(samples, main_sources, strict=True)
        from_main = np.array([entry.row.source == main for own, main in pairs for entry in own])
        boilerplate &= by_term(from_main.repeat(lengths)) >= _NEARLY_ALL * held
    columns = (
        p,
        p * p,
        p * np.log((articles + 1) / (expected + 1)),
        p * np.log(expected / len(day) + _LEAST_EXPECTED * max(1 / _LARGEST_DAY - 1 / len(day), 0)),
        p * np.minimum(prior, 12),
        ratios,
        np.maximum(ratios - _CHANCE_RATIO, 0) * ~boilerplate,
        by_term(headline_squares),
        by_term(in_headline) * boilerplate,
    )
    rare = frequencies.totals(cells["slot"]) <= _RARE_ARTICLES
    sums = [sum_by(story, column, count) for column in columns]
    sums += [sum_by(story_of_cell, column, count) for column in (headline_squares, rare)]
    return map(_Sums._make, np.array(sums).T.tolist())
