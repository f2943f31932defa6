"""How far a story's other articles bear out each excerpt."""

from collections.abc import Sequence

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Mask, bounds_of, grouped, owners, sum_by
from hotvent.analysis.records import TermRow
from hotvent.analysis.summaries.excerpts import excerpts_of

_OWN_VOTE = 0.5
"""The part of an article's vote that counts for its own excerpts."""
_NEW_SOURCE = 0.5
"""The vote and the trust of a source with no record, beside one that has a record."""
_QUORUM = 0.25
"""Where established sources have this share of the votes, they alone are quoted."""
_UNSUPPORTED = 0.75
"""What is left of the trust in a new source for each rare word that no other source uses."""
_TINY = 1e-9


class Consensus:
    """The excerpts of some articles, end to end, and measures of each.

    An article votes for the terms of its headline: by its typicality², and less if its source has
    no record or wrote several of the articles.
    """

    def __init__(self, articles: Sequence[TermRow], typicality: Floats, established: Mask) -> None:
        each = excerpts_of(articles)
        bounds = bounds_of([len(excerpts.texts) for excerpts in each])
        self.texts = [text for excerpts in each for text in excerpts.texts]
        self.folded = [text for excerpts in each for text in excerpts.folded]
        self.merits = np.array([merit for excerpts in each for merit in excerpts.merits])
        self.articles = owners(bounds)
        self.labels = bounds[:-1]
        """The place of each article's label."""
        self.is_label = self.labels[self.articles] == np.arange(len(self.texts))
        self._bounds = bounds_of([size for excerpts in each for size in excerpts.sizes])
        self._excerpts = owners(self._bounds)
        self._terms = grouped(np.concatenate([excerpts.terms for excerpts in each]))[1]
        self._weights = np.concatenate([excerpts.weights for excerpts in each])
        is_first = np.concatenate([excerpts.is_first for excerpts in each])
        in_label = np.concatenate([excerpts.in_label for excerpts in each])

        sources = _numbered_sources(articles)
        established = established | (sources.max() == 0)
        votes = np.maximum(typicality, 0.01) ** 2 / np.sqrt(np.bincount(sources)[sources])
        votes *= np.where(established, 1, _NEW_SOURCE)
        votes /= votes.sum()
        own = votes[self.articles[self._excerpts]] * in_label
        by_others = np.maximum(sum_by(self._terms, own * is_first)[self._terms] - own, 0)
        self._votes = by_others + _OWN_VOTE * own

        self.content = self._sum(1) + _TINY
        """The weight of an excerpt's terms."""
        self.relevance = self._sum(self._votes) + _TINY
        """The same, each term times its votes."""
        is_verb = sum_by(self._terms, in_label > 1)[self._terms] > 0
        self.verb_relevance = self._sum(self._votes * is_verb) + _TINY
        self.relevance_to_others = self._sum(by_others)
        of_headline = self._sum(self._votes * (in_label > 0)) + _TINY
        self.lead_share = of_headline / of_headline[self.labels][self.articles]
        """How much of its own headline's relevance it has: a lead restates its headline."""
        shared = sum_by(self._terms, is_first)[self._terms] > 1
        self.support = self._sum(shared) / self.content
        """The share of its content that another article has too."""
        self.trust = established[self.articles] * 1.0
        """From 0 to 1: whether its source may speak for the story in these words."""
        if votes @ established < _QUORUM:
            trust = _UNSUPPORTED ** self._unsupported(sources)
            self.trust = np.maximum(self.trust, trust * (_NEW_SOURCE if established.any() else 1))

    def content_shared_with(self, places: list[int]) -> Floats:
        """Return the weight of the terms that each excerpt shares with any of some excerpts."""
        return self._sum(self._held_by(places))

    def relevance_shared_with(self, places: list[int]) -> Floats:
        return self._sum(self._held_by(places) * self._votes) + _TINY

    def _held_by(self, places: list[int]) -> Mask:
        held = np.zeros(len(self._terms), np.bool_)
        for place in places:
            held[self._terms[self._bounds[place] : self._bounds[place + 1]]] = True
        return held.take(self._terms)

    def _unsupported(self, sources: Ints) -> Floats:
        """Return the weight of each excerpt's terms that only its own source uses."""
        users = sources[self.articles[self._excerpts]]
        one_user = np.zeros(len(self._terms), np.int64)
        one_user[self._terms] = users
        other_users = sum_by(self._terms, users != one_user[self._terms])
        return self._sum(other_users[self._terms] == 0)

    def _sum(self, factors: Floats | Mask | float) -> Floats:
        return sum_by(self._excerpts, self._weights * factors, len(self.texts))


def _numbered_sources(articles: Sequence[TermRow]) -> Ints:
    """On a platform, each author is a source."""
    numbers: dict[tuple[str, str], int] = {}
    sources = ((row.source, row.author.id if row.author else "") for row in articles)
    return np.array([numbers.setdefault(source, len(numbers)) for source in sources])
