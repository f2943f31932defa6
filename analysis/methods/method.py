"""What a method provides. The `Detector` chooses one, and the rest is the same for both."""

from collections.abc import Iterator, Mapping
from typing import Protocol

from hotvent.analysis.arrays import Ints
from hotvent.analysis.parts import Part
from hotvent.analysis.terms.standing import Placing
from hotvent.analysis.topics.board import Listing, Ranking
from hotvent.analysis.topics.description import Summarizer
from hotvent.analysis.windows.intake import Vectorizer
from hotvent.analysis.windows.memory import Update


class Method(Protocol):
    @property
    def discounts_copies(self) -> bool: ...

    @property
    def vectorize(self) -> Vectorizer: ...

    @property
    def summarize(self) -> Summarizer: ...

    def rank(self, update: Update) -> Ranking:
        """Put the day's articles into stories, and score those."""

    def select(self, now: int, listed: Mapping[int, bool], blocked: set[int]) -> list[int]:
        """Return the labels of the stories to list, hottest first. None of them is `blocked`.

        `listed` has those that have been on the list, and tells whether they still are.
        """

    def place_terms(self, now: int, listings: list[Listing]) -> list[Placing]:
        """Return the hot terms of the last ranking, best first."""

    def parts(self, serials: Ints) -> Iterator[Part]:
        """Return its state, given the serials of the day's articles."""
