"""Rates each excerpt by how many of a story's headlines share its terms."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import compress
from math import sqrt
from typing import NamedTuple

from hotvent.analysis.records import TermRow
from hotvent.analysis.summaries.excerpts import Excerpt, Excerpts, excerpts_of

_OWN_VOTE = 0.5
"""The part of an article's vote that counts for its own excerpts."""
_VERB = 2
"""The votes for a verb count twice: headlines agree less on verbs, which have synonyms."""
_NEW_SOURCE = 0.5
"""The factor on the vote and the trust of a source that is not established."""
_QUORUM = 0.25
"""Where established sources have this share of the votes, they alone are quoted."""
_UNSUPPORTED = 0.75
"""The factor on the trust in a new source, for each rare word that no other source uses."""
TINY = 1e-9


class Rated(NamedTuple):
    """An excerpt, measured against the rest of its story."""

    excerpt: Excerpt
    article: int
    is_label: bool
    content: float
    """The sum of the weights of its terms."""
    voted: dict[int, float]
    """The weight of each term times its votes, where it has any."""
    relevance: float
    """The sum of `voted`."""
    verb_relevance: float
    """That sum over the verbs of any headline."""
    own_relevance: float
    """That sum over the terms of its own headline."""
    relevance_to_others: float
    """That sum without its own article's votes."""
    support: float
    """The share of its content that another article has too."""
    trust: float
    """1 for an established source. For another it is lower, or 0 if those have a quorum."""


def rated_excerpts(
    rows: Sequence[TermRow], typicality: Sequence[float], established: Sequence[bool]
) -> Iterator[Rated]:
    """Yield each article's excerpts, its label first.

    An article votes for each term of its headline with `typicality² / √(its source's articles)`,
    halved if the source is not established. The votes are scaled to sum to 1. On a platform, each
    author is a source.
    """
    articles = list(map(excerpts_of, rows))
    sources = [(row.source, row.author.id if row.author else "") for row in rows]
    written = Counter(sources)
    established = established if len(written) > 1 else [True] * len(rows)
    votes = [
        max(typical, 0.01) ** 2 / sqrt(written[source]) * (1 if known else _NEW_SOURCE)
        for typical, source, known in zip(typicality, sources, established, strict=True)
    ]
    all_votes = sum(votes)
    ballots = [_ballot(each, vote / all_votes) for each, vote in zip(articles, votes, strict=True)]
    totals = _totals(ballots)
    verbs = set[int]().union(*[article.verbs for article in articles])
    shared = _in_several(article.terms for article in articles)
    has_quorum = sum(compress(votes, established)) >= _QUORUM * all_votes
    confirmed = set() if has_quorum else _in_several(_by_source(articles, sources))
    new_trust = 0 if has_quorum else _NEW_SOURCE if any(established) else 1

    for place, (article, ballot) in enumerate(zip(articles, ballots, strict=True)):
        for excerpt in article.passages:
            terms, voted = excerpt.terms, {}
            on_verbs = on_own = by_own = 0.0
            for term in terms.keys() & totals.keys():
                own = terms[term] * ballot.get(term, 0)
                voted[term] = value = terms[term] * totals[term] - (1 - _OWN_VOTE) * own
                on_verbs += value if term in verbs else 0
                on_own += value if own else 0
                by_own += own
            content, relevance = sum(terms.values()) + TINY, sum(voted.values())
            trust = 1.0 if established[place] else new_trust
            if trust and not established[place]:
                trust *= _UNSUPPORTED ** (content - sum_over(terms, confirmed))
            yield Rated(
                excerpt,
                place,
                excerpt is article.passages[0],
                content,
                voted,
                relevance + TINY,
                on_verbs + TINY,
                on_own + TINY,
                max(relevance - _OWN_VOTE * by_own, 0),
                sum_over(terms, shared) / content,
                trust,
            )


def sum_over(weights: dict[int, float], terms: Container[int]) -> float:
    """Return the sum of the weights of some terms."""
    return sum(compress(weights.values(), map(terms.__contains__, weights)))


def _ballot(article: Excerpts, vote: float) -> dict[int, float]:
    """Return an article's vote for each term of its headline."""
    terms = article.passages[0].terms
    return dict.fromkeys(terms, vote) | dict.fromkeys(article.verbs, _VERB * vote)


def _totals(ballots: list[dict[int, float]]) -> dict[int, float]:
    totals: dict[int, float] = {}
    for ballot in ballots:
        for term, vote in ballot.items():
            totals[term] = totals.get(term, 0) + vote
    return totals


def _in_several(sets: Iterable[set[int]]) -> set[int]:
    """Return the terms that are in at least two of the sets."""
    seen, again = set[int](), set[int]()
    for terms in sets:
        again |= seen & terms
        seen |= terms
    return again


def _by_source(articles: list[Excerpts], sources: list[tuple[str, str]]) -> Iterable[set[int]]:
    terms = {source: set[int]() for source in sources}
    for article, source in zip(articles, sources, strict=True):
        terms[source] |= article.terms
    return terms.values()
