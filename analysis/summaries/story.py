"""The label and summary of a story in the live feed, from the heads of some of its articles."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import compress
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask, bounds_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Sentence
from hotvent.analysis.summaries.consensus import Consensus
from hotvent.analysis.summaries.excerpts import excerpts_of, head_of
from hotvent.analysis.summaries.picking import REPEAT, Quotes, pick_as_published
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.keys import length_of

_SENTENCES = 3
_STILL_FITS = 0.85
"""A label stays while it has this share of the best headline's score."""
_UNNAMED = 0.75
"""What is left to an excerpt without the story's hot term."""
_HEADLINE = 0.75
"""What is left to a headline in a summary, where a sentence also says when and where."""
_HEADLINE_RESTATES, _SENTENCE_RESTATES = 0.75, 0.85
"""An excerpt adds nothing to the label if the label has this share of its content."""
_LAST_RESORT = 1e-3
_LATE_OPENING = 0.2
"""The loss of the newest article as the opening, since nothing older may follow that."""
_ON_TOPIC, _TYPICAL = 0.5, 0.8
"""What follows the opening needs this share of the best headline's relevance, as does its own
headline, and this share of the median typicality. A cluster has strays, and an article asides."""
_OF_LABEL = 1 / 3
"""It also needs this share of the label's own relevance: a cluster may hold two stories."""
_TRUSTED = 0.5
_AWKWARD = 0.7
"""The merit of a headline with a fault; a sentence that leans on its context has less."""
_SAME_ARTICLE, _SAME_ASPECT = 0.5, 0.7


@dataclass(frozen=True)
class Coverage:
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

    @cached_property
    def consensus(self) -> Consensus:
        return Consensus(self.articles, self.typicality, self.established)


def choose_label(coverage: Coverage, label: str) -> str:
    """Return the headline that best tells a story. The present `label` stays while it fits."""
    consensus = coverage.consensus
    scores = _scores(coverage, consensus, brevity=0.3)[consensus.labels]
    labels = [consensus.texts[place] for place in consensus.labels.tolist()]
    fitting = compress(labels, scores >= _STILL_FITS * scores.max())
    return label if label in fitting else labels[_best(scores)]


def choose_summary(coverage: Coverage, label: str, zone: ZoneInfo) -> list[Sentence]:
    """Return a few sentences in order of time: who did what, what followed, and the latest turn."""
    consensus = coverage.consensus
    texts, articles = consensus.texts, consensus.articles
    labelled = [texts.index(label)] if label in texts else []
    scores = _scores(coverage, consensus, brevity=0.2)
    scores[consensus.labels] *= _HEADLINE
    restated = consensus.content_shared_with(labelled) / consensus.content
    poor = restated >= np.where(consensus.is_label, _HEADLINE_RESTATES, _SENTENCE_RESTATES)
    poor |= [text.endswith("…") for text in texts]
    # Even the label again is better than words that nobody bears out.
    doubtful = consensus.trust < _TRUSTED * consensus.trust.max()
    as_opening = _as_opening(consensus, labelled) * _LAST_RESORT ** (poor + 2 * doubtful)
    opening = _best(scores * as_opening)
    scores *= _on_topic(coverage, consensus, labelled) & ~poor & (articles >= articles[opening])
    picked = _with_sequels(opening, labelled, scores, coverage, consensus)
    return [quote(coverage.articles[articles[p]], texts[p], zone) for p in sorted(picked)]


