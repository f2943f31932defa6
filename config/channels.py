"""Channels: parts of the stream that are ranked on their own."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from hotvent.config.alerts import Word
from hotvent.config.corrections import SourceName
from hotvent.config.errors import HotventError
from hotvent.config.values import Section

WHOLE_STREAM = "all"
"""The name of the default channel, which takes every article."""
MOST_CHANNELS = 100

_NAME = re.compile(r"[^\W_][\w-]{0,39}")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


class Channel(Section, frozen=True):
    """A stream of its own, of the articles that match any of its sections, sources or words."""

    name: str
    """Up to 40 letters, digits, `-` and `_`."""
    sections: tuple[SourceName, ...] = ()
    """Whole names of sections. A feed's folder in an OPML file is one."""
    sources: tuple[SourceName, ...] = ()
    """Whole names of sources, as in the input, or their aliases."""
    words: tuple[Word, ...] = ()
    """Words, phrases or their aliases, in the title or text but for links and @names."""

    def __post_init__(self) -> None:
        check_name(self.name)
        if _comparable(self.name) == WHOLE_STREAM:
            raise ValueError(f"{WHOLE_STREAM} is the name of the whole stream; choose another")
        if not (self.sections or self.sources or self.words):
            raise ValueError(f"the channel {self.name} needs sections, sources or words")


def choose_channel(name: str | None, names: Sequence[str]) -> str:
    """Return the channel that a user asked for. The default is the first."""
    if name is None:
        return names[0]
    if name not in names:
        raise HotventError(f"there is no channel {name!r}; choose from {', '.join(names)}")
    return name


def channel_folder(folder: Path, channel: str) -> Path:
    """Return the folder of a channel's results or state, given that of the whole stream."""
    return folder if channel == WHOLE_STREAM else folder / "channels" / channel


def channels_in(folder: Path, file: str) -> list[str]:
    """Return the channels whose folders hold a file: the whole stream first, then by name."""
    names = sorted(path.parent.name for path in folder.glob(f"channels/*/{file}"))
    whole = [WHOLE_STREAM] if (folder / file).exists() else []
    return [*whole, *(name for name in names if name != WHOLE_STREAM)]


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise ValueError(
            "a channel's name must be up to 40 letters, digits, - and _, and start with a letter "
            f"or a digit, got {name!r}"
        )
    if _WINDOWS_DEVICE.fullmatch(_comparable(name)):
        raise ValueError(f"{name} cannot name a folder on Windows; choose another")


def check_channels(channels: Sequence[Channel], whole_stream: bool) -> None:
    if len(channels) > MOST_CHANNELS:
        raise ValueError(f"there may be up to {MOST_CHANNELS} channels, got {len(channels)}")
    if not (channels or whole_stream):
        raise ValueError("whole_stream is false and there are no [[channels]]: nothing is ranked")
    names = [_comparable(channel.name) for channel in channels]
    for channel, name in zip(channels, names, strict=True):
        if names.count(name) > 1:
            raise ValueError(f"two channels are called {channel.name}; give each its own name")


def _comparable(name: str) -> str:
    """Return the form in which a file system that ignores case compares names."""
    return unicodedata.normalize("NFKC", name).casefold()
