"""Lei's hashtag expanding language model: from a query to all the posts of its story."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from hotvent.analysis.arrays import Floats, Mask
from hotvent.analysis.summaries.corpus import Corpus
from hotvent.analysis.summaries.hashtags import incidence, similarity_to_first
from hotvent.analysis.summaries.matching import QueryMatches
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.keys import length_of

MIX = 0.5
"""λ of eq. 3: the part of hashtag similarity in a term's weight."""
TERMS, TERMS_AS_PUBLISHED = 30, 10
_HOT_HASHTAGS = 200
"""H of eq. 5 is this many of the period's most used hashtags."""
_FEWEST_CENTRAL = 3
_FOR_HASHTAG, _FOR_WORDS = (2, 0.2), (1, 0.7)
"""Rounds of feedback, and how close to the expanded query a text must be, as a share of the median
seed. Most of a story's posts lack its hashtag, but few that are about a name lack the name."""


class Expansion(NamedTuple):
    terms: list[str]
    """Weightiest first."""
    gathered: Mask
    core: Mask
    """The gathered texts, less those that only mention the query in passing."""


def expand(corpus: Corpus, matches: QueryMatches, in_period: Mask, paper: bool) -> Expansion:
    """Weigh hashtags and words by eq. 3, and gather the posts of the period that they find."""
    seeds = matches.seeds & in_period
    names, tagged, similarity = _similar_hashtags(corpus, matches, in_period, paper)
    if paper:
        weights = _best(_mixed(similarity, _hybrid_tf_idf(corpus, seeds)), TERMS_AS_PUBLISHED)
        core = seeds | in_period & (hstack([tagged, corpus.counts]) @ weights > 0)
    else:
        central = seeds & matches.central
        central = central if central.sum() >= _FEWEST_CENTRAL else seeds
        rounds, close = _FOR_HASHTAG if matches.by_hashtag else _FOR_WORDS
        core = central
        for _ in range(rounds):
            weights = _best(_mixed(similarity, _feedback(corpus, core)), TERMS)
            closeness = _closeness(corpus, tagged, weights)
            enough = np.where(seeds, close / 2, close) * np.median(closeness[central])
            core = central | in_period & (closeness > enough)
    terms: dict[str, str] = {}
    for column in np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist():
        if column < len(names):
            term = f"#{names[column]}" if names[column].isascii() else f"#{names[column]}#"
        else:
            term = corpus.spelling(column - len(names), in_period)
        terms.setdefault(fold(term).strip("#"), term)
    terms.pop(matches.query, None)
    return Expansion(list(terms.values()), seeds | core, core)


def _similar_hashtags(
    corpus: Corpus, matches: QueryMatches, in_period: Mask, paper: bool
) -> tuple[list[str], csr_array, Floats]:
    """Return the period's hot hashtags, the posts that hold each, and its W₁."""
    rows = np.flatnonzero(in_period)
    uses = Counter(tag for row in rows for tag in matches.hashtags[row] if tag != matches.query)
    names = [name for name, _ in uses.most_common(_HOT_HASHTAGS)]
    tagged = incidence(matches.hashtags, names)
    authors = (corpus.documents[row].author for row in rows.tolist())
    users = [[author.id] if author and author.id else [] for author in authors]
    posts = csr_array(hstack([csr_array(matches.seeds[rows, None] * 1.0), tagged[rows]]))
    by_user = incidence(users, list(dict.fromkeys(chain.from_iterable(users))))
    return names, tagged, similarity_to_first(posts, by_user, beyond_chance=not paper)[1:]


def _mixed(similarity: Floats, feedback: Floats) -> Floats:
    return np.concatenate([MIX * similarity, (1 - MIX) * feedback])  # (3)


def _best(weights: Floats, count: int) -> Floats:
    weights[np.argsort(-weights, kind="stable")[count:]] = 0
    return weights


def _hybrid_tf_idf(corpus: Corpus, seeds: Mask) -> Floats:
    """Return eq. 8: TF in the query's posts as one document, IDF with each as its own."""
    counts = corpus.counts[np.flatnonzero(seeds)]
    frequencies = np.bincount(counts.indices, minlength=len(corpus.keys))
    frequencies = counts.sum(axis=0) / max(counts.sum(), 1)
    weights: Floats = frequencies * np.log(seeds.sum() / np.maximum(frequencies, 1))
    return weights


def _feedback(corpus: Corpus, gathered: Mask) -> Floats:
    """Weigh the words by how much more the gathered posts use them than the others do."""
    width = len(corpus.keys)
    inside = np.bincount(corpus.counts[np.flatnonzero(gathered)].indices, minlength=width)
    outside = np.bincount(corpus.counts.indices, minlength=width) - inside
    share, elsewhere = inside / gathered.sum(), (outside + 0.5) / (np.sum(~gathered) + 1)
    divergence = share * np.log(np.maximum(share / elsewhere, 1))
    weights = np.sqrt(divergence * (inside > 1) * (length_of(corpus.keys) > 1)) * corpus.idf
    scaled: Floats = weights / (weights.max(initial=0) or 1)
    return scaled


def _closeness(corpus: Corpus, tagged: csr_array, weights: Floats) -> Floats:
    """Return each post's cosine to the expanded query, up to a factor."""
    of_hashtags, of_words = np.split(weights, [tagged.shape[1]])
    # A hashtag weighs in a post as the first of its words does.
    closeness: Floats = corpus.vectors @ of_words + tagged @ of_hashtags / 2
    return closeness
