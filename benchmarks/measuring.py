"""What the benchmarks share: their arguments, and the cost of a command."""

import argparse
import gzip
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

HOTVENT = [sys.executable, "-m", "hotvent"]
_YARDSTICK = """
import gzip, json, sys, jieba.analyse
for line in gzip.open(sys.argv[1]):
    article = json.loads(line)
    jieba.analyse.extract_tags(article["title"] + "\\n" + article["text"])
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    return parser


def cost(
    *command: object, cores: int = 1, repeat: int = 1, output: Any = subprocess.DEVNULL
) -> Cost:
    """Run a command on so many cores, start-up included, and return its cheapest run."""
    runs = []
    for _ in range(repeat):
        start, process = time.perf_counter(), _start(command, cores, output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {command}")
        wall = time.perf_counter() - start
        runs.append(Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024))
    return Cost(*map(min, zip(*runs, strict=True)))


def beside_yardstick(
    articles: Path, jobs: dict[str, Callable[[], Cost]], turn: float = 10
) -> tuple[float, dict[str, Cost]]:
    """Return the yardstick's CPU seconds, and the mean cost of each job.

    A shared machine's speed drifts by the minute. So the yardstick works in turns of some seconds,
    and is paused after each while every job runs once.
    """
    process, rounds = _start([sys.executable, "-c", _YARDSTICK, articles]), []
    try:
        while True:
            time.sleep(turn)
            os.kill(process.pid, signal.SIGSTOP)
            _, status, usage = os.wait4(process.pid, os.WUNTRACED)
            if not os.WIFSTOPPED(status):
                break
            rounds.append([job() for job in jobs.values()])
            os.kill(process.pid, signal.SIGCONT)
    finally:
        process.kill()
    if status or not rounds:
        raise SystemExit("the yardstick failed, or ended within its first turn")
    means = (Cost(*map(mean, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True))
    return usage.ru_utime + usage.ru_stime, dict(zip(jobs, means, strict=True))


def _start(command: Any, cores: int = 1, output: Any = subprocess.DEVNULL) -> subprocess.Popen:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    return subprocess.Popen(
        list(map(str, command)),
        stdout=output,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )


def run_hotvent(*arguments: object) -> tuple[list[Any], float]:
    """Return a command's JSON lines, and the CPU seconds that it took."""
    with tempfile.TemporaryFile() as output:
        seconds = cost(*HOTVENT, *arguments, output=output).cpu
        output.seek(0)
        return [json.loads(line) for line in output], seconds


def read_rows(path: Path) -> list[Any]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def yardstick(articles: Path) -> Cost:
    """Return what `jieba.analyse.extract_tags` alone costs on a gzipped JSON Lines file."""
    return cost(sys.executable, "-c", _YARDSTICK, articles)
