"""The passages that the live feed may show of one article, and their terms."""

from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from hotvent.analysis.records import TermRow
from hotvent.analysis.summaries.labels import faults_of, label_of
from hotvent.analysis.summaries.passages import body_passages
from hotvent.analysis.text.characters import LETTER, NUMBER
from hotvent.analysis.text.keys import LONGEST, key_kind, keys_in_bytes, word_in
from hotvent.analysis.text.lexicon import bundled_lexicon, key_prior, part_of_speech, unknown_idf

_CHARACTERS, _SENTENCES = 500, 3
_CACHED_ARTICLES, _CACHED_WORDS = 2000, 100_000
_STEM = 5
"""Words in an alphabet are compared by so many letters: extends, extended, extension."""
_FAULT = 0.7
"""The factor on a headline's merit for each of its faults. Its sentences get the root of it."""
_NUMBER_WEIGHT = 0.5


class Excerpt(NamedTuple):
    text: str
    folded: str
    merit: float
    terms: dict[int, float]
    """By a hash of its stem, each term's `min(prior IDF / that of an unknown word, 1)`."""


class Excerpts(NamedTuple):
    passages: list[Excerpt]
    """An article's label, and then its first sentences."""
    terms: set[int]
    verbs: set[int]
    """The terms of the label that are verbs."""


_terms: dict[int, tuple[int, float] | None] = {}
"""The stem's hash and the weight of the tokens seen lately, by key."""


@lru_cache(maxsize=_CACHED_ARTICLES)  # a story is described again as it grows
def excerpts_of(row: TermRow) -> Excerpts:
    text, label = head_of(row), label_of(row.headline) or row.headline
    start = text.find(shown := label.removesuffix("…"))
    spans = [(start, start + len(shown), merit := _FAULT ** faults_of(label))]
    body = islice(body_passages(text, len(row.headline)), _SENTENCES)
    spans += [(each.start, each.end, each.merit * merit**0.5) for each in body]

    tokens = row.tokens[: 8 * spans[-1][1]]
    offsets, passages, verbs = list(accumulate(tokens[::8], initial=0)), list[Excerpt](), set()
    for start, end, merit in spans:
        first, last = bisect_left(offsets, start), bisect_left(offsets, end)
        terms = _terms_of(row, own := keys_in_bytes(tokens[8 * first : 8 * last]))
        if not passages:
            for term, key, at in zip(terms, own, offsets[first:], strict=False):
                if term and part_of_speech(row.folded[at : at + (key & LONGEST)])[0] == "v":
                    verbs.add(term[0])
        written = text[start:end] if passages else label
        passages.append(Excerpt(written, row.folded[start:end], merit, dict(filter(None, terms))))
    return Excerpts(passages, set[int]().union(*[each.terms for each in passages]), verbs)


def head_of(row: TermRow) -> str:
    """Return the start of an article, as its tokens cover it."""
    return f"{row.headline}\n{row.lead[:_CHARACTERS]}"


def _terms_of(row: TermRow, keys: tuple[int, ...]) -> list[tuple[int, float] | None]:
    global _terms
    known = _terms = _terms if len(_terms) < _CACHED_WORDS else {}
    for key in set(keys).difference(known):
        known[key] = _term(row, key)
    return list(map(known.__getitem__, keys))


def _term(row: TermRow, key: int) -> tuple[int, float] | None:
    if (kind := key_kind(key)) < NUMBER or key in bundled_lexicon().stop_keys:
        return None
    weight = _NUMBER_WEIGHT if kind == NUMBER else min(key_prior(key).idf / unknown_idf(), 1)
    if kind != LETTER:
        return key, weight
    word = word_in(row.tokens, row.folded, key)
    stem = word.removesuffix("s") if len(word) > 3 else word
    return xxh3_64_intdigest(stem[:_STEM].encode()), weight
