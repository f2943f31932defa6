"""The parameters of the method."""

from typing import Annotated, Literal

from msgspec import Meta

from hotvent.config.values import DAY, Duration, Section

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=100)]


class TextSettings(Section, frozen=True):
    """How text is cut into terms. These may change at any time without loss of history."""

    words: tuple[str, ...] = ()
    """Names that are never cut, such as `*ST舜船`."""
    dictionaries: tuple[str, ...] = ()
    """Files of more such names, one a line, in jieba's user dictionary format."""
    stop_words: tuple[str, ...] = ()
    """Words that never count, beside the bundled Chinese and English function words."""
    stop_word_files: tuple[str, ...] = ()
    """Files of more stop words, one a line."""
    script: Literal["original", "simplified", "traditional"] = "original"
    """The script of Chinese terms. The `original` is that of most of a story's articles."""


class WindowSettings(Section, frozen=True):
    """The history that a burst is measured against. A change needs a rebuild of stored state."""

    total: Duration = Duration(12 * DAY)
    """TW: how far back document frequencies are kept."""
    active: Duration = Duration(3 * DAY)
    """AD: the length of one window. Whole days, with at least three of them in TW."""

    def __post_init__(self) -> None:
        if not self.active or self.active % DAY or self.total % self.active:
            raise ValueError("active must be whole days, and total a multiple of it")
        if not 3 <= self.total // self.active <= 100:
            raise ValueError("total must hold from 3 to 100 active windows")


class RankingSettings(Section, frozen=True):
    """What is listed. These may change at any time without loss of history."""

    top: Count = 10
    """k: the most hot terms, and the topics listed for their heat."""
    nominees: Count = 3
    """p: how many terms each article nominates, under `method=paper`."""
    least_heat: Annotated[float, Meta(gt=0)] = 1.5
    """The heat that a story needs to be listed. A new story has about one for each source."""
    cohesion: Share = 0.25
    """A cluster is bisected until each article's mean cosine to the others is this high."""
    link: Share = 0.145
    """Clusters merge while their mean cosine is this high. Raise it for narrower topics."""
    alpha: Share = 0.4
    """α: the share of the time factor against attention, under `method=paper`."""
    beta: Annotated[float, Meta(gt=1)] = 5
    """β: the ceiling of both factors, under `method=paper`."""
