"""The clusters near some new articles, cut into the pieces that clustering may rearrange."""

from collections import defaultdict
from collections.abc import Container, Mapping
from itertools import islice

import numpy as np

from hotvent.analysis.events.partition import Partition, Piece
from hotvent.analysis.vectors.sparse import gram_matrix
from hotvent.analysis.windows.entries import Entry, cells_of, lengths_of

_SAMPLE = 64
"""A piece is represented by at most this many of its latest articles."""


class Neighbourhood:
    """The `near` clusters are given by label, each with whether it is reopened: split again.

    `pieces` holds, in this order:

    - up to index `singles`, each article of a reopened event;
    - up to index `in_events`, each near event that is not reopened;
    - each other event of a reopened story, and the rest of each story that is not reopened.

    `gram` holds the dot products of the sums of their samples, which have `sizes` articles.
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

    def samples(self, clusters: list[int]) -> dict[int, list[Entry]]:
        """Given each piece's cluster, return a sample of each cluster. A small one is whole."""
        samples = {cluster: list[Entry]() for cluster in clusters}
        for piece, cluster in zip(self.pieces, clusters, strict=True):
            samples[cluster] += piece.sample
        return samples


def _whole(entries: list[Entry]) -> Piece:
    return Piece(len(entries), entries[-_SAMPLE:], entries.copy)


def _rest(story: list[Entry], size: int, events: Container[int]) -> Piece:
    """Return what a story has outside some events, without passing over all of it."""
    newest = (entry for entry in reversed(story) if entry.event not in events)
    sample = list(islice(newest, min(size, _SAMPLE)))
    return Piece(size, sample, lambda: [entry for entry in story if entry.event not in events])
