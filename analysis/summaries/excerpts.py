"""The passages that the live feed may show of one article, and their terms."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Keys, Mask, bounds_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.summaries.labels import faults_of, label_of
from hotvent.analysis.summaries.passages import article_passages
from hotvent.analysis.text.characters import LETTER, NUMBER, to_codes
from hotvent.analysis.text.keys import kind_of, length_of, span_keys
from hotvent.analysis.text.lexicon import bundled_lexicon, part_of_speech, prior_idf, unknown_idf

_CHARACTERS, _SENTENCES, _CACHED = 500, 3, 2000
_STEM = 5
"""Words in an alphabet are compared by so many letters: extends, extended, extension."""
_FAULT = 0.7
"""What is left of a headline's merit for each of its faults. Its sentences lose half as much."""
_NUMBER_WEIGHT = 0.5
_VERB = 2
"""Headlines agree on a name more than on a verb, which has synonyms."""


class Excerpts(NamedTuple):
    """An article's label, and then its first sentences."""

    texts: list[str]
    folded: list[str]
    merits: list[float]
    sizes: list[int]
    """The number of distinct terms in each. They stand end to end in the arrays below."""
    terms: Keys
    weights: Floats
    """Each term's IDF in the language at large, up to 1."""
    is_first: Mask
    """Whether no earlier excerpt has the term."""
    in_label: Floats
    """1 for a term that the label has, more for its verbs, and 0 for the others."""


class _Words(NamedTuple):
    """The words and numbers in the head of an article."""

    starts: list[int]
    terms: list[int]
    weights: list[float]
    lengths: list[int]


_cache: dict[TermRow, Excerpts] = {}  # a story is described again with each new article


def excerpts_of(rows: Sequence[TermRow]) -> list[Excerpts]:
    found = {row: _cache.get(row) for row in rows}
    if new := [row for row, excerpts in found.items() if not excerpts]:
        if len(_cache) > _CACHED:
            _cache.clear()
        heads = [row.folded[: len(head_of(row))] for row in new]
        made = dict(zip(new, map(_excerpts, new, heads, _words(new, heads)), strict=True))
        _cache.update(made)
        return [found[row] or made[row] for row in rows]
    return list(filter(None, map(found.get, rows)))


def _excerpts(row: TermRow, folded: str, words: _Words) -> Excerpts:
    text, label = head_of(row), label_of(row.headline) or row.headline
    start = text.find(shown := label.removesuffix("…"))
    spans, merits = [(start, start + len(shown))], [_FAULT ** faults_of(label)]
    body = (p for p in article_passages(text, len(row.headline)) if p.start > len(row.headline))
    for passage in islice(body, _SENTENCES):
        spans.append((passage.start, passage.end))
        merits.append(passage.merit * merits[0] ** 0.5)
    starts, terms, weights, lengths = words
    ranges = [(bisect_left(starts, first), bisect_left(starts, last)) for first, last in spans]
    bags = [dict(zip(terms[a:b], weights[a:b], strict=True)) for a, b in ranges]
    spelt = {terms[n]: folded[starts[n] : starts[n] + lengths[n]] for n in range(*ranges[0])}
    in_label = {t: _VERB if part_of_speech(word)[0] == "v" else 1 for t, word in spelt.items()}
    seen, is_first = set[int](), []
    for bag in bags:
        is_first += [term not in seen for term in bag]
        seen.update(bag)
    return Excerpts(
        texts=[label, *(text[start:end] for start, end in spans[1:])],
        folded=[folded[start:end] for start, end in spans],
        merits=merits,
        sizes=[len(bag) for bag in bags],
        terms=np.array([term for bag in bags for term in bag], np.uint64),
        weights=np.array([weight for bag in bags for weight in bag.values()]),
        is_first=np.array(is_first, np.bool_),
        in_label=np.array([in_label.get(term, 0) for bag in bags for term in bag], float),
    )


def head_of(row: TermRow) -> str:
    """Return the start of an article, as its tokens cover it."""
    return f"{row.headline}\n{row.lead[:_CHARACTERS]}"


def _words(rows: list[TermRow], heads: list[str]) -> Iterator[_Words]:
    """Yield those of each row, given its folded head. One pass over all is quicker than many."""
    each = [row.tokens[: 8 * len(head)] for row, head in zip(rows, heads, strict=True)]
    tokens, counts = np.frombuffer(b"".join(each), "<u8"), [len(keys) // 8 for keys in each]
    sizes, edges = np.array([len(head) for head in heads]), bounds_of(length_of(tokens))
    owner = np.arange(len(rows)).repeat(counts)
    ends = edges[1:] - edges.take(bounds_of(counts)).take(owner)
    kept = ((ends <= sizes.take(owner)) & (kind_of(tokens) >= NUMBER)).nonzero()[0]
    kept = kept[~bundled_lexicon().is_stop(tokens.take(kept))]
    tokens, owner = tokens.take(kept), owner.take(kept)
    kind, lengths, codes = kind_of(tokens), length_of(tokens), to_codes("".join(heads))
    starts = ends.take(kept) - lengths
    offsets = starts + bounds_of(sizes).take(owner)
    plural = (codes.take(offsets + lengths - 1) == ord("s")) & (lengths > 3)
    lengths = np.where(kind == LETTER, np.minimum(lengths - plural, _STEM), lengths)
    weights = np.where(kind == NUMBER, _NUMBER_WEIGHT, prior_idf(tokens) / unknown_idf())
    terms = span_keys(codes, offsets, offsets + lengths)
    columns = [array.tolist() for array in (starts, terms, np.minimum(weights, 1), lengths)]
    for first, last in pairwise(owner.searchsorted(np.arange(len(rows) + 1)).tolist()):
        yield _Words._make(column[first:last] for column in columns)
