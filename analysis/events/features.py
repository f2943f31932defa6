"""What tells a hot story from routine, a pile of one template, or a chance meeting of words."""

from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask, bounds_of, distinct, grouped, owners, sum_by
from hotvent.analysis.events.boilerplate import is_boilerplate
from hotvent.analysis.events.vectors import DIMENSION_BITS
from hotvent.analysis.text.characters import NUMBER
from hotvent.analysis.text.keys import kind_of
from hotvent.analysis.windows.burst import lasting_burst_of
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.frequencies import Frequencies

_LEAST_EXPECTED = 0.15
"""No term is expected in fewer articles a day, however short or quiet the history."""
# Beyond these, words are simply new, and a new template would outweigh every other feature.
_MOST_SURPRISE, _MOST_EXCESS = 1.5, 1
_CHANCE_RATIO, _RARE_ARTICLES = 1, 3
# More of a headline than a site's name takes.
_REPEATED_TERMS, _REPEATED_SHARE = 4, 0.25


class Features(NamedTuple):
    """The inputs of the story model, with one value for each story.

    A shared term is in two or more of its articles. Means over those are weighted by each term's
    part in the cosines between the articles. What is expected of a term comes from older windows.
    """

    size: Floats
    """ln of its articles."""
    sources: Floats
    """ln of its sources, over those that so many articles drawn from the day would have."""
    diversity: Floats
    """ln of the effective number of its shared terms. A bucket around one word has one."""
    surprise: Floats
    """ln(1 + the log-likelihood ratio of its shared terms, for each article)."""
    excess: Floats
    """The mean ln of its articles that hold a shared term, over those expected in a day."""
    familiarity: Floats
    """The mean ln of a shared term's expected share of the day. A running story's is high."""
    prior_idf: Floats
    """The mean prior IDF of its shared terms. That of names is high."""
    unshared: Floats
    """The share of its headlines' weight in terms that are not shared. A template's is high."""
    numbers: Floats
    """The share of its headlines that hold a number."""
    headline_length: Floats
    """ln of the terms in its headlines, over those in the day's. A tag page has few."""


class Assessment(NamedTuple):
    features: Floats
    """A row of `Features` for each story."""
    evidence: Floats
    """How much in it is new. Each shared term adds its Poisson log-likelihood ratio, less what
    chance gives, and each rare word ½: the new turn of a running story has some.

    Boilerplate is no evidence, and nothing is where it makes up the very headlines.
    """


def assess(articles: Articles, story: Ints, frequencies: Frequencies, day: Articles) -> Assessment:
    """`story` numbers the articles' stories from 0."""
    sizes, cells, lengths = np.bincount(story), articles.cells, articles.columns["cells"]
    count, story_of_cell, squares = len(sizes), story.repeat(lengths), np.square(cells.weights)
    terms, term_of_cell = grouped(story_of_cell << DIMENSION_BITS | cells.dimensions)
    held = np.bincount(term_of_cell)
    held = held[is_shared := held > 1]
    slots = np.empty(len(terms), np.int32)
    slots[term_of_cell] = cells.slots
    slots, story_of_term = slots[is_shared], terms[is_shared] >> DIMENSION_BITS

    def by_term(values: Floats | Mask) -> Floats:
        return sum_by(term_of_cell, values)[is_shared]

    def total(values: Floats) -> Floats:
        return sum_by(story_of_term, values, count)

    counts, prior = frequencies.of_slots(slots), frequencies.prior_idf(slots)
    expected = lasting_burst_of(counts, prior).expected + _LEAST_EXPECTED
    seen = np.maximum(held, expected)
    ratios = seen * np.log(seen / expected) - seen + expected
    products = by_term(cells.weights) ** 2 - by_term(squares)
    shares = products / (total(products) + 1e-9).take(story_of_term)
    in_headline = squares * cells.in_headline
    headline_weight = sum_by(story_of_cell, in_headline, count) + 1e-9
    headline_terms = sum_by(story_of_cell, cells.in_headline, count)
    usual_length = np.count_nonzero(day.cells.in_headline) / len(day)
    # n articles have about n / (1 + (n − 1) p) sources, if two share one with chance p.
    same_source = np.square(day.source_counts[1] / len(day)).sum()
    sources = np.bincount(distinct(story << 32 | articles.columns["source"]) >> 32)
    features = Features(
        size=np.log(sizes),
        sources=np.log(sources * (1 + (sizes - 1) * same_source) / sizes),
        diversity=-np.log(total(shares * shares) + 0.05),
        surprise=np.minimum(np.log1p(total(ratios) / sizes), _MOST_SURPRISE),
        excess=np.minimum(total(shares * np.log((held + 1) / (expected + 1))), _MOST_EXCESS),
        familiarity=total(shares * np.log(expected / len(day))),
        prior_idf=total(shares * np.minimum(prior, 12)),
        unshared=1 - total(by_term(in_headline)) / headline_weight,
        numbers=sum_by(story, _has_number(articles)) / sizes,
        headline_length=np.log((headline_terms / sizes + 1) / (usual_length + 1)),
    )
    shared = is_shared.take(term_of_cell)
    numbers = (is_shared.cumsum() - 1).take(term_of_cell[shared])
    writers = articles.columns["source"].repeat(lengths)[shared]
    boilerplate = is_boilerplate(numbers, writers, counts.day, day)
    evidence = total(np.maximum(ratios - _CHANCE_RATIO, 0) * ~boilerplate)
    evidence += sum_by(story_of_cell, frequencies.totals(cells.slots) <= _RARE_ARTICLES, count) / 2
    repeated = total(by_term(cells.in_headline) * boilerplate)
    evidence[repeated >= np.maximum(_REPEATED_SHARE * headline_terms, _REPEATED_TERMS * sizes)] = 0
    return Assessment(np.array(features).T, evidence)


def _has_number(articles: Articles) -> Floats:
    headlines = [row.tokens[: 8 * row.headline_tokens] for row in articles.rows]
    numbers = kind_of(np.frombuffer(b"".join(headlines), "<u8")) == NUMBER
    owner = owners(bounds_of([row.headline_tokens for row in articles.rows]))
    return np.minimum(sum_by(owner, numbers, len(articles)), 1)
