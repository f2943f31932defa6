"""The parameters of the method."""

from typing import Annotated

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
    """k: the most terms and topics in a snapshot."""
