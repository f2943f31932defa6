"""What a reader is told of a story: its label, aspects and summary."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Mask, spread
from hotvent.analysis.events.story import Story
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Aspect, Sentence
from hotvent.analysis.summaries.aspects import Side, numbered, sides_of, terms_of
from hotvent.analysis.summaries.labels import best_label
from hotvent.analysis.summaries.story import StorySample, choose_label
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import serial_of

Summarizer = Callable[[StorySample, str, ZoneInfo], list[Sentence]]

ASPECT_IDS = 50
_READ = 30
_MOST_ASPECTS, _ASPECTS_FROM, _CLUSTERED = 5, 12, 120


class Description(NamedTuple):
    label: str
    summary: list[Sentence]
    aspects: list[Aspect]
    members: list[list[int]]
    """The serials in each aspect."""
    quoted: dict[int, str]
    """The ids of the articles whose words it shows, by serial."""


class Describer(NamedTuple):
    summarize: Summarizer
    lexicon: Lexicon
    zone: ZoneInfo
    is_blocked: Callable[[str], bool]
    """Tells a headline that must not stand for a story."""

    def describe(self, story: Story, name: str, label: str, day: Day) -> Description:
        """Describe a story, keeping its present `label` while that fits."""
        rows, sides = story.rows, []
        if len(rows) >= _ASPECTS_FROM:
            times = np.array([row.time for row in rows])
            sides = sides_of(story.matrix(), times, _MOST_ASPECTS, _CLUSTERED)
        wanted = {_source_of(label, rows) or 0, *(int(side.central[0]) for side in sides)}
        read = sorted({*spread(len(rows), _READ - len(wanted)).tolist(), *wanted})
        read = [place for place in read if not self.is_blocked(rows[place].headline)] or read
        established = np.array(day.established(rows))
        sample = StorySample(
            articles=[rows[place] for place in read],
            typicality=story.typicality()[read].tolist(),
            aspects=numbered(sides, len(rows))[read],
            established=established[read].tolist(),
            name=fold(name),
        )
        label = choose_label(sample, label)
        summary = self.summarize(sample, label, self.zone)
        aspects = [_aspect(story, side, established) for side in sides]
        ids = {sentence.id for sentence in summary}
        quoted: list[int | None] = [place for place in read if rows[place].id in ids]
        quoted += [_source_of(text, rows) for text in (label, *(each.label for each in aspects))]
        serials = list(map(serial_of, story.entries))
        return Description(
            label,
            summary,
            aspects,
            members=[[serials[place] for place in side.members.tolist()] for side in sides],
            quoted={serials[place]: rows[place].id for place in quoted if place is not None},
        )


def _source_of(label: str, rows: Sequence[TermRow]) -> int | None:
    """Return the place of the first article whose headline holds a label."""
    text = label.removesuffix("…")
    return next((place for place, row in enumerate(rows) if text and text in row.headline), None)


def _aspect(story: Story, side: Side, established: Mask) -> Aspect:
    rows = story.rows
    known = side.central[established[side.central]]
    central = [rows[place] for place in (known if len(known) else side.central).tolist()]
    label = best_label(row.headline for row in central)
    row = central[_source_of(label, central) or 0]
    tokens = np.frombuffer(row.tokens, "<u8")[: row.headline_tokens]
    return Aspect(
        label=label,
        terms=terms_of(side, story.keys, row.headline, tokens),
        article_count=len(side.members),
        article_ids=[rows[place].id for place in side.members[-ASPECT_IDS:].tolist()],
    )
