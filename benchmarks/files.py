"""The CPU time and memory of reading, decoding and sorting the news, by format and by size.

python -m benchmarks.files [SHARED]
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl

from benchmarks.measuring import parser, read_rows

COLUMNS = ["id", "title", "text", "published_at", "source", "url"]
# A process of its own for each input, so that its peak memory is its own (Linux's VmHWM).
READ = """
import re, sys, time
from pathlib import Path
from hotvent.config.settings import Settings
from hotvent.streams.files.reading import read_sorted
start = time.process_time()
count = sum(1 for _ in read_sorted([*map(Path, sys.argv[1:])], Settings(), sys.exit))
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
print(f"{count:9,} records {time.process_time() - start:6.2f} s {peak // 1024:5} MB")
"""


def inputs(news: Path, folder: Path) -> dict[str, list[Path]]:
    articles = read_rows(news)
    rows = [COLUMNS, *([article.get(name, "") for name in COLUMNS] for article in articles)]
    array, table, workbook = (folder / name for name in ("a.json", "a.csv", "a.xlsx"))
    array.write_text(json.dumps(articles, ensure_ascii=False), encoding="utf-8")
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.sub("", cell) for cell in row])
    book.save(workbook)
    return {
        "JSON Lines, gzipped": [news],
        "JSON array": [array],
        "CSV": [table],
        "xlsx": [workbook],
        "JSON Lines, 4 times": [news] * 4,
        "JSON Lines, 16 times": [news] * 16,
    }


def main() -> None:
    data = parser(__doc__).parse_args().shared
    with tempfile.TemporaryDirectory() as folder:
        for name, paths in inputs(data / "data/news/articles.jsonl.gz", Path(folder)).items():
            print(f"{name:22}", end="", flush=True)
            subprocess.run([sys.executable, "-c", READ, *paths], check=True)


if __name__ == "__main__":
    main()
