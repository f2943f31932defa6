"""The text that a story's names are looked for in."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import bounds_of
from hotvent.analysis.records import TermRow, as_meant
from hotvent.analysis.text.characters import fold_all
from hotvent.analysis.text.keys import LONGEST, length_of
from hotvent.analysis.text.names import name_spans


class Span(NamedTuple):
    """The uses of one string in a passage."""

    starts: list[int]
    length: int


class Use(NamedTuple):
    article: int
    position: float
    """How far into its headline it starts. From 1 on, it is in the lead."""


class Passage:
    """The headlines and leads of some articles, end to end, and where they were cut into tokens."""

    def __init__(self, rows: Sequence[TermRow]) -> None:
        rows = as_meant(rows)
        texts = [f"{row.headline}\n{row.lead}" for row in rows]
        self.written, self.folded = "\n".join(texts), fold_all(texts)
        bounds = bounds_of([len(text) + 1 for text in texts])
        self._starts: list[int] = bounds.tolist()
        self._headlines = [len(row.headline) for row in rows]

        # A text has no more tokens than characters, and each key holds its token's length.
        heads = [row.tokens[: 8 * len(text)] for row, text in zip(rows, texts, strict=True)]
        counts = np.array([len(head) // 8 for head in heads])
        tokens = np.frombuffer(b"".join(heads), "<u8")
        edges = bounds_of(length_of(tokens))
        ends = edges[1:] + (bounds[:-1] - edges[counts.cumsum() - counts]).repeat(counts)
        inside = (ends < bounds[1:].repeat(counts)).nonzero()[0]
        self._tokens = tokens.take(inside)
        self._offsets = ends.take(inside) - length_of(self._tokens)
        cuts = np.zeros(len(self.folded) + 1, np.bool_)
        cuts[self._offsets] = cuts[bounds[1:] - 1] = True
        self.is_cut = cuts.tobytes()
        """For each offset, whether a token starts there."""

    def word(self, key: int) -> str:
        """Return the folded text of a token, or nothing if the passage does not hold it."""
        place = (self._tokens == np.uint64(key)).argmax()
        start = int(self._offsets[place])
        return self.folded[start : start + (key & LONGEST)] if self._tokens[place] == key else ""

    def find(self, word: str) -> Span:
        """Return a folded word's uses. A Chinese one is found however its context was cut."""
        starts, find, length = [], self.folded.find, len(word)
        start = find(word)
        while start >= 0:
            starts.append(start)
            start = find(word, start + 1)
        if word[0] < "㐀":
            starts = [at for at in starts if self.is_cut[at] and self.is_cut[at + length]]
        return Span(starts, length)

    def with_whole_name(self, span: Span) -> Span:
        """Widen a string that most of its uses would cut out of a name: 歼 to 歼-20."""
        within, length = self._within_names, span.length
        if within.isdisjoint(span.starts) and within.isdisjoint(
            [at + length for at in span.starts]
        ):
            return span
        by_margins = dict[tuple[int, int], list[int]]()
        for start in span.starts:
            first, last = start, (end := start + span.length)
            while first in self._within_names or (first < start and not self.is_cut[first]):
                first -= 1
            while last in self._within_names or (last > end and not self.is_cut[last]):
                last += 1
            by_margins.setdefault((start - first, last - first), []).append(first)
        (_, length), starts = max(by_margins.items(), key=lambda item: len(item[1]))
        return Span(starts, length) if 2 * len(starts) > len(span.starts) else span

    @cached_property
    def _within_names(self) -> set[int]:
        return {at for start, end in name_spans(self.written) for at in range(start + 1, end)}

    def usual_neighbour(self, span: Span, step: int) -> tuple[str, int]:
        """Return the character after (`step` 1) or before most uses, if any, and its count."""
        text, offset = self.folded, span.length if step > 0 else -1
        characters = [text[start + offset] for start in span.starts]
        usual = max(dict.fromkeys(characters), key=characters.count)
        return usual, characters.count(usual)

    def uses(self, span: Span) -> Iterator[Use]:
        for start in span.starts:
            article = bisect_right(self._starts, start) - 1
            yield Use(article, (start - self._starts[article]) / max(self._headlines[article], 1))

    def in_a_headline(self, span: Span) -> bool:
        return any(use.position < 1 for use in self.uses(span))

    def words_at(self, span: Span) -> dict[int, str]:
        """Return by key the words that start within the first use of a string."""
        tokens = slice(*self._offsets.searchsorted([span.starts[0], span.starts[0] + span.length]))
        found = zip(self._tokens[tokens].tolist(), self._offsets[tokens].tolist(), strict=True)
        words = {key: self.folded[start : start + (key & LONGEST)] for key, start in found}
        return {key: word for key, word in words.items() if any(map(str.isalpha, word))}

    def folded_at(self, span: Span) -> str:
        return self.folded[span.starts[0] : span.starts[0] + span.length]

    def usual_spelling(self, span: Span) -> str:
        written, (starts, length) = self.written, span
        spellings = [written[start : start + length] for start in starts]
        return max(dict.fromkeys(spellings), key=spellings.count)
