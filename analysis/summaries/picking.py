"""Lei's user authority based hybrid TF-IDF: which passages make the summary."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of
from hotvent.analysis.summaries.quote_words import Block, QuoteWords
from hotvent.analysis.text.lexicon import unknown_idf

AUTHORITY = 0.25
"""The gain of the most followed author. It multiplies, so a post with no content still scores 0."""
SAID = 0.2
"""The factor on a word's weight once the summary uses it as often as the story does."""
REPEAT = 2 / 3
"""Two quotes repeat each other if they share this much of the lesser one's content."""
_EARLY = 0.15
"""The opening quote comes from this first share of them."""
_OWN_ASPECT = 0.75
"""The part of an aspect's own frequencies in the choice of its quote; the rest is the story's."""
_OWN_VOTE = 0.9
"""Subtracted from a word's frequency, so that a word in a single quote weighs little."""
_SAMPLE = 100
"""A summary of this many posts is a sample of how people talk, so common words count in full and
its posts are of the usual length. A short one is for facts: stop words hardly count, and fuller
sentences win."""

LookUp = Callable[[Keys], tuple[Floats, Mask]]
"""Gives words' prior IDF, and whether each is a stop word."""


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

    The first is the early quote that best tells the whole story. Then each aspect gives its best,
    and any further ones are those that add most to what has been said.
    """
    picker = _Picker(quotes, count, look_up)
    opening = picker.scores()
    picker.take(opening[: max(4, int(_EARLY * len(opening)))])
    picker.hold_back_earlier()
    if aspect_count := quotes.aspects.max():
        on_topic = opening >= np.sort(opening)[len(opening) // 3]  # strays cluster too
        for aspect in range(1, aspect_count + 1):
            if len(picker.picked) < count:
                picker.take(picker.scores_within(aspect) * on_topic)
    while len(picker.picked) < count:
        if not picker.take(picker.scores()):
            break
    return sorted(picker.picked)


class _Picker:
    """Scores a quote by the mean of its words' TF^¾ × IDF, which fade as the summary uses them."""

    def __init__(self, quotes: Quotes, count: int, look_up: LookUp) -> None:
        words, total = QuoteWords(quotes.tokens, quotes.bounds), len(quotes.merits)
        self.picked: list[int] = []
        self._quotes, self._count, self._words = quotes, count, words
        frequencies = words.frequencies()
        prior_idf, is_stop = look_up(words.keys)
        self._content = prior_idf / unknown_idf() * ~is_stop
        self._as_sample = as_sample = min(1, count / _SAMPLE)
        in_general = as_sample + (1 - as_sample) * self._content
        self._idf = np.log1p(total / frequencies) * in_general
        self._tf = (frequencies - _OWN_VOTE) / total
        self._for_story = self._tf**0.75 * self._idf
        self._due = np.maximum(frequencies / total * count, 1)
        self._uses, self._fresh = np.zeros(len(frequencies)), np.ones(len(frequencies))
        self._substance = words.sum_of(self._content)
        lengths = words.lengths()
        usual = np.sort(lengths)[total // 2] * (1.7 - 0.8 * as_sample)
        self._factors = _factors(quotes, np.maximum(lengths, max(usual, 1)), self._substance)

    def scores(self) -> Floats:
        return self._words.sum_of(self._for_story * self._fresh) * self._factors

    def scores_within(self, aspect: int) -> Floats:
        """Score an aspect's quotes mostly by its own frequencies, and the other quotes 0."""
        votes = self._quotes.votes * (self._quotes.aspects == aspect)
        support = self._words.sum_by_word(lambda block: votes[block.rows].take(block.owners))
        all_votes = votes.sum()

        def weights(block: Block) -> Floats:
            values: Floats = votes[block.rows].take(block.owners)
            words = block.words.take(inside := values.nonzero()[0])
            tf = (support.take(words) - _OWN_VOTE * values.take(inside)) / all_votes
            mixed = (_OWN_ASPECT * tf + (1 - _OWN_ASPECT) * self._tf.take(words)) ** 0.75
            values[inside] = mixed * self._idf.take(words) * self._fresh.take(words)
            return values

        return self._words.sum_by_quote(weights) * self._factors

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
        said = self._words.of_quote(quote)
        self._uses[said] += 1
        self._fresh[said] = SAID ** np.minimum(self._uses[said] / self._due[said], 5) ** 2
        content = np.zeros(len(self._content))
        content[said] = self._content[said]
        lesser = np.minimum(self._substance, self._substance[quote])
        self._factors[self._words.sum_of(content) >= REPEAT * lesser] = 0


def _factors(quotes: Quotes, lengths: Floats, substance: Floats) -> Floats:
    """Return merit × authority ÷ length. A quote with far less content than usual gets less."""
    reach = np.log1p(quotes.followers)
    authority = 1 + AUTHORITY * reach / max(reach.max(), 1)
    fullness = np.minimum(1, substance / max(0.3 * substance.sum() / len(substance), 1e-9))
    factors: Floats = quotes.merits * authority * fullness / lengths
    return factors


def pick_as_published(quotes: Quotes, count: int) -> list[int]:
    """Return the quotes of highest W′ in Lei's eq. 13, from each aspect in turn."""
    words, total = QuoteWords(quotes.tokens, quotes.bounds), len(quotes.merits)
    uses = words.sum_by_word(lambda block: block.counts)
    tf = uses / max(uses.sum(), 1)  # (11)
    tf_idf = tf * np.log(total / words.frequencies())  # (12)
    weights = words.sum_by_quote(lambda block: tf_idf[block.words] * block.counts)  # (10)
    weights /= np.maximum(words.lengths(), 1)  # (9)
    weights += quotes.followers / max(quotes.followers.max(), 1)  # (13), (14)
    order = np.lexsort((-weights, quotes.aspects))
    turn = np.arange(total) - bounds_of(np.bincount(quotes.aspects))[quotes.aspects[order]]
    picked: list[int] = order[np.lexsort((-weights[order], turn))[:count]].tolist()
    return sorted(picked)
