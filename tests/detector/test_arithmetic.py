"""The quick routines, each against the plain way to the same result."""

from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from hotvent.analysis.arrays import bounds_of, top_k_per_row
from hotvent.analysis.text.keys import keys_of
from hotvent.analysis.text.lexicon import prior_idf, unknown_idf
from hotvent.analysis.vectors.clustering import bisecting_hac
from hotvent.analysis.vectors.sparse import cosines, nearest_cluster, unit_rows

seeds = st.integers(0, 10**6)


def texts(rng, count):
    """Unit vectors whose first words are in most rows, and whose last are in hardly any."""
    held = rng.random((count, 200)) < rng.random() / np.arange(1, 201) ** 0.7
    matrix = csr_array(held * rng.random(held.shape))
    return unit_rows(matrix.data, matrix.indices, matrix.indptr, 200)


@given(st.lists(st.lists(st.integers(0, 20), max_size=12), max_size=6), st.integers(1, 10))
def test_the_top_k_of_each_row_are_those_that_a_stable_sort_puts_first(runs, count):
    values, bounds = [value for run in runs for value in run], bounds_of(list(map(len, runs)))
    ranked = (sorted(range(*span), key=lambda place: -values[place]) for span in pairwise(bounds))
    best = top_k_per_row(np.array(values, float), np.diff(bounds), count)
    assert best.tolist() == [place for places in ranked for place in places[:count]]


@given(seeds, st.integers(1, 80))
def test_cosines_are_exactly_the_dense_product(seed, count):
    vectors = texts(np.random.default_rng(seed), count)
    dense = vectors.toarray().astype(float)
    assert (cosines(vectors) == dense @ dense.T).all()


@given(seeds)
def test_the_nearest_cluster_has_the_highest_mean_cosine(seed):
    rng = np.random.default_rng(seed)
    vectors, members, labels = texts(rng, 30), texts(rng, 20), np.arange(20) % 6
    means = (vectors @ members.T).toarray() @ np.eye(6)[labels] / np.bincount(labels)
    nearest, links = nearest_cluster(vectors, members, labels)
    assert np.allclose([links, means[np.arange(30), nearest]], means.max(axis=1), atol=1e-3)


@given(seeds, st.integers(2, 40), st.floats(0.2, 0.8))
def test_merging_in_rounds_is_average_link_clustering(seed, count, link):
    pairs = np.random.default_rng(seed).choice(2**20 - 1, count * (count - 1) // 2, False) / 2**20
    labels = bisecting_hac(squareform(pairs) + np.eye(count), cohesion=1, link=link)
    expected = fcluster(linkage(1 - pairs, "average"), 1 - link, "distance")
    assert ((labels == labels[:, None]) == (expected == expected[:, None])).all()


def test_every_word_of_jiebas_table_has_its_idf():
    table = Path(find_spec("jieba").origin).parent / "analyse/idf.txt"
    rows = [line.split() for line in table.read_text(encoding="utf-8").splitlines()]
    words, idf = zip(
        *(row for row in rows if row[0].encode("gb2312", "ignore").decode("gb2312") == row[0]),
        strict=True,
    )
    agrees = np.isclose(prior_idf(keys_of(words)), np.array(idf, float))
    assert agrees.mean() > 0.999  # folding changes a few
    assert prior_idf(keys_of(["青石岭白鹭"])) == unknown_idf()
