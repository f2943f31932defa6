"""Joins the sides of a story that fills the stream. They may share little but its name."""

from collections.abc import Iterator

import numpy as np

from hotvent.analysis.arrays import Ints, bounds_of, sum_by, tallied
from hotvent.analysis.parameters import Parameters
from hotvent.analysis.records import as_meant
from hotvent.analysis.summaries.aspects import spread
from hotvent.analysis.text.keys import LONGEST, length_of
from hotvent.analysis.windows.burst import lasting_burst_of
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.frequencies import Frequencies

FEWEST_ARTICLES = 20
_SHORTEST_BYTES, _READ = 4, 200
_HOST_SHARE, _SIDE_SHARE, _OWN_SHARE = 0.05, 0.5, 0.5


def join_by_subject(
    day: Articles, places: Ints, stories: Ints, frequencies: Frequencies, parameters: Parameters
) -> Ints:
    """Return new labels for the `stories` of some articles, which are numbered from 0.

    The largest may be a large share of the day. Its subjects are then the bursting words that are
    in most of its headlines, or mostly its own. It takes in each story that has a subject in half
    of its headlines, even inside a #hashtag.
    """
    sizes = np.bincount(stories)
    if len(sizes) < 2 or sizes[host := sizes.argmax()] < max(
        FEWEST_ARTICLES, parameters.subject_share * len(day)
    ):
        return stories
    if not (words := list(_subjects(day, places[stories == host], frequencies, parameters))):
        return stories
    others = (stories != host).nonzero()[0]
    rows = as_meant(day.entries[place].row for place in places.take(others).tolist())
    held = [any(row.folded.find(w, 0, len(row.headline)) >= 0 for w in words) for row in rows]
    joins = sum_by(stories.take(others), np.array(held), len(sizes)) >= _SIDE_SHARE * sizes
    return np.where(joins.take(stories), host, stories)


def _subjects(
    day: Articles, places: Ints, frequencies: Frequencies, parameters: Parameters
) -> Iterator[str]:
    size, places = len(places), places.take(spread(len(places), _READ))
    cells = day.cells_of(places)[0]
    slots, uses = tallied(day.cells.slots.take(cells[day.cells.in_headline.take(cells)]))
    shares = uses / len(places)
    slots, shares = slots[shares >= _HOST_SHARE], shares[shares >= _HOST_SHARE]
    counts = frequencies.of_slots(slots)
    wanted = (shares >= _SIDE_SHARE) | (shares * size >= _OWN_SHARE * counts.day)
    wanted &= counts.day >= FEWEST_ARTICLES
    expected = lasting_burst_of(counts, frequencies.prior_idf(slots)).expected
    wanted &= counts.day >= parameters.subject_burst * expected
    for key in frequencies.keys(slots[wanted]).tolist():
        for row in as_meant(day.entries[place].row for place in places.tolist()):
            tokens = np.frombuffer(row.tokens, "<u8")
            if len(found := (tokens[: row.headline_tokens] == key).nonzero()[0]):
                start = bounds_of(length_of(tokens[: found[0]]))[-1]
                word = row.folded[start : start + (key & LONGEST)]
                if len(word.encode()) >= _SHORTEST_BYTES:
                    yield word
                break
