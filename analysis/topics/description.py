"""What a reader is told of a story: its label, aspects and summary."""

from datetime import datetime
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Floats, Keys, Mask, bounds_of, sum_by
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Aspect, Sentence
from hotvent.analysis.summaries.aspects import Side, numbered, sides_of, spread, terms_of
from hotvent.analysis.summaries.labels import best_label
from hotvent.analysis.summaries.passages import Passage, article_passages, post_passage
from hotvent.analysis.summaries.picking import Quotes, pick, pick_as_published
from hotvent.analysis.terms.profile import Group
from hotvent.analysis.terms.table import Table
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.lexicon import Lexicon, prior_idf

_READ, _QUOTED = 40, 4
"""The articles that are read for the label, and the most typical, which are quoted."""
_SENTENCES = 3
_MOST_ASPECTS, _ASPECTS_FROM, _CLUSTERED, _ASPECT_IDS = 4, 12, 120, 50
_STILL_FITS = 0.6
"""A label stays while it fits the story this well, as a share of the best headline."""
_SHORT_HEADLINE = 5
_QUOTED_CHARACTERS, _PASSAGES = 500, 4


class Description(NamedTuple):
    label: str
    summary: list[Sentence]
    aspects: list[Aspect]


def describe(group: Group, label: str, zone: ZoneInfo, paper: bool) -> Description:
    """Describe a story, keeping its present `label` while that fits."""
    table, rows, articles = group.table, group.rows, group.articles
    label, typical = _label(group, label)
    sides = []
    if len(rows) >= _ASPECTS_FROM:
        sides = sides_of(group.profile.vectors[rows], table.times[rows], _MOST_ASPECTS, _CLUSTERED)
    quoted = sorted({*typical[:_QUOTED], *(p for side in sides for p in side.central[:2].tolist())})
    quotable = tuple(
        zip([articles[p] for p in quoted], numbered(sides, len(rows))[quoted].tolist(), strict=True)
    )
    return Description(
        label=label,
        summary=_summary(quotable, table.memory.lexicon, zone, paper),
        aspects=[_aspect(table, articles, side) for side in sides],
    )


def quote(row: TermRow, text: str, zone: ZoneInfo) -> Sentence:
    published_at = datetime.fromtimestamp(row.time, zone)
    return Sentence(id=row.id, text=text, source=row.source, published_at=published_at, url=row.url)


def _label(group: Group, label: str) -> tuple[str, list[int]]:
    """Return the label, and the places of the articles that were read, the most typical first."""
    articles, read = group.articles, spread(len(group.rows), _READ)
    # A label goes with its article: a withdrawn or corrected headline must not linger.
    holder = holder_of(label, articles) if label else None
    if holder is not None and len(read) < len(articles) and holder not in read:
        read = np.append(read, holder)
    typicality, fit = (scores[read] for scores in _typicality(group))
    typical = read[np.argsort(-typicality, kind="stable")].tolist()
    fit /= np.sqrt([articles[place].headline_tokens + _SHORT_HEADLINE for place in read.tolist()])
    if holder is None or fit[read == holder][0] < _STILL_FITS * fit.max():
        best = np.argsort(-fit, kind="stable")[: np.count_nonzero(fit >= 0.8 * fit.max())]
        label = best_label(articles[place].headline for place in read[best].tolist())
    return label or articles[typical[0]].headline, typical


def holder_of(label: str, articles: list[TermRow]) -> int | None:
    """Return the place of the first article whose headline holds a label."""
    text = label.removesuffix("…")
    return next((place for place, row in enumerate(articles) if text in row.headline), None)


def _typicality(group: Group) -> tuple[Floats, Floats]:
    """Return how much of the centroid each article holds, and how much its headline does."""
    profile, cells, count = group.profile, group.cells, len(group.rows)
    values, owner = profile.values[cells], profile.row_of_cell[cells] - group.places.start
    centroid = profile.centroids.take(profile.pair_of_cell[cells])
    # A headline is judged by the other articles, or its own rare words would speak for it.
    by_others = (centroid - 0.9 * values) * group.table.in_headline.take(profile.cells[cells])
    return sum_by(owner, values * centroid, count), sum_by(owner, by_others, count)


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


@lru_cache(maxsize=128)  # a story's most typical articles change less often than the story
def _summary(
    quotable: tuple[tuple[TermRow, int], ...], lexicon: Lexicon, zone: ZoneInfo, paper: bool
) -> list[Sentence]:
    """Pick sentences from some articles, each given with the number of its aspect."""
    articles, aspects = zip(*quotable, strict=True)
    found = [(place, *passage) for place, row in enumerate(articles) for passage in _passages(row)]
    places, texts, tokens, passages = zip(*found, strict=True)
    authors = [articles[place].author for place in places]
    quotes = Quotes(
        tokens=np.concatenate(tokens),
        bounds=bounds_of([len(keys) for keys in tokens]),
        merits=np.array([passage.merit for passage in passages]),
        votes=np.array([passage.votes for passage in passages], float),
        followers=np.array([author.followers if author else 0 for author in authors], float),
        aspects=np.array([aspects[place] for place in places]),
    )
    count = max(min(_SENTENCES, len(articles)), max(aspects) + 1)
    look_up = partial(_look_up, lexicon)
    picked = pick_as_published(quotes, count) if paper else pick(quotes, count, look_up)
    return [quote(articles[places[index]], texts[index], zone) for index in picked]


@lru_cache(maxsize=512)  # a story is described again with each new article
def _passages(row: TermRow) -> list[tuple[str, Keys, Passage]]:
    text = f"{row.headline}\n{row.lead[:_QUOTED_CHARACTERS]}"
    passages = (
        list(islice(article_passages(text, len(row.headline)), _PASSAGES)) if row.lead else []
    )
    passages = passages or [post_passage(row.headline)]
    tokens = _tokens(row)[: len(text)]
    spans = bounds_of(length_of(tokens)).searchsorted([passage[:2] for passage in passages])
    return [
        (text[passage.start : passage.end], tokens[first:last], passage)
        for passage, (first, last) in zip(passages, spans.tolist(), strict=True)
    ]


def _look_up(lexicon: Lexicon, keys: Keys) -> tuple[Floats, Mask]:
    return prior_idf(keys), lexicon.is_stop(keys)


def _tokens(row: TermRow) -> Keys:
    return np.frombuffer(row.tokens, "<u8")
