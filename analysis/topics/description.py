"""What a reader is told of a story: its label, aspects and summary."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import hypot
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Keys, Mask, grouped, sum_by, sum_of_each
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Aspect, Sentence
from hotvent.analysis.summaries.aspects import Side, numbered, sides_of, spread, terms_of
from hotvent.analysis.summaries.labels import best_label
from hotvent.analysis.summaries.story import Coverage, choose_label
from hotvent.analysis.terms.evidence import has_record
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.topics.tracks import Centroid
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.frequencies import Frequencies

Summarizer = Callable[[Coverage, str, ZoneInfo], list[Sentence]]

ASPECT_IDS = 50
_READ, _CENTROID_TERMS = 30, 20
_MOST_ASPECTS, _ASPECTS_FROM, _CLUSTERED = 5, 12, 120


class Story:
    """A story's articles, in order of time, and their vectors."""

    def __init__(self, articles: Articles, frequencies: Frequencies) -> None:
        self.articles, self.frequencies = articles, frequencies
        self.serials: list[int] = articles.serials.tolist()

    @cached_property
    def keys(self) -> Keys:
        """The key of a word for each column of `vectors`."""
        keys = np.empty(self.vectors.shape[1], np.uint64)
        keys[self.vectors.indices] = self.frequencies.keys(self.articles.cells.slots)
        return keys

    @cached_property
    def vectors(self) -> csr_array:
        cells = self.articles.cells
        dimensions, columns = grouped(cells.dimensions.astype(np.int64))
        shape = len(self.articles), len(dimensions)
        return csr_array((cells.weights, columns, self.articles.bounds), shape)

    @cached_property
    def sums(self) -> Floats:
        return sum_by(self.vectors.indices, self.vectors.data)

    @cached_property
    def centroid(self) -> Centroid:
        best = (-self.sums).argsort(kind="stable")[:_CENTROID_TERMS]
        sums = self.sums.take(best).tolist()
        length = hypot(*sums) or 1
        return {key: s / length for key, s in zip(self.keys.take(best).tolist(), sums, strict=True)}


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

    def describe(self, story: Story, name: str, label: str, day: Articles) -> Description:
        """Describe a story, keeping its present `label` while that fits."""
        rows, sides = story.articles.rows, []
        if len(rows) >= _ASPECTS_FROM:
            times = story.articles.columns["time"]
            sides = sides_of(story.vectors, times, _MOST_ASPECTS, _CLUSTERED)
        wanted = {_source_of(label, rows) or 0, *(int(side.central[0]) for side in sides)}
        read = sorted({*spread(len(rows), _READ - len(wanted)).tolist(), *wanted})
        read = [place for place in read if not self.is_blocked(rows[place].headline)] or read
        established = has_record(story.articles, day)
        coverage = Coverage(
            articles=[rows[place] for place in read],
            typicality=_typicality(story)[read],
            aspects=numbered(sides, len(rows))[read],
            established=established[read],
            name=name,
        )
        label = choose_label(coverage, label)
        summary = self.summarize(coverage, label, self.zone)
        aspects = [_aspect(story, side, established) for side in sides]
        ids = {sentence.id for sentence in summary}
        quoted: list[int | None] = [place for place in read if rows[place].id in ids]
        quoted += [_source_of(text, rows) for text in (label, *(each.label for each in aspects))]
        return Description(
            label,
            summary,
            aspects,
            members=[[story.serials[place] for place in side.members.tolist()] for side in sides],
            quoted={story.serials[place]: rows[place].id for place in quoted if place is not None},
        )


def _source_of(label: str, rows: Sequence[TermRow]) -> int | None:
    """Return the place of the first article whose headline holds a label."""
    text = label.removesuffix("…")
    return next((place for place, row in enumerate(rows) if text and text in row.headline), None)


def _typicality(story: Story) -> Floats:
    vectors = story.vectors
    products = sum_of_each(vectors.data * story.sums.take(vectors.indices), story.articles.bounds)
    typicality: Floats = products / (np.sqrt(story.sums @ story.sums) or 1)
    return typicality


def _aspect(story: Story, side: Side, established: Mask) -> Aspect:
    rows = story.articles.rows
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
