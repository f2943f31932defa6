"""What the keyword and summary benchmarks share."""

import gzip
import json
import resource
import subprocess
import sys


def read_rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def run_hotvent(*arguments):
    """Return a command's JSON lines, and the CPU seconds that it took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "hotvent", *map(str, arguments)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return [json.loads(line) for line in output.splitlines()], seconds
