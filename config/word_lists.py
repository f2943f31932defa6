"""The bundled stop words, and the user's own words and stop words."""

import re
from collections.abc import Iterable
from pathlib import Path

from hotvent.config.detection import TextSettings
from hotvent.config.errors import HotventError


def user_words(settings: TextSettings) -> list[str]:
    """Return what is never cut: the user's names, and stop words, which must match as a whole.

    The frequency and tag that jieba's format allows after a name are left out.
    """
    lines = _lines(map(Path, settings.dictionaries))
    columns = re.compile(r"\s+\d+(\s+[a-z]+)?$|(?<=[^\x00-\x7f])\s+[a-z]{1,4}$")
    phrases = [word for word in _own_stop_words(settings) if len(word) > 1]
    return [*settings.words, *(columns.sub("", line) for line in lines), *phrases]


def stop_words(settings: TextSettings) -> list[str]:
    return [*_bundled("stop_words"), *_own_stop_words(settings)]


def _own_stop_words(settings: TextSettings) -> list[str]:
    return [*filter(None, settings.stop_words), *_lines(map(Path, settings.stop_word_files))]


def common_words() -> list[str]:
    """Return everyday English words, which are no names even with a capital."""
    words = _bundled("common_words")
    forms = [(f"{w}s", f"{w.removesuffix('e')}ed", f"{w.removesuffix('e')}ing") for w in words]
    return [*words, *(form for three in forms for form in three)]


def _bundled(folder: str) -> list[str]:
    files = sorted(Path(__file__).with_name(folder).glob("*.txt"))
    return [word for line in _lines(files) for word in line.split()]


def _lines(paths: Iterable[Path]) -> list[str]:
    lines = []
    for path in paths:
        try:
            lines += path.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise HotventError(f"{path} is not UTF-8; save the word list as UTF-8") from None
    return [stripped for line in lines if (stripped := line.strip())]
