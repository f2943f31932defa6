"""Merges into a dominant story the stories that name its subject, though their words differ."""

from collections.abc import Iterator

import numpy as np

from hotvent.analysis.arrays import evenly
from hotvent.analysis.events.neighbourhood import Neighbourhood
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.records import as_meant
from hotvent.analysis.text.keys import word_in
from hotvent.analysis.windows.burst import expected_of
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry, cells_of
from hotvent.analysis.windows.frequencies import Frequencies
from hotvent.analysis.windows.store import Update

_FEWEST_ARTICLES, _SHORTEST_BYTES = 20, 4
_READ_OF_DOMINANT, _READ = 200, 20
_DOMINANT_SHARE, _SIDE_SHARE, _OWN_SHARE = 0.05, 0.5, 0.5


def dominant_size(day: Day, parameters: Parameters) -> float:
    """Return the size from which an event or a story is dominant."""
    return max(_FEWEST_ARTICLES, parameters.subject_share * len(day))


def join_by_subject(
    near: Neighbourhood,
    stories: list[int],
    dominant: list[Entry],
    update: Update,
    parameters: Parameters,
) -> list[int]:
    """Return a new story for each piece, given the articles of the largest `dominant` story.

    Its subjects are the bursting words that are in half of its headlines, or that have half of
    the day's uses there. It absorbs each story that has a subject in half of its headlines, even
    inside a #hashtag.
    """
    pairs = zip(near.pieces, stories, strict=True)
    _, home = max(
        (piece.size, n) for piece, n in pairs if piece.sample[0].story == dominant[0].story
    )
    members = near.samples(stories)
    del members[home]
    words = list(_subjects(dominant, update.frequencies, parameters)) if members else []
    joining = {story for story, own in members.items() if words and _is_about(own, words)}
    return [home if story in joining else story for story in stories]


def _is_about(story: list[Entry], words: list[str]) -> bool:
    rows = as_meant(entry.row for entry in evenly(story, _READ))
    headlines = [row.folded[: len(row.headline)] for row in rows]
    held = sum([any(map(headline.__contains__, words)) for headline in headlines])
    return held >= _SIDE_SHARE * len(rows)


def _subjects(
    story: list[Entry], frequencies: Frequencies, parameters: Parameters
) -> Iterator[str]:
    sample = evenly(story, _READ_OF_DOMINANT)
    cells = cells_of([entry.vector for entry in sample])
    slots, uses = np.unique(cells["slot"][cells["in_headline"] > 0], return_counts=True)
    shares = uses / len(sample)
    slots, shares = slots[shares >= _DOMINANT_SHARE], shares[shares >= _DOMINANT_SHARE]
    counts = frequencies.of_slots(slots)
    wanted = (shares >= _SIDE_SHARE) | (shares * len(story) >= _OWN_SHARE * counts.day)
    expected = expected_of(counts, frequencies.prior_frequency(slots))
    wanted &= (counts.day >= _FEWEST_ARTICLES) & (counts.day >= parameters.subject_burst * expected)
    rows = as_meant(entry.row for entry in sample)
    for key in frequencies.keys(slots[wanted]).tolist():
        words = (word_in(row.tokens[: 8 * row.headline_tokens], row.folded, key) for row in rows)
        if len((word := next(filter(None, words), "")).encode()) >= _SHORTEST_BYTES:
            yield word
