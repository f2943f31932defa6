"""Lei's user authority based hybrid TF-IDF: which passages make the summary."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of, owners, sum_by
from hotvent.analysis.text.bags import bags_of
from hotvent.analysis.text.lexicon import unknown_idf

AUTHORITY = 0.25
"""The gain of the most followed author. It multiplies, so it cannot lift an empty post."""
SAID = 0.2
"""What is left of a word's weight once the summary uses it as often as the event does."""
REPEAT = 2 / 3
"""Two quotes repeat each other if they share this much of the lesser one's content."""
_EARLY = 0.15
"""The opening quote comes from this first share of them."""
_OWN_ASPECT = 0.75
"""The part of an aspect's own frequencies in the choice of its quote; the rest is the event's."""
_OWN_VOTE = 0.9
"""Taken off a word's frequency: one that a single quote holds says little."""
_SAMPLE = 100
"""A summary of this many posts is a sample of how people talk, so common words count in full and
its posts are of the usual length. A short one is for facts: stop words hardly count, and fuller
sentences win."""

LookUp = Callable[[Keys], tuple[Floats, Mask]]
"""Gives words' IDF in the language at large, and whether each is a stop word."""


class Quotes(NamedTuple):
    """The passages that a summary may quote, in order of time."""

    tokens: Keys
    bounds: Ints
    merits: Floats
    votes: Floats
    followers: Floats
    aspects: Ints
    """Numbered from 1, the largest first; 0 is none."""


def pick(quotes: Quotes, count: int, look_up: LookUp) -> list[int]:
    """Return the places of up to `count` quotes, in order. None repeats another.

    The first is the early quote that best tells the whole event. Then each aspect gives its best,
    and any further ones are those that add most to what has been said.
    """
    picker = _Picker(quotes, count, look_up)
    opening = picker.scores(picker.for_event)
    picker.take(opening[: max(4, int(_EARLY * len(opening)))])
    picker.hold_back_earlier()
    if aspect_count := quotes.aspects.max():
        weights = picker.for_aspects(quotes)
        on_topic = opening >= np.sort(opening)[len(opening) // 3]  # strays cluster too
        for aspect in range(1, aspect_count + 1):
            if len(picker.picked) < count:
                picker.take(picker.scores(weights) * (on_topic & (quotes.aspects == aspect)))
    while len(picker.picked) < count:
        if not picker.take(picker.scores(picker.for_event)):
            break
    return sorted(picker.picked)


class _Picker:
    """Scores a quote by the mean of its words' TF^¾ × IDF, which fade as the summary uses them."""

    def __init__(self, quotes: Quotes, count: int, look_up: LookUp) -> None:
        bags, total = bags_of(quotes.tokens, quotes.bounds), len(quotes.merits)
        self.picked: list[int] = []
        self._count, self._bags, self._owners = count, bags, owners(bags.bounds)
        holders = np.bincount(bags.words)
        prior_idf, is_stop = look_up(bags.keys)
        self._content = prior_idf / unknown_idf() * ~is_stop
        self._as_sample = as_sample = min(1, count / _SAMPLE)
        in_general = as_sample + (1 - as_sample) * self._content
        self._idf = (np.log1p(total / holders) * in_general)[bags.words]
        self._tf = (holders[bags.words] - _OWN_VOTE) / total
        self.for_event = self._tf**0.75 * self._idf
        self._due = np.maximum(holders / total * count, 1)
        self._uses, self._fresh = np.zeros(len(holders)), np.ones(len(holders))
        self._substance = self._sum(self._content[bags.words])
        lengths = self._sum(bags.counts)
        usual = np.sort(lengths)[total // 2] * (1.7 - 0.8 * as_sample)
        self._factors = _factors(quotes, np.maximum(lengths, max(usual, 1)), self._substance)

    def for_aspects(self, quotes: Quotes) -> Floats:
        aspects = quotes.aspects[self._owners]
        cells, votes = aspects * len(self._content) + self._bags.words, quotes.votes[self._owners]
        support = sum_by(cells, votes)[cells] - _OWN_VOTE * votes
        tf = support / sum_by(quotes.aspects, quotes.votes)[aspects]
        weights: Floats = (_OWN_ASPECT * tf + (1 - _OWN_ASPECT) * self._tf) ** 0.75 * self._idf
        return weights

    def scores(self, weights: Floats) -> Floats:
        return self._sum(weights * self._fresh.take(self._bags.words)) * self._factors

    def take(self, scores: Floats) -> bool:
        """Take the quote of the highest score, unless none has any."""
        best = int(scores.astype(np.float32).argmax())  # rounded, so that ties go to the earliest
        if scores[best] > 0:
            self.picked.append(best)
            if len(self.picked) < self._count:
                self._fade(best)
        return bool(scores[best] > 0)

    def hold_back_earlier(self) -> None:
        """Keep the opening first, where a reader needs it, unless a far better quote is earlier."""
        self._factors[: min(self.picked, default=0)] *= max(self._as_sample, 0.3)

    def _fade(self, quote: int) -> None:
        words = self._bags.words
        said = words[self._bags.bounds[quote] : self._bags.bounds[quote + 1]]
        self._uses[said] += 1
        self._fresh[said] = SAID ** np.minimum(self._uses[said] / self._due[said], 5) ** 2
        content = np.zeros(len(self._content))
        content[said] = self._content[said]
        lesser = np.minimum(self._substance, self._substance[quote])
        self._factors[self._sum(content.take(words)) >= REPEAT * lesser] = 0

    def _sum(self, values: Floats | Ints) -> Floats:
        return sum_by(self._owners, values, len(self._bags.bounds) - 1)


def _factors(quotes: Quotes, lengths: Floats, substance: Floats) -> Floats:
    """Return merit × authority ÷ length. A quote that is far emptier than usual loses."""
    fame = np.log1p(quotes.followers)
    authority = 1 + AUTHORITY * fame / max(fame.max(), 1)
    fullness = np.minimum(1, substance / max(0.3 * substance.sum() / len(substance), 1e-9))
    factors: Floats = quotes.merits * authority * fullness / lengths
    return factors


def pick_as_published(quotes: Quotes, count: int) -> list[int]:
    """Return the quotes of highest W′ in Lei's eq. 13, from each aspect in turn."""
    bags, total = bags_of(quotes.tokens, quotes.bounds), len(quotes.merits)
    owner = owners(bags.bounds)
    tf = sum_by(bags.words, bags.counts) / max(bags.counts.sum(), 1)  # (11)
    idf = np.log(total / np.bincount(bags.words))  # (12)
    weights = sum_by(owner, (tf * idf)[bags.words] * bags.counts, total)  # (10)
    weights /= np.maximum(sum_by(owner, bags.counts, total), 1)  # (9)
    weights += quotes.followers / max(quotes.followers.max(), 1)  # (13), (14)
    order = np.lexsort((-weights, quotes.aspects))
    turn = np.arange(total) - bounds_of(np.bincount(quotes.aspects))[quotes.aspects[order]]
    picked: list[int] = order[np.lexsort((-weights[order], turn))[:count]].tolist()
    return sorted(picked)