def choose_summary_as_published(coverage: Coverage, label: str, zone: ZoneInfo) -> list[Sentence]:
    """Return the sentences of highest weight in Lei's eq. 13, from each aspect in turn."""
    places, tokens = dict[str, int](), []
    for place, excerpts in enumerate(excerpts_of(coverage.articles)):
        head = head_of(row := coverage.articles[place])
        keys = np.frombuffer(row.tokens, "<u8")[: len(head)]
        edges = bounds_of(length_of(keys))
        for text in excerpts.texts:
            if text not in places:
                places[text], start = place, head.find(text.removesuffix("…"))
                tokens.append(keys[slice(*edges.searchsorted([start, start + len(text)]))])
    texts, rows = list(places), [coverage.articles[place] for place in places.values()]
    quotes = Quotes(
        tokens=np.concatenate(tokens),
        bounds=bounds_of([len(keys) for keys in tokens]),
        merits=np.ones(len(rows)),
        votes=np.ones(len(rows)),
        followers=np.array([row.author.followers if row.author else 0 for row in rows], float),
        aspects=coverage.aspects[list(places.values())],
    )
    count = max(min(_SENTENCES, len(coverage.articles)), int(coverage.aspects.max()) + 1)
    return [quote(rows[place], texts[place], zone) for place in pick_as_published(quotes, count)]


def quote(row: TermRow, text: str, zone: ZoneInfo) -> Sentence:
    published_at = datetime.fromtimestamp(row.time, zone)
    return Sentence(id=row.id, text=text, source=row.source, published_at=published_at, url=row.url)


def _scores(coverage: Coverage, consensus: Consensus, brevity: float) -> Floats:
    """Score each excerpt by how well it says what the story's headlines agree on."""
    name = fold(coverage.name)
    named = [1 if name in text else _UNNAMED for text in consensus.folded]
    typicality = np.maximum(coverage.typicality, 0.01)[consensus.articles]
    agreement = consensus.relevance * typicality**0.7 * (consensus.support + 0.1) ** 0.3
    standing = consensus.merits * consensus.trust * named
    scores: Floats = agreement * standing / (consensus.content + 2) ** brevity
    return scores


def _as_opening(consensus: Consensus, labelled: list[int]) -> Floats:
    """Favour an early lead that has the label's news and the headlines' verbs."""
    verbs = consensus.verb_relevance
    news = consensus.relevance_shared_with(labelled) * (verbs + 0.2 * verbs.max())
    earliness = 1 - _LATE_OPENING * consensus.articles / len(consensus.labels)
    factors: Floats = consensus.lead_share**2 * np.sqrt(news) * earliness
    return factors


def _on_topic(coverage: Coverage, consensus: Consensus, labelled: list[int]) -> Mask:
    trusted, relevance = consensus.trust >= _TRUSTED, consensus.relevance_to_others
    relevant = relevance >= _ON_TOPIC * (relevance * trusted)[consensus.labels].max()
    median = np.sort(coverage.typicality)[(len(coverage.articles) - 1) // 2]
    belongs = (coverage.typicality >= _TYPICAL * median) & relevant[consensus.labels]
    shared = consensus.relevance_shared_with(labelled)
    relevant &= shared >= _OF_LABEL * shared.max()
    reads_well = consensus.merits > _AWKWARD
    on_topic: Mask = belongs[consensus.articles] & relevant & trusted & reads_well
    return on_topic


def _with_sequels(
    opening: int, labelled: list[int], scores: Floats, coverage: Coverage, consensus: Consensus
) -> list[int]:
    """Add the excerpts that say most that is new, the first from the newest articles."""
    picked, articles, content = [opening], consensus.articles, consensus.content
    aspects, is_label = coverage.aspects[articles], consensus.is_label
    while len(picked) < _SENTENCES:
        last = picked[-1]
        lesser = np.minimum(content, content[last])
        scores[consensus.content_shared_with([last]) >= REPEAT * lesser] = 0
        # A headline and its own article's sentence say one thing.
        own = articles == articles[last]
        scores[own] *= _SAME_ARTICLE * ~(is_label[own] | is_label[last])
        scores[aspects == aspects[last]] *= _SAME_ASPECT
        said = consensus.content_shared_with(labelled + picked) / content
        gains = scores * (1 - said) * (said < REPEAT)
        if not gains.any():
            break
        if len(picked) == 1:
            gains *= articles >= articles[gains > 0].max() - len(coverage.articles) // 5
        picked.append(_best(gains))
    return picked


def _best(scores: Floats) -> int:
    return int(scores.astype(np.float32).argmax())  # rounded, so that ties go to the earliest
