"""CPU seconds and peak megabytes of the commands that need no broker, on small and large inputs.

    python -m benchmarks.commands [SHARED] [--inputs WORD]

Ticks are hourly, and start-up is included. A server is stopped as soon as it is ready. The made
inputs are one day with a story of a fifth of it, at two sizes, to show growth.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.broker import NEWS, until_ready
from benchmarks.measuring import HOTVENT, cost, parser
from benchmarks.synthetic import SyntheticStream
from benchmarks.volume import write_as_past
from hotvent import sample
from scripts.cluster import Cluster

COMMANDS = [
    "check {file}",
    "keywords {file}",
    "summarize {file}",
    "summarize {file} --query {word}",
    "explain {file} {word}",
    "replay {file} --out {out}",
    "replay {file} --out {out} --csv",
    "serve --from {out}",
    "run {file}",
    "hotvent.replay({file!r})",
    "hotvent.keywords_of_each({file!r})",
    "map(hotvent.extract_keywords, first(500, {file!r}))",
]
WITHOUT_INPUT = ["demo", "config", "schema openapi"]
_PYTHON = """
import hotvent
from itertools import islice
from pathlib import Path
from hotvent.streams.files.reading import read_documents
first = lambda n, file: islice(read_documents([Path(file)], hotvent.Settings(), print), n)
for _ in {}: pass
"""


def make(news: Path, path: Path, size: int, posts: bool) -> None:
    write_as_past(path, map(SyntheticStream(news, size, [size // 5, 24], posts).hour, range(24)))


def inputs(shared: Path, folder: Path) -> dict[str, tuple[Path, str]]:
    """Return each input, with a word that it holds."""
    files = {
        "the sample": (sample.PATH, "大桥"),
        "the news": (shared / NEWS, "美国"),
        "English titles": (shared / "data/hacker-news/unsampled.jsonl.gz", "iPhone"),
    }
    with ProcessPoolExecutor(1) as pool:  # a command's peak memory is never below its parent's
        for kind, size in ("news", 10_000), ("news", 40_000), ("posts", 25_000), ("posts", 100_000):
            path = folder / f"{kind}-{size}.jsonl"
            pool.submit(make, shared / NEWS, path, size, kind == "posts").result()
            files[f"{size:,} {kind}"] = path, "美国"
    return files


def measure(command: str, **values: object) -> str:
    words = [word.format(**values) for word in command.split()]
    if "(" in command:
        seconds, _, megabytes = cost(sys.executable, "-c", _PYTHON.format(" ".join(words)))
    elif words[0] in ("serve", "run"):
        with tempfile.TemporaryDirectory() as state, closing(Cluster({}, Path(state))) as cluster:
            cluster.configure({"state_dir": state, "every": "1h"})
            seconds, megabytes = until_ready(cluster, *words)
    else:
        seconds, _, megabytes = cost(*HOTVENT, *words)
    return f"{seconds:9.1f} s{megabytes:5.0f}"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--inputs", default="", metavar="WORD", help="only those named with it")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        every = inputs(arguments.shared, Path(folder))
        files = {name: file for name, file in every.items() if arguments.inputs in name}
        print(*(f"{name:>16}" for name in files), sep="")
        for command in COMMANDS:
            for name, (file, word) in files.items():
                cell = measure(command, file=str(file), word=word, out=Path(folder, name))
                print(cell, end="", flush=True)
            print(" ", command)
    for command in WITHOUT_INPUT:
        print(measure(command), " ", command)


if __name__ == "__main__":
    main()
