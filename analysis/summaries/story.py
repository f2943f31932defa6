"""The label and summary of a story in the live feed, from some of its headlines and leads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from math import sqrt
from statistics import median_low
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Ints, bounds_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Sentence
from hotvent.analysis.summaries.consensus import TINY, Rated, rated_excerpts, sum_over
from hotvent.analysis.summaries.excerpts import excerpts_of, head_of
from hotvent.analysis.summaries.picking import REPEAT, Quotes, pick_as_published
from hotvent.analysis.text.keys import length_of

_SENTENCES = 3
_STILL_FITS = 0.85
"""A label stays while it has this share of the best headline's score."""
_UNNAMED = 0.75
"""The factor for an excerpt without the story's hot term."""
_HEADLINE = 0.75
"""The factor for a headline in a summary, since a sentence also says when and where."""
_HEADLINE_RESTATES, _SENTENCE_RESTATES = 0.75, 0.85
"""An excerpt adds nothing to the label if the label has this share of its content."""
_LAST_RESORT = 1e-3
_LATE_OPENING = 0.2
"""The penalty for opening with the newest article, since nothing older may follow that."""
_ON_TOPIC, _TYPICAL = 0.5, 0.8
"""What follows the opening needs this share of the best headline's relevance, as does its own
headline, and this share of the median typicality. Both leave out unrelated text."""
_OF_LABEL = 1 / 3
"""It also needs this share of the label's own relevance: a story may mix two subjects."""
_TRUSTED = 0.5
_AWKWARD = 0.7
"""The merit of a headline with a fault; a sentence that needs its context has less."""
_SAME_ARTICLE, _SAME_ASPECT = 0.5, 0.7


@dataclass(frozen=True)
class StorySample:
    """The articles of a story from which its label and summary are chosen."""

    articles: Sequence[TermRow]
    """Some of its articles, in order of time, the latest included."""
    typicality: Sequence[float]
    """Each one's cosine with the story's centroid."""
    aspects: Ints
    """Each one's aspect, from 1, or 0 if it has none."""
    established: Sequence[bool]
    """Whether its source has at least two articles in the day outside this story."""
    name: str
    """The story's hot term, folded, if it has one."""

    @cached_property
    def excerpts(self) -> list[Rated]:
        return list(rated_excerpts(self.articles, self.typicality, self.established))

    @cached_property
    def labels(self) -> list[Rated]:
        """The label of each article."""
        return [each for each in self.excerpts if each.is_label]

    def score(self, rated: Rated, brevity: float) -> float:
        """Return how well an excerpt says what the story's headlines agree on:

        relevance × typicality^0.7 × (support + 0.1)^0.3 × merit × trust / (content + 2)^brevity

        `Rated` defines the factors. The formula is Hotvent's own.
        """
        typicality = max(self.typicality[rated.article], 0.01)
        agreement = rated.relevance * typicality**0.7 * (rated.support + 0.1) ** 0.3
        named = 1 if self.name in rated.excerpt.folded else _UNNAMED
        standing = rated.excerpt.merit * rated.trust * named
        return float(agreement * standing / (rated.content + 2) ** brevity)


def choose_label(story: StorySample, label: str) -> str:
    """Return the headline that best tells a story. The present `label` stays while it fits."""
    scores = [story.score(each, brevity=0.3) for each in story.labels]
    labels, least = [each.excerpt.text for each in story.labels], _STILL_FITS * max(scores)
    fits = any(text == label and score >= least for text, score in zip(labels, scores, strict=True))
    return label if fits else labels[_best(scores)]


def choose_summary(story: StorySample, label: str, zone: ZoneInfo) -> list[Sentence]:
    """Return a few sentences in order of time: who did what, what followed, and the latest turn."""
    excerpts = story.excerpts
    said = next((each.excerpt.terms for each in excerpts if each.excerpt.text == label), {})
    scores = [story.score(e, brevity=0.2) * (_HEADLINE if e.is_label else 1) for e in excerpts]
    poor = [_is_poor(each, said) for each in excerpts]
    news = [sum_over(each.voted, said) + TINY for each in excerpts]
    fitness = _as_opening(story, news, poor)
    opening = _best([score * fit for score, fit in zip(scores, fitness, strict=True)])
    sequels = {
        place: scores[place]
        for place in _on_topic(story, news)
        if not poor[place] and excerpts[place].article >= excerpts[opening].article
    }
    picked = [
        excerpts[place] for place in sorted(_with_sequels(story, opening, sequels, set(said)))
    ]
    return [quote(story.articles[each.article], each.excerpt.text, zone) for each in picked]


