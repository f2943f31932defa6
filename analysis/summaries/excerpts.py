"""The passages that the live feed may show of one article, and their terms."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Floats, Ints, Keys, Mask, bounds_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.summaries.labels import faults_of, label_of
from hotvent.analysis.summaries.passages import article_passages
from hotvent.analysis.text.characters import LETTER, NUMBER, fold, to_codes
from hotvent.analysis.text.keys import kind_of, length_of, span_keys
from hotvent.analysis.text.lexicon import bundled_lexicon, part_of_speech, prior_idf, unknown_idf

_CHARACTERS, _SENTENCES = 500, 3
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


@lru_cache(maxsize=1024)  # a story is described again with each new article
def excerpts_of(row: TermRow) -> Excerpts:
    text, label = head_of(row), label_of(row.headline) or row.headline
    start = text.find(shown := label.removesuffix("…"))
    spans, merits = [(start, start + len(shown))], [_FAULT ** faults_of(label)]
    body = (p for p in article_passages(text, len(row.headline)) if p.start > len(row.headline))
    for passage in islice(body, _SENTENCES):
        spans.append((passage.start, passage.end))
        merits.append(passage.merit * merits[0] ** 0.5)
    folded = fold(text)
    starts, ends, terms, weights = _terms(row, folded)
    ranges = starts.searchsorted(spans).tolist()
    bags = [dict(zip(terms[a:b], weights[a:b], strict=True)) for a, b in ranges]
    in_label = {
        terms[place]: _VERB if part_of_speech(folded[starts[place] : ends[place]])[0] == "v" else 1
        for place in range(*ranges[0])
    }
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


def _terms(row: TermRow, folded: str) -> tuple[Ints, Ints, list[int], list[float]]:
    """Return the span, key and weight of each word and number."""
    tokens = np.frombuffer(row.tokens, "<u8")[: len(folded)]
    edges = bounds_of(length_of(tokens))
    tokens = tokens[: edges.searchsorted(len(folded), "right") - 1]
    kept = np.flatnonzero((kind_of(tokens) >= NUMBER) & ~bundled_lexicon().is_stop(tokens))
    tokens, starts, ends = tokens[kept], edges[kept], edges[kept + 1]
    kind, codes = kind_of(tokens), to_codes(folded)
    plural = (codes[ends - 1] == ord("s")) & (ends - starts > 3)
    ends = np.where(kind == LETTER, np.minimum(ends - plural, starts + _STEM), ends)
    weights = np.where(kind == NUMBER, _NUMBER_WEIGHT, prior_idf(tokens) / unknown_idf())
    return starts, ends, span_keys(codes, starts, ends).tolist(), np.minimum(weights, 1).tolist()
