"""The parameters of the method."""

from typing import Annotated, Literal

from msgspec import Meta

from hotvent.config.values import DAY, Duration, Section

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=100)]


class TextSettings(Section, frozen=True):
    """How text is cut into terms. A change loses no history."""

    words: tuple[str, ...] = ()
    """Names that are never cut, such as `*ST舜船`."""
    dictionaries: tuple[str, ...] = ()
    """Files of more such names, one a line, in jieba's user dictionary format."""
    stop_words: tuple[str, ...] = ()
    """Words that never count, beside the bundled Chinese and English ones."""
    stop_word_files: tuple[str, ...] = ()
    """Files of more stop words, one a line."""
    script: Literal["original", "simplified", "traditional"] = "original"
    """The script of Chinese terms. The `original` is that of most of a story's articles."""


class WindowSettings(Section, frozen=True):
    """The history that a burst is measured against. A change needs a rebuild of stored state."""

    total: Duration = Duration(12 * DAY)
    """How far back it reaches."""
    active: Duration = Duration(3 * DAY)
    """The length of one window: whole days, going into `total` at least three times."""

    def __post_init__(self) -> None:
        if not self.active or self.active % DAY or self.total % self.active:
            raise ValueError("active must be whole days, and total a multiple of it")
        if not 3 <= self.total // self.active <= 100:
            raise ValueError("total must hold from 3 to 100 active windows")


class RankingSettings(Section, frozen=True):
    """What is listed. A change loses no history."""

    top: Count = 10
    """The length of the hot list."""
    nominees: Count = 3
    """How many terms each article nominates, under `method=paper`."""
    least_heat: Annotated[float, Meta(gt=0)] = 1.5
    """The heat that a story needs to be listed. A new story has about one for each source."""
    cohesion: Share = 0.25
    """A cluster is bisected until each article's mean cosine to the others is this high."""
    link: Share = 0.145
    """Clusters merge while their mean cosine is this high. Raise it for narrower topics."""
    alpha: Share = 0.4
    """The share of the time factor against attention, under `method=paper`."""
    beta: Annotated[float, Meta(gt=1)] = 5
    """The ceiling of both factors, under `method=paper`."""
