"""The day's articles in disjoint clusters, which keep their integer labels between ticks."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter
from typing import Literal, NamedTuple

from hotvent.analysis.windows.entries import Entry, serial_of

_POWERS = frozenset(2**power for power in range(4, 32))


class Piece(NamedTuple):
    """Articles of one cluster that a clustering step keeps together."""

    size: int
    sample: list[Entry]
    """The latest of them."""
    entries: Callable[[], list[Entry]]
    """Returns all of them. It is called only if they move."""


class Partition:
    """Each article holds its cluster's label, in the attribute `level`."""

    def __init__(self, level: Literal["event", "story"], next_label: int) -> None:
        self._level, self._label_of = level, attrgetter(level)
        self.next_label = next_label
        self.members: dict[int, list[Entry]] = {}
        """By label, in order of serial."""
        self._over: defaultdict[int, set[int]] = defaultdict(set)
        """For each power of two from 16, the labels of the clusters that are at least so large."""

    def add(self, entry: Entry, label: int = 0) -> None:
        """Add an article to a cluster, or as a cluster of its own."""
        setattr(entry, self._level, label := label or self._new_label())
        insort(members := self.members.setdefault(label, []), entry, key=serial_of)
        if len(members) in _POWERS:
            self._over[len(members)].add(label)

    def remove(self, entry: Entry) -> None:
        members = self.members[label := self._label_of(entry)]
        if len(members) in _POWERS:
            self._over[len(members)].remove(label)
        del members[bisect_left(members, entry.serial, key=serial_of)]
        if not members:
            del self.members[label]

    def at_least(self, size: float) -> list[int]:
        """Return the labels of the clusters that have at least a size, which is 16 or more."""
        over = self._over[1 << int(size).bit_length() - 1]
        return sorted([label for label in over if len(self.members[label]) >= size])

    def moves(self, pieces: list[Piece], clusters: list[int]) -> list[tuple[Entry, int]]:
        """Return the articles whose label changes, and their new labels.

        `clusters` numbers the new cluster of each piece. New clusters are matched to old labels
        greedily, by the articles that they share; one with no match gets a new label.
        """
        before = [self._label_of(piece.sample[0]) for piece in pieces]
        shares = defaultdict[tuple[int, int], int](int)
        for piece, cluster, label in zip(pieces, clusters, before, strict=True):
            shares[cluster, label] += piece.size
        labels, taken = dict[int, int](), set[int]()
        for cluster, label in sorted(shares, key=shares.__getitem__, reverse=True):
            if cluster not in labels and label not in taken:
                labels[cluster] = label
                taken.add(label)
        moves: list[tuple[Entry, int]] = []
        for piece, cluster, old in zip(pieces, clusters, before, strict=True):
            if (new := labels.get(cluster) or labels.setdefault(cluster, self._new_label())) != old:
                moves += [(entry, new) for entry in piece.entries()]
        return moves

    def move(self, entry: Entry, label: int) -> None:
        self.remove(entry)
        self.add(entry, label)

    def _new_label(self) -> int:
        self.next_label += 1
        return self.next_label - 1
