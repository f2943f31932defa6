"""Whether a thick stream's labelled stories are still found among many times its articles.

Each real article is joined by decoys: itself, with every word but the stop words swapped for one
that another stream uses about as often. The swap differs by decoy and by hour. So the decoys have
the stream's lengths, outlets, templates and reprints, and form stories of an hour's size that
nobody has labelled. A decoy on the list counts as a miss.

--times N...  the sizes to try, as multiples of the stream
"""

import time
from collections import Counter
from datetime import datetime
from functools import cache

import rjieba
from msgspec import to_builtins
from xxhash import xxh32_intdigest

from benchmarks import labelled
from benchmarks.measuring import parser
from benchmarks.quality import FIGURES, averaged
from hotvent import Article, load_settings
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.lexicon import bundled_lexicon
from hotvent.batch.pipeline import play
from hotvent.streams.watermarks import with_watermarks

_FEWEST_CHOICES = 200
_OTHER_STREAM = {"taiwan": "news", "english": "hacker-news"}
cut = cache(rjieba.cut)


def by_frequency(texts):
    uses, is_stop = (
        Counter(word for text in texts for word in cut(text)),
        bundled_lexicon().is_stop_word,
    )
    return [word for word, _ in uses.most_common() if word.isalnum() and not is_stop(fold(word))]


def thickened(rows, others, times):
    """Yield the rows as articles, each with `times − 1` decoys in the words of the `others`."""
    own = by_frequency(row[field] for row in rows for field in ("title", "text"))
    ranks = {word: rank for rank, word in enumerate(own)}
    words = by_frequency(row["title"] for row in others)

    def swap(word, seed):
        if (rank := ranks.get(word)) is None:
            return word
        near = rank // 2 + xxh32_intdigest(word.encode(), seed) % (rank + _FEWEST_CHOICES)
        return words[near % len(words)]

    def swapped(text, seed):
        return "".join([swap(word, seed) for word in cut(text)])

    for row in rows:
        at, source = datetime.fromisoformat(row["published_at"]), row.get("source", "")
        yield Article(
            id=row["id"], title=row["title"], text=row["text"], published_at=at, source=source
        )
        for decoy in range(1, times):
            seed = int(at.timestamp()) // 3600 * times + decoy
            yield Article(
                id=f"{row['id']}/{decoy}",
                title=swapped(row["title"], seed),
                text=swapped(row["text"], seed),
                published_at=at,
                source=source,
            )


def measure(stream, other, times):
    settings, days = load_settings(overrides={"every": "1h", **stream.settings}), stream.days
    scores, start = [], time.process_time()
    for tick in play(
        with_watermarks(thickened(stream.articles, other.articles, times), settings), settings
    ):
        ended = (day for day in days if day.end == tick.at)
        scores += [day.score_topics({day.end: to_builtins(tick.topics)}) for day in ended]
        if len(scores) == len(days):
            break
    figures = (f"{averaged(scores)[figure]:.2f}" for figure in FIGURES[:4])
    return f"{tick.terms.articles:,} | {' | '.join(figures)} | {time.process_time() - start:.0f} s"


def main():
    options = parser(__doc__)
    options.add_argument("--times", type=int, nargs="+", default=[1, 10, 40])
    options.add_argument("--streams", nargs="+", default=_OTHER_STREAM)
    arguments = options.parse_args()
    print(f"| | articles a day | {' | '.join(FIGURES[:4])} | CPU |")
    for name in arguments.streams:
        stream = labelled.stream(arguments.shared, name)
        other = labelled.stream(arguments.shared, _OTHER_STREAM[name])
        for times in arguments.times:
            print(f"| {name} × {times} | {measure(stream, other, times)} |", flush=True)


if __name__ == "__main__":
    main()
