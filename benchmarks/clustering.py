"""Clustering one day of articles, beside scikit-learn and river. All start from cut words."""

import time
from collections import Counter

import rjieba
from river.cluster import TextClust
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.measuring import parser
from benchmarks.synthetic import SyntheticStream
from hotvent import load_settings
from hotvent.analysis.detector import Detector
from hotvent.analysis.segmenter import Segmenter

# Beyond these sizes a peer needs more memory, or more minutes, than a benchmark should.
_MOST_FOR_HAC, _MOST_FOR_TEXTCLUST = 10_000, 1_000


def seconds(work) -> str:
    start = time.process_time()
    work()
    return f"{time.process_time() - start:.2f} s"


def hac(texts):
    vectors = TfidfVectorizer(analyzer=lambda words: words).fit_transform(texts)
    model = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=0.8
    )
    model.fit(1 - (vectors @ vectors.T).toarray())


def textclust(texts):
    model = TextClust(radius=0.7, real_time_fading=False, tgap=100, fading_factor=0.0005)
    for words in texts:
        model.learn_one(dict(Counter(words)))


def compare(stream: SyntheticStream) -> list[str]:
    settings = load_settings(overrides={"every": "1d"})
    articles = [article for hour in range(24) for article in stream.hour(hour)]
    detector = Detector(settings)
    detector.add(Segmenter(settings).rows(articles))
    some = articles if len(articles) <= _MOST_FOR_HAC else []
    texts = [[word for word in rjieba.cut(a.title + a.text) if len(word) > 1] for a in some]
    return [
        seconds(lambda: next(detector.advance(articles[-1].time + 86400))),
        seconds(lambda: hac(texts)) if texts else "",
        seconds(lambda: textclust(texts)) if len(articles) <= _MOST_FOR_TEXTCLUST else "",
    ]


if __name__ == "__main__":
    stream = SyntheticStream(
        parser(__doc__).parse_args().shared / "data/news/articles.jsonl.gz", 48, []
    )
    compare(stream)  # loads the dictionaries
    print("| articles | Hotvent's whole tick | TF-IDF + AgglomerativeClustering | TextClust |")
    for stream.per_day in (312, 984, 3_000, 9_984, 30_000, 100_008):
        stream.planted = [stream.per_day // 10]
        print(f"| {stream.per_day:,} | {' | '.join(compare(stream))} |", flush=True)
