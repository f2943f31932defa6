"""Array types, and the few operations on ragged arrays that numpy lacks."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
T = TypeVar("T")


def bounds_of(lengths: Ints | list[int]) -> Ints:
    """Return where each run starts, and where the last ends.

    >>> bounds_of([2, 0, 3]).tolist()
    [0, 2, 2, 5]
    """
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=bounds[1:], dtype=np.int64)
    return bounds


def owners(bounds: Ints) -> Ints:
    """Return the run that each element belongs to.

    >>> owners(np.array([0, 2, 2, 5])).tolist()
    [0, 0, 2, 2, 2]
    """
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def locate(known: NDArray[Any], keys: NDArray[Any]) -> tuple[Ints, Mask]:
    """Return each key's place in the sorted array `known`, and whether it is there."""
    if not len(known):
        return np.zeros(len(keys), np.intp), np.zeros(len(keys), np.bool_)
    places = np.minimum(known.searchsorted(keys), len(known) - 1)
    return places, known[places] == keys


def run_starts(column: NDArray[Any], *others: NDArray[Any]) -> Ints:
    """Return where any of the columns, which are equally long, takes a new value."""
    changes = np.empty(len(column), np.bool_)
    changes[:1] = True
    np.not_equal(column[1:], column[:-1], out=changes[1:])
    for other in others:
        changes[1:] |= other[1:] != other[:-1]
    return changes.nonzero()[0]


def run_lengths(starts: Ints, total: int) -> Ints:
    lengths = total - starts
    lengths[:-1] -= lengths[1:]
    return lengths


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Return the sorted distinct values. On integers this is several times `np.unique`'s speed."""
    values = np.sort(values)
    return values[run_starts(values)]


def top_k_per_row(values: Floats, sizes: Ints, k: int) -> Ints:
    """Return the places of the `k` largest values of each run: run by run, largest first.

    The values are not negative. Of equal ones the earlier wins.

    >>> top_k_per_row(np.array([1.0, 3, 2, 5]), np.array([3, 1]), 2).tolist()
    [1, 2, 3]
    """
    # The bits of a positive float are in its order. The lowest are left to noise.
    bits = values.astype(np.float32).view(np.int32) >> 9
    order = ((np.arange(len(sizes)) << 22).repeat(sizes) - bits).argsort(kind="stable")
    return order.compress(np.arange(len(order)) < (sizes.cumsum() - sizes + k).repeat(sizes))


def spread(count: int, most: int) -> Ints:
    """Return up to `most` evenly spaced places among `count`, the first and last included."""
    return np.arange(count) if count <= most else np.arange(most) * (count - 1) // (most - 1)


def evenly(items: list[T], most: int) -> list[T]:
    """Return up to `most` of the items, by `spread`."""
    return items if len(items) <= most else [items[n] for n in spread(len(items), most).tolist()]


def split_bytes(array: NDArray[Any], bounds: Iterable[int]) -> list[bytes]:
    """Return the bytes of each run."""
    content, size = array.tobytes(), array.itemsize
    return [content[size * start : size * end] for start, end in pairwise(bounds)]


def spans(starts: Ints, lengths: Ints) -> Ints:
    """Return the places in some ranges, end to end.

    >>> spans(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    bounds = bounds_of(lengths)
    places: Ints = (starts - bounds[:-1]).repeat(lengths) + np.arange(bounds[-1])
    return places


def sum_by(groups: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """Return the sum of the values in each group, for at least `count` groups."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def renumbered(labels: Ints) -> Ints:
    """Number small labels from 0 without gaps, in the same order.

    >>> renumbered(np.array([7, 3, 7])).tolist()
    [1, 0, 1]
    """
    numbers: Ints = np.minimum(np.bincount(labels), 1).cumsum()
    return numbers[labels] - 1


def grouped(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Return the distinct values, sorted, and the place of each among them."""
    return np.unique(values, return_inverse=True)


def ranked(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Return the values in order, and the first place of each among them.

    On a few hundred values this takes a third of the time of `grouped`, whose places have no gaps.

    >>> [array.tolist() for array in ranked(np.array([7, 3, 3]))]
    [[3, 3, 7], [2, 0, 0]]
    """
    ordered = values.copy()
    ordered.sort()
    return ordered, ordered.searchsorted(values)
