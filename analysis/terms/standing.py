"""The figures that are published with a term."""

from typing import NamedTuple

from hotvent.analysis.snapshots import HotTerm
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.frequencies import WordCounts


class Name(NamedTuple):
    """A word or phrase as written, and the key of the word in it whose history it shares."""

    text: str
    key: int


class Placing(NamedTuple):
    """A name on its way to the hot list."""

    name: Name
    score: float
    attention_factor: float
    topic_id: str | None = None
    time_factor: float | None = None
    """Given only by `method=paper`; the default's is one plus the z-score."""


def hot_term(
    placing: Placing, counts: WordCounts, copies: int = 0, estimated: bool = False
) -> HotTerm:
    """Put a placing together with its counts. The day's `copies` are shown, but are no evidence."""
    burst = burst_of(counts)
    time_factor = 1 + burst.z_score if placing.time_factor is None else placing.time_factor
    return HotTerm(
        term=placing.name.text,
        score=round(placing.score, 3),
        topic_id=placing.topic_id,
        time_factor=round(time_factor, 3),
        attention_factor=round(placing.attention_factor, 3),
        articles=counts.day + copies,
        expected=round(burst.expected, 2),
        counts=[*counts.windows[:-1], counts.windows[-1] + copies],
        estimated=estimated,
    )
