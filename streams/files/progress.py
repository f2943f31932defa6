"""Progress of reading files, and of playing their sorted records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from hotvent.streams.files.source import STDIN

OnProgress = Callable[[str, int, int | None], None]  # the stage, what is done, of how much
T = TypeVar("T")

_STEP = 256


class ProgressCounter:
    """Counts bytes while files are read, then records while they are given out in order."""

    def __init__(self, paths: Sequence[Path] = (), progress: OnProgress | None = None) -> None:
        self._progress = progress or (lambda *_: None)
        # Asking every size now also finds a missing file before any work is done.
        sizes = [0 if path == STDIN else path.stat().st_size for path in paths]
        self._size = sum(sizes) if all(sizes) else None
        self._bytes = self._records = 0

    def on_bytes(self, count: int) -> None:
        self._bytes += count
        self._progress("reading", self._bytes, self._size)

    def around(self, sort: Callable[[Iterable[T]], Iterable[T]], items: Iterable[T]) -> Iterator[T]:
        """Yield `sort(items)`, telling how many of those that went in have come out."""
        for done, item in enumerate(sort(self._counted(items))):
            if done % _STEP == 0:
                self._progress("playing", done, self._records)
            yield item

    def _counted(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self._records += 1
            yield item
