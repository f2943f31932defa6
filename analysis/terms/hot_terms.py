"""The figures that are published with a term."""

from collections.abc import Callable
from typing import NamedTuple

from hotvent.analysis.snapshots import Evidence, HotTerm, Sentence
from hotvent.analysis.text.characters import fold
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.frequencies import WordCounts


class Name(NamedTuple):
    """A word or phrase as written, and the key of the word in it whose counts are used for it."""

    text: str
    key: int


class RankedName(NamedTuple):
    """A name that a method has ranked, before its counts are added."""

    name: Name
    score: float
    attention_factor: float
    topic_id: str | None = None
    time_factor: float | None = None
    """Given only by `method=paper`; the default's is one plus the z-score."""


def hot_term(
    ranked_name: RankedName, counts: WordCounts, copies: int = 0, estimated: bool = False
) -> HotTerm:
    """Add its counts to a name. The day's `copies` are shown, but left out of the z-score."""
    burst = burst_of(counts)
    time_factor = 1 + burst.z_score if ranked_name.time_factor is None else ranked_name.time_factor
    return HotTerm(
        term=ranked_name.name.text,
        score=round(ranked_name.score, 3),
        topic_id=ranked_name.topic_id,
        time_factor=round(time_factor, 3),
        attention_factor=round(ranked_name.attention_factor, 3),
        articles=counts.day + copies,
        expected=round(burst.expected, 2),
        counts=[*counts.windows[:-1], counts.windows[-1] + copies],
        estimated=estimated,
    )


def evidence_of(
    term: str, listed: list[HotTerm], unlisted: Callable[[], HotTerm], examples: list[Sentence]
) -> Evidence:
    """Return a term's figures from the hot list if it is there, and else those of `unlisted`."""
    rank = next((n for n, hot in enumerate(listed, 1) if fold(hot.term) == fold(term)), None)
    figures = listed[rank - 1] if rank else unlisted()
    return Evidence(
        term=figures, rank=rank, burst=round(figures.time_factor - 1, 3), examples=examples
    )
