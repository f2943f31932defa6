"""The progress bar."""

import sys
from typing import Self

import rich.progress

from hotvent.console.output import terminal


class ProgressBar:
    """A bar on standard error, if that is a terminal. Pass it to a reader as `progress`."""

    def __init__(self) -> None:
        self._bar = rich.progress.Progress(
            console=terminal(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._stage, self._task = "", self._bar.add_task("starting", total=None)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if stage != self._stage:
            self._stage = stage
            self._bar.reset(self._task, description=stage)
        self._bar.update(self._task, completed=done, total=total)
