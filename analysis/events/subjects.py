"""Joins the sides of a story that fills the stream. They may share little but its name."""

from collections.abc import Iterator

import numpy as np

from hotvent.analysis.arrays import evenly
from hotvent.analysis.events.neighbourhood import Neighbourhood
from hotvent.analysis.events.partition import LARGE
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.records import as_meant
from hotvent.analysis.text.keys import word_in
from hotvent.analysis.windows.burst import expected_of
from hotvent.analysis.windows.entries import Entry, cells_of
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.store import Update

_SHORTEST_BYTES, _READ = 4, 20
_HOST_SHARE, _SIDE_SHARE, _OWN_SHARE = 0.05, 0.5, 0.5


def join_by_subject(
    near: Neighbourhood, stories: list[int], update: Update, parameters: Parameters
) -> list[int]:
    """Return a new story for each piece.

    The largest story may be a large share of the day. Its subjects are then the bursting words that
    are in most of its headlines, or mostly its own. It takes in each story that has a subject in
    half of its headlines, even inside a #hashtag.
    """
    least = max(LARGE, parameters.subject_share * len(update.day))
    if sum([piece.size for piece in near.pieces]) <= least:
        return stories
    sizes, members = near.grouped(stories)
    sample = members.pop(host := max(sizes, key=sizes.__getitem__))
    if not members or sizes[host] < least:
        return stories
    words = list(_subjects(sample, sizes[host], update.frequencies, parameters))
    joining = {story for story, own in members.items() if words and _is_about(own, words)}
    return [host if story in joining else story for story in stories]


def _is_about(story: list[Entry], words: list[str]) -> bool:
    rows = as_meant(entry.row for entry in evenly(story, _READ))
    headlines = [row.folded[: len(row.headline)] for row in rows]
    held = sum([any(map(headline.__contains__, words)) for headline in headlines])
    return held >= _SIDE_SHARE * len(rows)


def _subjects(
    sample: list[Entry], size: int, frequencies: Frequencies, parameters: Parameters
) -> Iterator[str]:
    cells = cells_of([entry.vector for entry in sample])
    slots, uses = np.unique(cells["slot"][cells["in_headline"] > 0], return_counts=True)
    shares = uses / len(sample)
    slots, shares = slots[shares >= _HOST_SHARE], shares[shares >= _HOST_SHARE]
    counts = frequencies.of_slots(slots)
    wanted = (shares >= _SIDE_SHARE) | (shares * size >= _OWN_SHARE * counts.day)
    expected = expected_of(counts, frequencies.prior_frequency(slots))
    wanted &= (counts.day >= LARGE) & (counts.day >= parameters.subject_burst * expected)
    rows = as_meant(entry.row for entry in sample)
    for key in frequencies.keys(slots[wanted]).tolist():
        words = (word_in(row.tokens[: 8 * row.headline_tokens], row.folded, key) for row in rows)
        if len((word := next(filter(None, words), "")).encode()) >= _SHORTEST_BYTES:
            yield word
