"""Runs the benchmarks one after another. With no names, the first five, which need no broker.

python -m benchmarks [NAME...] [--shared FOLDER]
"""

import argparse
import subprocess
import sys

BENCHMARKS = {
    "speed": [],
    "scale": [],
    "rivals": [],
    "files": [],
    "feed": [],
    "thickened": [],
    "commands": [],
    "broker": [],
    "delay": [],
    "volume": [],
    "channels": [],
    "archive": [],
    "quality": ["--peers", "--parts", "--minutes"],
    "fitting": [],
    "keywords": [],
    "summaries": [],
    "alerts": [],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=", ".join(BENCHMARKS))
parser.add_argument("--shared", default="../shared", help="the folder that holds data/ and tools/")
arguments = parser.parse_args()
if unknown := set(arguments.names) - BENCHMARKS.keys():
    parser.error(f"no such benchmark: {', '.join(unknown)}")
for name in arguments.names or list(BENCHMARKS)[:5]:
    print(f"\n## {name}\n", flush=True)
    command = [sys.executable, "-m", f"benchmarks.{name}", arguments.shared, *BENCHMARKS[name]]
    subprocess.run(command, check=True)
