"""The day's articles in disjoint clusters, whose labels last."""

from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import chain
from operator import attrgetter
from typing import Literal

from hotvent.analysis.windows.entries import Entry, serial_of

LARGE = 20


class Partition:
    """Each article holds its cluster's label, in the attribute `level`."""

    def __init__(self, level: Literal["event", "story"], next_label: int) -> None:
        self._level, self._label_of = level, attrgetter(level)
        self.next_label = next_label
        self.members: dict[int, list[Entry]] = {}
        """By label, in order of serial."""
        self._large: set[int] = set()

    def restore(self, entry: Entry) -> None:
        """Add the newest article under the label that it holds."""
        self.members.setdefault(label := self._label_of(entry), []).append(entry)
        if len(self.members[label]) == LARGE:
            self._large.add(label)

    def add(self, entry: Entry) -> None:
        """Add an article as a cluster of its own."""
        setattr(entry, self._level, label := self._new_label())
        self.members[label] = [entry]

    def remove(self, entry: Entry) -> None:
        members = self.members[label := self._label_of(entry)]
        del members[bisect_left(members, entry.serial, key=serial_of)]
        if not members:
            del self.members[label]
        if len(members) < LARGE:
            self._large.discard(label)

    def at_least(self, size: float) -> list[int]:
        """Return the labels of the `LARGE` clusters that have this size."""
        return sorted(label for label in self._large if len(self.members[label]) >= size)

    def regroup(self, pieces: list[list[Entry]], groups: list[int]) -> Counter[int]:
        """Make a cluster of each group, out of all the pieces of some present clusters.

        A label goes to the group with the most of its articles. Return how many articles came to
        or left each label.
        """
        moves, shares = Counter[int](), defaultdict[tuple[int, int], int](int)
        pieces_of = defaultdict[int, list[list[Entry]]](list)
        for piece, group in zip(pieces, groups, strict=True):
            shares[group, self._label_of(piece[0])] += len(piece)
            pieces_of[group].append(piece)
        labels, taken = dict[int, int](), set[int]()
        for group, label in sorted(shares, key=shares.__getitem__, reverse=True):
            if group not in labels and label not in taken:
                labels[group] = label
                taken.add(label)
        for group, own in pieces_of.items():
            label = labels[group] = labels.get(group) or self._new_label()
            for piece in own:
                if (before := self._label_of(piece[0])) != label:
                    moves[before] += len(piece)
                    moves[label] += len(piece)
                    for entry in piece:
                        setattr(entry, self._level, label)
        for label in moves:
            self.members.pop(label, None)
            self._large.discard(label)
        for group, label in labels.items():
            if label in moves:
                self.members[label] = sorted(chain(*pieces_of[group]), key=serial_of)
                if len(self.members[label]) >= LARGE:
                    self._large.add(label)
        return moves

    def _new_label(self) -> int:
        self.next_label += 1
        return self.next_label - 1
