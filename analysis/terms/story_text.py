"""The text that a story's names are looked for in."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from hotvent.analysis.records import TermRow, as_meant
from hotvent.analysis.text.keys import LONGEST, keys_in_bytes, word_in
from hotvent.analysis.text.names import name_spans


class Span(NamedTuple):
    """The uses of one string in a `StoryText`."""

    starts: tuple[int, ...]
    length: int


class StoryText:
    """The headlines and leads of some articles, end to end, and where they were cut into tokens."""

    def __init__(self, rows: Sequence[TermRow]) -> None:
        self._rows = rows = as_meant(rows)
        texts = [f"{row.headline}\n{row.lead}" for row in rows]
        self._starts = list(accumulate([len(text) + 1 for text in texts], initial=0))
        self.written = "\n".join(texts)
        self.folded = "".join([f"{r.folded[: len(t)]}\n" for r, t in zip(rows, texts, strict=True)])
        cuts, headlines = np.zeros((2, len(self.folded) + 1), np.bool_)
        for row, (start, end) in zip(rows, pairwise(self._starts), strict=True):
            # A text has no more tokens than characters, and a key's first byte is its length.
            edges = np.frombuffer(row.tokens, np.uint8)[: 8 * (end - start) : 8].cumsum(dtype=int)
            cuts[start:end].put(edges, True, mode="clip")
            cuts[start] = cuts[end - 1] = headlines[start : start + len(row.headline)] = True
        self.is_cut = cuts.tobytes()
        """For each offset, whether a token starts there."""
        self._in_headline = headlines.tobytes()
        self._neighbours: dict[tuple[Span, int], tuple[str, int]] = {}

    def word(self, key: int) -> str:
        """Return the folded text of a token, or nothing if no article holds it."""
        return next(filter(None, (word_in(row.tokens, row.folded, key) for row in self._rows)), "")

    def find(self, word: str) -> Span:
        """Return a folded word's uses. A Chinese one is found however its context was cut."""
        starts, find, length = [], self.folded.find, len(word)
        start = find(word)
        while start >= 0:
            starts.append(start)
            start = find(word, start + 1)
        if word[0] < "㐀":
            starts = [at for at in starts if self.is_cut[at] and self.is_cut[at + length]]
        return Span(tuple(starts), length)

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
        return Span(tuple(starts), length) if 2 * len(starts) > len(span.starts) else span

    @cached_property
    def _within_names(self) -> set[int]:
        return {at for start, end in name_spans(self.written) for at in range(start + 1, end)}

    def usual_neighbour(self, span: Span, step: int) -> tuple[str, int]:
        """Return the character after (`step` 1) or before most uses, if any, and its count."""
        if not (found := self._neighbours.get((span, step))):
            text, offset = self.folded, span.length if step > 0 else -1
            found = self._neighbours[span, step] = _mode([text[at + offset] for at in span.starts])
        return found

    def uses(self, span: Span) -> Iterator[tuple[int, float]]:
        """Yield the article of each use, and its place in the headline, which is 1 at the end."""
        starts, rows = self._starts, self._rows
        for start in span.starts:
            article = bisect_right(starts, start) - 1
            yield article, (start - starts[article]) / (len(rows[article].headline) or 1)

    def in_a_headline(self, span: Span) -> bool:
        return any(map(self._in_headline.__getitem__, span.starts))

    def words_at(self, span: Span) -> dict[int, str]:
        """Return by key the words that start within the first use of a string."""
        start, is_cut, words = span.starts[0], self.is_cut, {}
        article = bisect_right(self._starts, start) - 1
        first = is_cut.count(1, self._starts[article], start)
        last, at = first + is_cut.count(1, start, start + span.length), is_cut.find(1, start)
        for key in keys_in_bytes(self._rows[article].tokens[8 * first : 8 * last]):
            word, at = self.folded[at : at + (key & LONGEST)], at + (key & LONGEST)
            if any(map(str.isalpha, word)):
                words[key] = word
        return words

    def folded_at(self, span: Span) -> str:
        return self.folded[span.starts[0] : span.starts[0] + span.length]

    def usual_spelling(self, span: Span) -> str:
        written, (starts, length) = self.written, span
        return _mode([written[start : start + length] for start in starts])[0]


def _mode(values: list[str]) -> tuple[str, int]:
    """Return the first of the commonest values, and its count."""
    if 2 * (count := values.count(values[0])) >= len(values):
        return values[0], count
    counts = Counter(values)
    return (usual := max(counts, key=counts.__getitem__)), counts[usual]
