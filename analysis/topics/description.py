"""A topic's description: its label, aspects and summary."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Mask, spread
from hotvent.analysis.events.story import Story
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Aspect, Sentence
from hotvent.analysis.summaries.aspects import AspectCluster, aspect_clusters, numbered, terms_of
from hotvent.analysis.summaries.labels import best_label
from hotvent.analysis.summaries.story import StorySample, choose_label
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import serial_of

Summarizer = Callable[[StorySample, str, ZoneInfo], list[Sentence]]

_ASPECT_IDS = 50
_READ = 12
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
    """Tells whether a headline is blocked, and so must not be quoted."""

    def describe(self, story: Story, name: str, label: str, day: Day) -> Description:
        """Describe a story, keeping its present `label` while that fits."""
        rows, clusters = story.rows, []
        if len(rows) >= _ASPECTS_FROM:
            times = np.array([row.time for row in rows])
            clusters = aspect_clusters(story.matrix(), times, _MOST_ASPECTS, _CLUSTERED)
        wanted = {int(cluster.central[0]) for cluster in clusters}
        wanted.add(present if (present := _source_of(label, rows)) is not None else len(rows) - 1)
        # A quote from the oldest of many would soon expire, and have the story described again.
        first = len(rows) // 8 if len(rows) > _CLUSTERED else 0
        read = sorted({*(first + spread(len(rows) - first, _READ)).tolist(), *wanted})
        read = [place for place in read if not self.is_blocked(rows[place].headline)] or read
        established = np.array(day.established(rows))
        sample = StorySample(
            articles=[rows[place] for place in read],
            typicality=story.typicality()[read].tolist(),
            aspects=numbered(clusters, len(rows))[read],
            established=established[read].tolist(),
            name=fold(name),
        )
        label = choose_label(sample, label)
        summary = self.summarize(sample, label, self.zone)
        serials = list(map(serial_of, story.entries))
        members = [
            sorted(map(serials.__getitem__, cluster.members.tolist())) for cluster in clusters
        ]
        aspects = [
            _aspect(story, cluster, established, latest_ids(own, day))
            for cluster, own in zip(clusters, members, strict=True)
        ]
        ids = {sentence.id for sentence in summary}
        quoted: list[int | None] = [place for place in read if rows[place].id in ids]
        quoted += [_source_of(text, rows) for text in (label, *(each.label for each in aspects))]
        return Description(
            label,
            summary,
            aspects,
            members=members,
            quoted={serials[place]: rows[place].id for place in quoted if place is not None},
        )


def latest_ids(serials: list[int], day: Day) -> list[str]:
    return [day.entries[serial].row.id for serial in serials[-_ASPECT_IDS:]]


def _source_of(label: str, rows: Sequence[TermRow]) -> int | None:
    """Return the place of the last article whose headline holds a label."""
    text, places = label.removesuffix("…"), reversed(range(len(rows)))
    return next((place for place in places if text in rows[place].headline), None) if text else None


def _aspect(story: Story, cluster: AspectCluster, established: Mask, ids: list[str]) -> Aspect:
    rows = story.rows
    known = cluster.central[established[cluster.central]]
    central = [rows[place] for place in (known if len(known) else cluster.central).tolist()]
    label = best_label(row.headline for row in central)
    row = central[_source_of(label, central) or 0]
    tokens = np.frombuffer(row.tokens, "<u8")[: row.headline_tokens]
    return Aspect(
        label=label,
        terms=terms_of(cluster, story.keys, row.headline, tokens),
        article_count=len(cluster.members),
        article_ids=ids,
    )
