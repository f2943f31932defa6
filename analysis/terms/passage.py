"""The text that a story's names are looked for in."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import bounds_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.text.characters import fold_all
from hotvent.analysis.text.keys import LONGEST, length_of


class Span(NamedTuple):
    """The uses of one string in a passage."""

    starts: list[int]
    length: int


class Passage:
    """The headlines and leads of some articles, end to end, and where they were cut into tokens."""

    def __init__(self, rows: Sequence[TermRow]) -> None:
        texts = [f"{row.headline}\n{row.lead}" for row in rows]
        self._written, self.folded = "\n".join(texts), fold_all(texts)
        bounds = bounds_of([len(text) + 1 for text in texts])
        self._starts: list[int] = bounds.tolist()
        self._headlines = [len(row.headline) for row in rows]

        # A text has no more tokens than characters, and each key holds its token's length.
        heads = [row.tokens[: 8 * len(text)] for row, text in zip(rows, texts, strict=True)]
        counts = [len(head) // 8 for head in heads]
        tokens = np.frombuffer(b"".join(heads), "<u8")
        edges = bounds_of(length_of(tokens))
        shifts = np.repeat(bounds[:-1] - edges[bounds_of(counts)[:-1]], counts)
        inside = edges[1:] + shifts < np.repeat(bounds[1:], counts)
        self._tokens, self._offsets = tokens[inside], (edges[:-1] + shifts)[inside]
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
        starts, start = [], -1
        while (start := self.folded.find(word, start + 1)) >= 0:
            if word[0] >= "㐀" or (self.is_cut[start] and self.is_cut[start + len(word)]):
                starts.append(start)
        return Span(starts, len(word))

    def in_a_headline(self, span: Span) -> bool:
        for start in span.starts:
            article = bisect_right(self._starts, start) - 1
            if start - self._starts[article] < self._headlines[article]:
                return True
        return False

    def folded_at(self, span: Span) -> str:
        return self.folded[span.starts[0] : span.starts[0] + span.length]

    def usual_spelling(self, span: Span) -> str:
        spellings = Counter([self._written[start : start + span.length] for start in span.starts])
        return max(spellings, key=spellings.__getitem__)
