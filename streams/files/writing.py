"""Result files that replace earlier ones only once they are whole."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Self

import msgspec
from msgspec.structs import replace

from hotvent.analysis.snapshots import Tick, Topic

OUTPUTS = ("hot-terms", "hot-topics", "alerts", "assignments")
_ENCODER = msgspec.json.Encoder()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` if the block ends well, and is deleted if not."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Outputs:
    """Writes a JSON Lines file for each of `OUTPUTS` in a folder."""

    def __init__(self, folder: Path) -> None:
        self.paths = {name: folder / f"{name}.jsonl" for name in OUTPUTS}
        self._encoded: dict[str, tuple[Topic, msgspec.Raw]] = {}
        """The last tick's topics by id. Most are the same objects in the next."""

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._files = {n: stack.enter_context(replacing(p)) for n, p in self.paths.items()}
            stack.callback(self._flush)  # a full disk must show before any file is replaced
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def write(self, tick: Tick) -> None:
        self.write_json("hot-terms", msgspec.json.encode(tick.terms))
        self._encoded = {topic.id: self._with_json(topic) for topic in tick.topics.topics}
        topics = replace(tick.topics, topics=[json for _, json in self._encoded.values()])
        self.write_json("hot-topics", msgspec.json.encode(topics))
        for alert in tick.alerts:
            self.write_json("alerts", msgspec.json.encode(alert))
        entries = [*tick.assignments, *tick.withdrawals]
        self._files["assignments"].write(_ENCODER.encode_lines(entries))

    def write_json(self, name: str, value: bytes) -> None:
        """Add one record that is JSON already."""
        self._files[name].write(value + b"\n")

    def _with_json(self, topic: Topic) -> tuple[Topic, msgspec.Raw]:
        known = self._encoded.get(topic.id)
        return (
            known if known and known[0] is topic else (topic, msgspec.Raw(_ENCODER.encode(topic)))
        )

    def _flush(self) -> None:
        for file in self._files.values():
            file.flush()
