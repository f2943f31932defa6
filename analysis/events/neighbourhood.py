"""The clusters near some new articles, in the pieces that clustering may rearrange."""

from collections.abc import Mapping

import numpy as np

from hotvent.analysis.events.partition import Partition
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
        self.pieces = pieces = [[entry] for members in opened for entry in members]
        self.singles = len(pieces)
        pieces += [events.members[label] for label, opened in near_events.items() if not opened]
        self.in_events = len(pieces)
        for label, reopened in near_stories.items():
            rest = [entry for entry in stories.members[label] if entry.event not in near_events]
            if reopened:
                pieces += [events.members[event] for event in {e.event: None for e in rest}]
            elif rest:
                pieces.append(rest)

        self.sizes = [min(len(piece), _SAMPLE) for piece in pieces]
        vectors = [b"".join([entry.vector for entry in piece[-_SAMPLE:]]) for piece in pieces]
        cells, owners = cells_of(vectors), np.arange(len(pieces)).repeat(lengths_of(vectors))
        self.gram = gram_matrix(owners, cells["dimension"], cells["weight"], len(pieces))


def members_of(pieces: list[list[Entry]], groups: list[int]) -> dict[int, list[Entry]]:
    """Return the articles of each group of pieces."""
    members: dict[int, list[Entry]] = {group: [] for group in groups}
    for piece, group in zip(pieces, groups, strict=True):
        members[group] += piece
    return members
