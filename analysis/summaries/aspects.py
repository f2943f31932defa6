"""The aspects of a story, by the BinaryKmeans_HAC that also finds the events."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import (
    Floats,
    Ints,
    Keys,
    bounds_of,
    grouped,
    locate,
    owners,
    spread,
    sum_by,
)
from hotvent.analysis.text.characters import HAN
from hotvent.analysis.text.keys import kind_of, length_of
from hotvent.analysis.text.lexicon import prior_idf, unknown_idf
from hotvent.analysis.vectors.clustering import bisecting_hac
from hotvent.analysis.vectors.sparse import cosines, nearest_cluster
from hotvent.config.values import DAY

COHESION, LINK = 0.5, 0.03
"""Where splitting and merging stop, in cosines about the story's centroid. Splitting
counts no negative cosines, so below ½ it would take two tight aspects for one."""
_SMALLEST, _SMALLEST_SHARE = 3, 0.02
_TERMS, _MOST_PIECES = 3, 3
_PHASE = 3 * DAY


class AspectCluster(NamedTuple):
    """An aspect, as rows of the story's vectors."""

    members: Ints
    central: Ints
    """Some of the members, the most typical first."""
    columns: Ints
    """The words that it uses twice as much as the rest of the story does."""
    lifts: Floats
    """For each, its mean weight in the aspect less twice that in the rest."""
    frequencies: Ints
    """How many articles of the story hold each."""


def aspect_clusters(
    vectors: csr_array, times: Floats | Ints, most: int, read: int
) -> list[AspectCluster]:
    """Split a story's unit vectors into its `most` largest aspects, or none if it has only one.

    Only `read` of the articles are clustered. Each of the others joins the aspect of its cluster.
    """
    count = vectors.shape[0]
    sample = spread(count, read)
    clustered = vectors if count <= read else vectors[sample]
    similarity = cosines(clustered)
    clusters = bisecting_hac(
        _about_the_centroid(similarity * _nearness(times[sample])), COHESION, LINK
    )
    sizes = np.bincount(clusters)
    largest = np.argsort(-sizes, kind="stable")[:most]
    largest = largest[sizes[largest] >= max(_SMALLEST, _SMALLEST_SHARE * len(sample))]
    if len(largest) < 2:
        return []
    labels = clusters
    if count > read:
        # A lone post would be the nearest to others by chance, so the rest form one cluster.
        clusters = np.where(np.isin(clusters, largest), clusters, len(sizes))
        labels = nearest_cluster(vectors, clustered, clusters)[0]
        labels[sample] = clusters
    found = []
    columns, places = grouped(clustered.indices)
    everywhere, rows = sum_by(places, clustered.data), owners(clustered.indptr)
    for cluster in largest.tolist():
        inside = clusters == cluster
        typical = np.argsort(-similarity[inside][:, inside].sum(axis=1, dtype=float), kind="stable")
        sums = sum_by(places, clustered.data * inside[rows])
        lifts = sums / sizes[cluster] - 2 * (everywhere - sums) / (len(sample) - sizes[cluster])
        members, lifted = np.flatnonzero(labels == cluster), lifts > 0
        found.append(
            AspectCluster(
                members,
                sample[inside][typical],
                columns[lifted],
                lifts[lifted],
                np.bincount(places)[lifted],
            )
        )
    return sorted(found, key=lambda aspect: -len(aspect.members))


def numbered(found: Sequence[AspectCluster], count: int) -> Ints:
    """Return each article's aspect, from 1, or 0 if it has none."""
    aspects = np.zeros(count, np.int64)
    for number, aspect in enumerate(found, 1):
        aspects[aspect.members] = number
    return aspects


def terms_of(aspect: AspectCluster, keys: Keys, headline: str, tokens: Keys) -> list[str]:
    """Return the words of a headline that best set its aspect apart. `keys` names the columns."""
    by_key = keys[aspect.columns].argsort()
    places, found = locate(keys[aspect.columns[by_key]], tokens)
    if not found.any():
        return []
    places = by_key[places]
    lifts, frequencies = aspect.lifts[places] * found, aspect.frequencies[places] * found
    lengths, chinese = length_of(tokens), kind_of(tokens) == HAN
    lone = chinese & (lengths == 1)
    guessed = chinese & ~lone & (prior_idf(tokens) == unknown_idf())
    # Pieces of one name come and go together: 纳瓦尔|尼, 中源|协和.
    fewer, more = (
        np.minimum(frequencies[:-1], frequencies[1:]),
        np.maximum(frequencies[:-1], frequencies[1:]),
    )
    piece = lone | guessed & (lengths == 2) & (frequencies >= _SMALLEST)
    bound = chinese[:-1] & chinese[1:] & (piece[:-1] | piece[1:]) & (fewer > 0.8 * more)
    # jieba guesses the words that it does not know, and errs where it leaves a character over
    # (称川|普), or where few other articles were cut the same way.
    beside_lone = np.append(lone[1:] & ~bound, False) | np.append(False, lone[:-1] & ~bound)
    scraps = (guessed & beside_lone | (guessed | lone) & (frequencies < _SMALLEST)).tolist()
    edges, terms = bounds_of(lengths).tolist(), dict[str, float]()
    for start, end in pairwise([0, *(np.flatnonzero(~bound) + 1).tolist(), len(tokens)]):
        fits = edges[end] - edges[start] > 1 and end - start <= _MOST_PIECES
        if fits and lifts[start] and not any(scraps[start:end]):
            terms[headline[edges[start] : edges[end]]] = max(lifts[start:end])
    return sorted(terms, key=lambda term: -terms[term])[:_TERMS]


def _nearness(times: Floats | Ints) -> Floats:
    """Return `½ + ½ / (1 + (time apart / 3 days)²)` for each pair.

    It separates phases that share most of their words, such as an arrest and the verdict.
    """
    known = np.nan_to_num(times, posinf=0)
    nearness: Floats = 0.5 + 0.5 / (1 + (np.abs(known[:, None] - known) / _PHASE) ** 2)
    return nearness


def _about_the_centroid(similarity: Floats) -> Floats:
    """Return the cosines of the vectors after the story's centroid is subtracted from each."""
    means = similarity.mean(axis=1, dtype=np.float64)
    centred = similarity - (means[:, None] + means) + means.mean()
    # Reprints of one text differ by noise alone, which the floor keeps from growing into aspects.
    lengths = np.sqrt(np.maximum(centred.diagonal(), 0.5))
    about: Floats = centred / (lengths[:, None] * lengths)
    return about
