"""What a method provides. The `Detector` chooses one, and the rest is the same for both."""

from collections.abc import Iterator, Mapping
from typing import Protocol

from hotvent.analysis.parts import Part
from hotvent.analysis.terms.hot_terms import RankedName
from hotvent.analysis.topics.description import Summarizer
from hotvent.analysis.topics.listing import Listing, Ranking
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.intake import Vectorizer
from hotvent.analysis.windows.store import Update


class Method(Protocol):
    @property
    def discounts_copies(self) -> bool: ...

    @property
    def vectorizer(self) -> Vectorizer: ...

    @property
    def summarize(self) -> Summarizer: ...

    def restore(self, day: Day) -> None:
        """Rebuild its indexes from a day that was restored."""

    def rank(self, update: Update) -> Ranking:
        """Put the day's articles into stories, and score those."""

    def select(self, now: int, listed: Mapping[int, bool], blocked: set[int]) -> list[int]:
        """Return the labels of the stories to list, hottest first. None of them is `blocked`.

        `listed` has the label of each story that is a topic, and whether it is on the list now.
        """

    def rank_terms(self, listings: list[Listing]) -> list[RankedName]:
        """Return the hot terms of the last ranking, best first."""

    def parts(self) -> Iterator[Part]:
        """Return its state."""
