"""The clusters near some new articles, in the pieces that clustering may rearrange."""

from collections import defaultdict
from collections.abc import Container, Mapping
from itertools import islice

import numpy as np

from hotvent.analysis.events.partition import Partition, Piece
from hotvent.analysis.vectors.sparse import gram_matrix
from hotvent.analysis.windows.entries import Entry, cells_of, lengths_of

_SAMPLE = 64
"""The latest so many articles of a piece stand for all."""


class Neighbourhood:
    """The `near` clusters are given by label, each with whether it is reopened.

    The pieces are, in this order: each article of a reopened event, up to `singles`; each other
    near event, up to `in_events`; each other event of a reopened story, and the rest of each other
    story. `gram` holds the dot products of their sums, over `sizes` articles each.
    """

    def __init__(
        self,
        events: Partition,
        near_events: Mapping[int, bool],
        stories: Partition,
        near_stories: Mapping[int, bool],
    ) -> None:
        opened = (events.members[label] for label, reopened in near_events.items() if reopened)
        self.pieces = pieces = [_whole([entry]) for members in opened for entry in members]
        self.singles = len(pieces)
        pieces += [_whole(events.members[n]) for n, opened in near_events.items() if not opened]
        self.in_events, taken = len(pieces), defaultdict[int, int](int)
        for label in near_events:
            taken[events.members[label][0].story] += len(events.members[label])
        for label, reopened in near_stories.items():
            members = stories.members[label]
            if reopened:
                others = {entry.event: None for entry in members if entry.event not in near_events}
                pieces += [_whole(events.members[event]) for event in others]
            elif size := len(members) - taken[label]:
                pieces.append(_rest(members, size, near_events))

        self.sizes = [len(piece.sample) for piece in pieces]
        vectors = [b"".join([entry.vector for entry in piece.sample]) for piece in pieces]
        cells, owners = cells_of(vectors), np.arange(len(pieces)).repeat(lengths_of(vectors))
        self.gram = gram_matrix(owners, cells["dimension"], cells["weight"], len(pieces))

    def grouped(self, groups: list[int]) -> tuple[dict[int, int], dict[int, list[Entry]]]:
        """Return the size of each group of pieces, and a sample of its articles."""
        sizes, samples = dict.fromkeys(groups, 0), {group: list[Entry]() for group in groups}
        for piece, group in zip(self.pieces, groups, strict=True):
            sizes[group] += piece.size
            samples[group] += piece.sample
        return sizes, samples


def _whole(entries: list[Entry]) -> Piece:
    return Piece(len(entries), entries[-_SAMPLE:], entries.copy)


def _rest(story: list[Entry], size: int, events: Container[int]) -> Piece:
    """Return what a story has outside some events, without passing over all of it."""
    newest = (entry for entry in reversed(story) if entry.event not in events)
    sample = list(islice(newest, min(size, _SAMPLE)))
    return Piece(size, sample, lambda: [entry for entry in story if entry.event not in events])
