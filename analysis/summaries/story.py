"""The label and summary of a story in the live feed, from the heads of some of its articles."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Sentence
from hotvent.analysis.summaries.labels import best_label
from hotvent.analysis.summaries.passages import Passage, article_passages, post_passage
from hotvent.analysis.summaries.picking import Quotes, pick, pick_as_published
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.lexicon import Lexicon, prior_idf

_SENTENCES, _QUOTED = 3, 6
_QUOTED_CHARACTERS, _PASSAGES = 500, 4


class Coverage(NamedTuple):
    """What is read of a story."""

    articles: Sequence[TermRow]
    """At most 40 of its articles, in order of time, the latest included."""
    typicality: Floats
    """Each one's cosine with the story's centroid."""
    aspects: Ints
    """Each one's aspect, from 1, or 0 if it has none."""
    established: Mask
    """Whether its source had a record in the stream before this story."""
    name: str
    """The story's hot term, if it has one."""


def choose_label(coverage: Coverage, label: str) -> str:
    """Return the headline that best tells a story. The present `label` stays while it fits."""
    if label and any(label.removesuffix("…") in row.headline for row in coverage.articles):
        return label
    headlines = [coverage.articles[place].headline for place in _most_typical(coverage)]
    return best_label(headlines) or headlines[0]


def choose_summary(
    coverage: Coverage, label: str, lexicon: Lexicon, zone: ZoneInfo
) -> list[Sentence]:
    """Return a few sentences that tell a story, in order of time."""
    quotes, sentences = _quotes(coverage, zone)
    picked = pick(quotes, _count(coverage), lambda keys: (prior_idf(keys), lexicon.is_stop(keys)))
    return [sentences[place] for place in picked]


def choose_summary_as_published(
    coverage: Coverage, label: str, lexicon: Lexicon, zone: ZoneInfo
) -> list[Sentence]:
    """Return the sentences of highest weight in Lei's eq. 13, from each aspect in turn."""
    quotes, sentences = _quotes(coverage, zone)
    return [sentences[place] for place in pick_as_published(quotes, _count(coverage))]


def quote(row: TermRow, text: str, zone: ZoneInfo) -> Sentence:
    published_at = datetime.fromtimestamp(row.time, zone)
    return Sentence(id=row.id, text=text, source=row.source, published_at=published_at, url=row.url)


def _count(coverage: Coverage) -> int:
    return max(min(_SENTENCES, len(coverage.articles)), int(coverage.aspects.max()) + 1)


def _most_typical(coverage: Coverage) -> list[int]:
    places: list[int] = np.argsort(-coverage.typicality, kind="stable")[:_QUOTED].tolist()
    return places


def _quotes(coverage: Coverage, zone: ZoneInfo) -> tuple[Quotes, list[Sentence]]:
    articles, quoted = coverage.articles, sorted(_most_typical(coverage))
    found = [(place, *passage) for place in quoted for passage in _passages(articles[place])]
    places, texts, tokens, passages = zip(*found, strict=True)
    authors = [articles[place].author for place in places]
    quotes = Quotes(
        tokens=np.concatenate(tokens),
        bounds=bounds_of([len(keys) for keys in tokens]),
        merits=np.array([passage.merit for passage in passages]),
        votes=np.array([passage.votes for passage in passages], float),
        followers=np.array([author.followers if author else 0 for author in authors], float),
        aspects=coverage.aspects[list(places)],
    )
    return quotes, [quote(articles[p], text, zone) for p, text in zip(places, texts, strict=True)]


@lru_cache(maxsize=512)  # a story is described again with each new article
def _passages(row: TermRow) -> list[tuple[str, Keys, Passage]]:
    text = f"{row.headline}\n{row.lead[:_QUOTED_CHARACTERS]}"
    passages = (
        list(islice(article_passages(text, len(row.headline)), _PASSAGES)) if row.lead else []
    )
    passages = passages or [post_passage(row.headline)]
    tokens = np.frombuffer(row.tokens, "<u8")[: len(text)]
    spans = bounds_of(length_of(tokens)).searchsorted([passage[:2] for passage in passages])
    return [
        (text[passage.start : passage.end], tokens[first:last], passage)
        for passage, (first, last) in zip(passages, spans.tolist(), strict=True)
    ]
