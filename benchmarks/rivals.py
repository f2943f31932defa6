"""The cost of a one-minute tick and the quality of the topics, beside scikit-learn and river.

Hotvent plays the stream up to the end of the labelled days, and is timed on those. The rivals only
cluster, from words that are already cut: HAC the whole day at every tick, and TextClust each new
article. Their topics are the largest clusters at the end of the day.

--days N  only the first N labelled days
"""

import time
from collections import Counter
from functools import cache

from msgspec import to_builtins
from river.cluster import TextClust
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import labelled
from benchmarks.measuring import parser
from benchmarks.quality import FIGURES, averaged, ticks_of


def hac(texts):
    """Return a label for each text, and the seconds that one tick takes."""
    start = time.process_time()
    vectors = TfidfVectorizer(analyzer=lambda words: words).fit_transform(texts)
    model = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=0.8
    )
    return model.fit_predict(1 - (vectors @ vectors.T).toarray()), time.process_time() - start


def textclust(texts):
    """Return a label for each text, and the seconds that learning all takes."""
    model = TextClust(radius=0.7, real_time_fading=False, tgap=100, fading_factor=0.0005)
    bags, start = [dict(Counter(words)) for words in texts], time.process_time()
    for bag in bags:
        model.learn_one(bag)
    seconds = time.process_time() - start
    labels = (model.predict_one(bag, type="micro") for bag in bags)
    return [-1 if label is None else label for label in labels], seconds


def hotvent(stream, days):
    """Return the scores of each day, their ticks, and the seconds of those."""
    scores, ticks, seconds, last = [], 0, 0, time.process_time()
    for tick in ticks_of(stream, {"every": "1m"}):
        for day in days:
            if day.start < tick.at <= day.end:
                ticks, seconds = ticks + 1, seconds + time.process_time() - last
            if tick.at == day.end:
                scores.append(day.score_topics({day.end: to_builtins(tick.topics)}))
        if len(scores) == len(days):
            break
        last = time.process_time()
    return scores, ticks, seconds


def rival(cluster, peers, stream, days):
    """Return the scores of each day, and the sum of `cluster`'s seconds."""
    words, seconds = cache(peers.words), []

    def labels(articles):
        found, spent = cluster([words(a["title"]) * 3 + words(a["text"]) for a in articles])
        seconds.append(spent)
        return found

    articles = peers.Stream(str(stream.path))
    return [peers.run_topics(articles, day, labels) for day in days], sum(seconds)


def row(name, seconds, scores):
    figures = (f"{averaged(scores)[figure]:.2f}" for figure in FIGURES[:4])
    print(f"| {name} | {1000 * seconds:,.1f} ms | {' | '.join(figures)} |", flush=True)


def main():
    options = parser(__doc__)
    options.add_argument("--days", type=int)
    arguments = options.parse_args()
    peers = labelled.tool(arguments.shared, "peers")
    print(f"| | a tick | {' | '.join(FIGURES[:4])} |")
    for name in ("taiwan", "english"):
        stream = labelled.stream(arguments.shared, name)
        days = sorted(stream.days, key=lambda day: day.start)[: arguments.days]
        scores, ticks, seconds = hotvent(stream, days)
        row(f"{name}: Hotvent", seconds / ticks, scores)
        scores, seconds = rival(hac, peers, stream, days)
        row(f"{name}: TF-IDF + HAC", seconds / len(days), scores)
        scores, seconds = rival(textclust, peers, stream, days)
        row(f"{name}: TextClust", seconds / ticks, scores)


if __name__ == "__main__":
    main()