def choose_summary_as_published(story: StorySample, label: str, zone: ZoneInfo) -> list[Sentence]:
    """Return the sentences of highest weight in Lei's eq. 13, from each aspect in turn."""
    places, tokens = dict[str, int](), []
    for place, excerpts in enumerate(map(excerpts_of, story.articles)):
        head = head_of(row := story.articles[place])
        keys = np.frombuffer(row.tokens, "<u8")[: len(head)]
        edges = bounds_of(length_of(keys))
        for text, *_ in excerpts.passages:
            if text not in places:
                places[text], start = place, head.find(text.removesuffix("…"))
                tokens.append(keys[slice(*edges.searchsorted([start, start + len(text)]))])
    texts, rows = list(places), [story.articles[place] for place in places.values()]
    quotes = Quotes(
        tokens=np.concatenate(tokens),
        bounds=bounds_of([len(keys) for keys in tokens]),
        merits=np.ones(len(rows)),
        votes=np.ones(len(rows)),
        followers=np.array([row.author.followers if row.author else 0 for row in rows], float),
        aspects=story.aspects[list(places.values())],
    )
    count = max(min(_SENTENCES, len(story.articles)), int(story.aspects.max()) + 1)
    return [quote(rows[place], texts[place], zone) for place in pick_as_published(quotes, count)]


def quote(row: TermRow, text: str, zone: ZoneInfo) -> Sentence:
    published_at = datetime.fromtimestamp(row.time, zone)
    return Sentence(id=row.id, text=text, source=row.source, published_at=published_at, url=row.url)


def _is_poor(rated: Rated, label: dict[int, float]) -> bool:
    """Tell whether an excerpt is cut short, or adds nothing to the label's terms."""
    most = _HEADLINE_RESTATES if rated.is_label else _SENTENCE_RESTATES
    restated = sum_over(rated.excerpt.terms, label) / rated.content
    return restated >= most or rated.excerpt.text.endswith("…")


def _as_opening(story: StorySample, news: list[float], poor: list[bool]) -> Iterator[float]:
    """Yield each excerpt's factor as the opening sentence:

        lead share² × √(news × (verb relevance + 0.2 × the best)) × earliness × penalty

    The lead share is how much of its own headline it restates, and `news` its relevance over the
    terms of the topic's label.
    """
    verbs = 0.2 * max([each.verb_relevance for each in story.excerpts])
    trusted = _TRUSTED * max([each.trust for each in story.excerpts])
    for each, own_news, is_poor in zip(story.excerpts, news, poor, strict=True):
        lead_share = each.own_relevance / story.labels[each.article].own_relevance
        earliness = 1 - _LATE_OPENING * each.article / len(story.articles)
        # Repeating the label is penalised less than quoting an untrusted source.
        penalty = _LAST_RESORT ** (is_poor + 2 * (each.trust < trusted))
        yield lead_share**2 * sqrt(own_news * (each.verb_relevance + verbs)) * earliness * penalty


def _on_topic(story: StorySample, news: list[float]) -> Iterator[int]:
    """Yield the places of the excerpts that may follow the opening."""
    labels = story.labels
    relevant = _ON_TOPIC * max([e.relevance_to_others * (e.trust >= _TRUSTED) for e in labels])
    typical, least_news = _TYPICAL * median_low(story.typicality), _OF_LABEL * max(news)
    for place, each in enumerate(story.excerpts):
        if (
            news[place] >= least_news
            and min(each.relevance_to_others, labels[each.article].relevance_to_others) >= relevant
            and story.typicality[each.article] >= typical
            and each.trust >= _TRUSTED
            and each.excerpt.merit > _AWKWARD
        ):
            yield place


def _with_sequels(
    story: StorySample, opening: int, scores: dict[int, float], said: set[int]
) -> list[int]:
    """Add excerpts greedily by `score × (1 − share of its content already said)`.

    This is a form of maximal marginal relevance (Carbonell and Goldstein 1998). The first is taken
    from the newest fifth of the articles.
    """
    picked, excerpts = [opening], story.excerpts
    scores.pop(opening, None)
    while len(picked) < _SENTENCES:
        last, gains = excerpts[picked[-1]], {}
        said.update(last.excerpt.terms)
        for place in scores:
            each = excerpts[place]
            known = sum_over(each.excerpt.terms, said) / each.content
            scores[place] *= _beside(story, each, last) if known < REPEAT else 0
            if scores[place]:
                gains[place] = scores[place] * (1 - known)
        if not gains:
            break
        places = list(gains)
        if len(picked) == 1:
            newest = excerpts[places[-1]].article - len(story.articles) // 5
            places = [place for place in places if excerpts[place].article >= newest]
        picked.append(places[_best([gains[place] for place in places])])
        scores = {place: scores[place] for place in gains if place != picked[-1]}
    return picked


def _beside(story: StorySample, rated: Rated, picked: Rated) -> float:
    """Return the factor on an excerpt's score once another is in the summary."""
    shared = sum_over(rated.excerpt.terms, picked.excerpt.terms)
    if shared >= REPEAT * min(rated.content, picked.content):
        return 0
    if rated.article == picked.article:  # a headline and its own article's sentence say one thing
        return 0 if rated.is_label or picked.is_label else _SAME_ARTICLE * _SAME_ASPECT
    return _SAME_ASPECT if story.aspects[rated.article] == story.aspects[picked.article] else 1


def _best(scores: list[float]) -> int:
    """Return the place of the first score that is the highest but for rounding."""
    least = max(scores) * (1 - 1e-7)
    return next(place for place, score in enumerate(scores) if score >= least)
