"""ROUGE-1 of summaries, reach of query expansion, and cost, beside the published formulas.

python -m benchmarks.summaries [SHARED]
"""

import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from statistics import mean

import msgspec
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.measuring import parser, read_rows, run_hotvent
from hotvent import summarize
from hotvent.analysis.records import Document
from hotvent.analysis.text.characters import fold

METHODS = {"method=paper": "paper", "default": "hotvent"}
NAMES = {
    "feeds": ["美光", "宁德时代", "比亚迪", "委内瑞拉"],
    "weibo-news": ["李文亮", "钟南山"],
    "weibo-topics": ["小米", "缅甸"],
}


def rouge(folder, name):
    path, scorer = folder / f"{name}.jsonl.gz", RougeScorer(["rouge1"], use_stemmer=True)
    references = json.loads((folder / f"{name}.references.json").read_text(encoding="utf-8"))

    def score(texts):
        scores = (scorer.score("\n".join(wanted), "\n".join(texts)) for wanted in references)
        return mean(score["rouge1"].fmeasure for score in scores)

    texts = [row["text"] for row in read_rows(path)]
    by_chance = mean(score(random.Random(seed).sample(texts, 100)) for seed in range(20))
    print(f"{name}: ROUGE-1 F of 100 posts\n  {'random, 20 seeds':22} {by_chance:.3f}")
    for label, method in METHODS.items():
        arguments = "summarize", path, "--posts", 100, "--json", "--set", f"method={method}"
        (told,), seconds = run_hotvent(*arguments)
        picked = [sentence["text"] for sentence in told["summary"]]
        print(f"  {label:22} {score(picked):.3f}  in {seconds:.1f} CPU seconds")


def expansion(path):
    """From each crisis's most used hashtag: what is still missed, and what does not belong."""
    rows, crises = read_rows(path), defaultdict(list)
    for row in rows:
        row["tags"] = sorted(set(re.findall(r"#\w+", row["text"].lower())))
        crises[row["event"]].append(row)
    documents = [msgspec.convert(row, Document) for row in rows]
    print(f"{len(crises)} crises: relevant posts still missed, of those that the hashtag misses;")
    print("  gathered posts that belong to the crisis")
    for label, method in METHODS.items():
        missed, belonging = [], []
        for posts in crises.values():
            ((tag, _),) = Counter(tag for post in posts for tag in post["tags"]).most_common(1)
            gathered = set(summarize(documents, tag, 1, {"method": method}).post_ids)
            untagged = [post for post in posts if post["relevant"] and tag not in post["tags"]]
            missed.append(mean(post["id"] not in gathered for post in untagged))
            belonging.append(sum(post["id"] in gathered for post in posts) / len(gathered))
        print(f"  {label:22} {mean(missed):.3f}  {mean(belonging):.3f}")


def queries(data):
    """For names in whole streams: how much of what is gathered, and quoted, holds the name."""
    print("names: gathered texts, those that hold the name; sentences of six that hold it")
    for stream, names in NAMES.items():
        rows = read_rows(data / stream / "articles.jsonl.gz")
        texts = {row["id"]: fold(row.get("title", "") + row["text"]) for row in rows}
        for name in names:
            told = summarize(data / stream / "articles.jsonl.gz", name, 6)
            holding = sum(name in texts[id] for id in told.post_ids)
            quoted = sum(name in fold(sentence.text) for sentence in told.summary)
            print(f"  {stream:14}{len(told.post_ids):5}{holding:5}{quoted:3}  {name}")


def growth(path):
    """Time files of posts that are each made from the halves of two real ones."""
    rows, rng = read_rows(path), random.Random(0)
    for count in (10_000, 100_000):
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl", encoding="utf-8") as file:
            for number in range(count):
                place = rng.randrange(len(rows) - 1)
                text = rows[place]["text"][:60] + rows[place + 1]["text"][60:]
                print(json.dumps(rows[place] | {"id": str(number), "text": text}), file=file)
            file.flush()
            _, whole = run_hotvent("summarize", file.name, "--posts", 100, "--json")
            _, queried = run_hotvent("summarize", file.name, "--query", "#sghaze", "--json")
        print(f"{count:,} posts, CPU seconds: --posts 100 {whole:.1f}, --query {queried:.1f}")


if __name__ == "__main__":
    data = parser(__doc__).parse_args().shared / "data"
    for name in ("claritin", "us-election"):
        rouge(data / "summaries", name)
    expansion(data / "posts" / "crisis-tweets.jsonl.gz")
    queries(data)
    growth(data / "posts" / "crisis-tweets.jsonl.gz")
