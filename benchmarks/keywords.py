"""Keyword quality and speed, beside jieba's `extract_tags` and the published formula.

python -m benchmarks.keywords [SHARED]
"""

import time
from statistics import mean

import jieba.analyse

from benchmarks.measuring import parser, read_rows, run_hotvent
from hotvent.analysis.text.characters import fold


def f1(found, wanted):
    found, wanted = ({"".join(fold(term).split()) for term in terms} for terms in (found, wanted))
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def extract_tags(rows, top):
    return [jieba.analyse.extract_tags(f"{row['title']}\n{row['text']}", top) for row in rows]


def hotvent_terms(path, method):
    lines, _ = run_hotvent("keywords", path, "--json", "--set", f"method={method}")
    return [[keyword["term"] for keyword in line["keywords"]] for line in lines]


def quality(path):
    rows = read_rows(path)
    print(f"{path.name:24} F1@3   F1@5   F1@5 on even rows (tuned on) and odd rows")
    for name, found in {
        "extract_tags": extract_tags(rows, 5),
        "method=paper": hotvent_terms(path, "paper"),
        "default": hotvent_terms(path, "hotvent"),
    }.items():
        at_3, at_5 = (
            [f1(terms[:top], row["keywords"]) for terms, row in zip(found, rows, strict=True)]
            for top in (3, 5)
        )
        figures = map(mean, (at_3, at_5, at_5[::2], at_5[1::2]))
        print(f"  {name:22}", *(f"{figure:.3f} " for figure in figures))


def speed(path):
    rows = read_rows(path)
    _, ours = run_hotvent("keywords", path, "--json")
    start = time.process_time()
    extract_tags(rows, 10)
    theirs = time.process_time() - start
    print(f"{len(rows):,} articles, CPU seconds: hotvent keywords {ours:.1f}, start-up included;")
    print(f"  extract_tags {theirs:.1f}, already loaded: {theirs / ours:.1f} times the speed")


if __name__ == "__main__":
    data = parser(__doc__).parse_args().shared / "data"
    jieba.setLogLevel("ERROR")
    for name in ("sohu-news", "csl-abstracts"):
        quality(data / "keywords" / f"{name}.jsonl.gz")
    speed(data / "news" / "articles.jsonl.gz")
