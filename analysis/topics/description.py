"""What a reader is told of a story: its label, aspects and summary."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Floats, Keys, sum_by
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Aspect, Sentence
from hotvent.analysis.summaries.aspects import Side, numbered, sides_of, spread, terms_of
from hotvent.analysis.summaries.labels import best_label
from hotvent.analysis.summaries.story import (
    Coverage,
    choose_label,
    choose_summary,
    choose_summary_as_published,
)
from hotvent.analysis.terms.profile import Group
from hotvent.analysis.terms.table import Table

_READ = 40
_MOST_ASPECTS, _ASPECTS_FROM, _CLUSTERED, _ASPECT_IDS = 4, 12, 120, 50


class Description(NamedTuple):
    label: str
    summary: list[Sentence]
    aspects: list[Aspect]


def describe(group: Group, label: str, zone: ZoneInfo, paper: bool) -> Description:
    """Describe a story, keeping its present `label` while that fits."""
    table, rows, articles = group.table, group.rows, group.articles
    sides = []
    if len(rows) >= _ASPECTS_FROM:
        sides = sides_of(group.profile.vectors[rows], table.times[rows], _MOST_ASPECTS, _CLUSTERED)
    read = spread(len(rows), _READ)
    if label and (holder := holder_of(label, articles)) is not None:
        read = np.union1d(read, [holder])
    coverage = Coverage(
        articles=[articles[place] for place in read.tolist()],
        typicality=_typicality(group)[read],
        aspects=numbered(sides, len(rows))[read],
        established=np.ones(len(read), np.bool_),
        name="",
    )
    label = choose_label(coverage, label)
    summarize = choose_summary_as_published if paper else choose_summary
    return Description(
        label=label,
        summary=summarize(coverage, label, table.memory.lexicon, zone),
        aspects=[_aspect(table, articles, side) for side in sides],
    )


def holder_of(label: str, articles: list[TermRow]) -> int | None:
    """Return the place of the first article whose headline holds a label."""
    text = label.removesuffix("…")
    return next((place for place, row in enumerate(articles) if text in row.headline), None)


def _typicality(group: Group) -> Floats:
    """Return each article's cosine with the centroid."""
    profile, cells, count = group.profile, group.cells, len(group.rows)
    values, owner = profile.values[cells], profile.row_of_cell[cells] - group.places.start
    products = sum_by(owner, values * profile.centroids.take(profile.pair_of_cell[cells]), count)
    cosines: Floats = products / np.sqrt(max(products.sum(), 1e-9))
    return cosines


def _aspect(table: Table, articles: list[TermRow], side: Side) -> Aspect:
    central = [articles[place] for place in side.central.tolist()]
    label = best_label(article.headline for article in central)
    row = central[holder_of(label, central) or 0]
    return Aspect(
        label=label,
        terms=terms_of(side, table.keys, row.headline, _tokens(row)[: row.headline_tokens]),
        article_count=len(side.members),
        article_ids=[articles[place].id for place in side.members[-_ASPECT_IDS:].tolist()],
    )


def _tokens(row: TermRow) -> Keys:
    return np.frombuffer(row.tokens, "<u8")
