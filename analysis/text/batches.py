"""Batches of the size on which the tokenizer is quickest."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_CHARACTERS = 60_000  # small enough for the arrays to stay in the processor's cache


def batches(items: Iterable[Item], characters: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Group the items, in order, by the characters that they hold.

    >>> [len(batch) for batch in batches(["a" * 40_000] * 3, len)]
    [2, 1]
    """
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += characters(item) + 1
        if size >= _CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
