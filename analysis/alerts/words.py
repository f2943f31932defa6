"""Finds the words of watchlists and mute lists in what an alert says."""

import re
from collections.abc import Sequence
from functools import cached_property

from hotvent.analysis.snapshots import Alert
from hotvent.analysis.text.characters import fold, fold_all
from hotvent.analysis.text.tokenizer import Tokenizer


class WordMatcher:
    """Words and phrases that match whole, in either script and any case.

    >>> words = WordMatcher(["苹果", "和服", "UN"])
    >>> words.found_in(["蘋果發表新機", "Un envoy"]), words.found_in(["产品和服务", "Sunday"])
    (['苹果', 'UN'], [])
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._folded = {word: fold(word.strip()) for word in words}

    def found_in(self, texts: Sequence[str]) -> list[str]:
        folded = fold_all(texts) if self._folded else ""
        present = [word for word, form in self._folded.items() if form in folded]
        if not present:
            return []
        edges = set(self._tokenizer.tokenize(texts).edges.tolist())
        return [
            word
            for word in present
            if any(
                edges.issuperset(match.span())
                for match in re.finditer(re.escape(self._folded[word]), folded)
            )
        ]

    def said_by(self, alert: Alert) -> list[str]:
        """Return those in an alert's headline or terms."""
        return self.found_in([alert.label, *alert.terms])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        # A name that jieba does not know would stick to its neighbours.
        return Tokenizer(self._folded.values())
