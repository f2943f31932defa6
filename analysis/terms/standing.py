"""The figures that are published with a term."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Keys
from hotvent.analysis.snapshots import HotTerm
from hotvent.analysis.text.lexicon import prior_idf
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.frequencies import Counts


class Name(NamedTuple):
    """A word or phrase as written, and the key of the word in it whose history it shares."""

    text: str
    key: int


class Placing(NamedTuple):
    """A name on its way to the hot list."""

    name: Name
    score: float
    attention_factor: float
    topic_id: str | None = None
    time_factor: float | None = None
    """Given only by `method=paper`; the default's is one plus the z-score."""


def keys_in(names: Iterable[Name]) -> Keys:
    return np.array([name.key for name in names], np.uint64)


def hot_terms(placings: list[Placing], counts: Counts) -> list[HotTerm]:
    """Put the placings together with the counts of their keys."""
    burst = burst_of(counts, prior_idf(keys_in(placing.name for placing in placings)))
    columns = (counts.windows.T, counts.day, burst.expected, burst.z_score)
    return [
        HotTerm(
            term=placing.name.text,
            score=round(placing.score, 3),
            topic_id=placing.topic_id,
            time_factor=round(
                1 + z_score if placing.time_factor is None else placing.time_factor, 3
            ),
            attention_factor=round(placing.attention_factor, 3),
            articles=articles,
            expected=round(expected, 2),
            counts=windows,
        )
        for placing, windows, articles, expected, z_score in zip(
            placings, *(column.tolist() for column in columns), strict=True
        )
    ]
