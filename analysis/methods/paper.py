"""`method=paper`: Zhu's §III-C and D. Hot terms come first, and K-means groups their articles."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Floats, Ints, best_of_each, distinct, grouped, owners, sum_by
from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.events.heat import Score
from hotvent.analysis.events.vectors import dimensions_of
from hotvent.analysis.parts import Part
from hotvent.analysis.summaries.story import choose_summary_as_published
from hotvent.analysis.terms import paper
from hotvent.analysis.terms.passage import Passage
from hotvent.analysis.terms.standing import Name, Placing
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.topics.board import Listing, Ranking
from hotvent.analysis.vectors.sparse import unit_rows
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.intake import Texts, Vectors
from hotvent.analysis.windows.memory import Update
from hotvent.config.detection import RankingSettings

_ITERATIONS = 20


class PaperMethod:
    """Ranks the whole day afresh at every tick, and so has no state."""

    discounts_copies = False
    summarize = staticmethod(choose_summary_as_published)

    def __init__(self, settings: RankingSettings, lexicon: Lexicon) -> None:
        self._settings, self._lexicon = settings, lexicon
        self._labels: list[int] = []
        self._terms: list[tuple[Placing, int]] = []
        """Each with the label of the cluster that holds most of its articles."""

    @staticmethod
    def vectorize(texts: Texts) -> Vectors:
        """Keep the count of every word, since the other factors change from tick to tick."""
        bags, sizes = texts.bags, np.diff(texts.bags.bounds)
        in_headline = bags.firsts < np.repeat([row.headline_tokens for row in texts.rows], sizes)
        dimensions = dimensions_of(bags.keys).take(bags.words)
        return Vectors(sizes, bags.words, dimensions, bags.counts.astype(np.float32), in_headline)

    def rank(self, update: Update) -> Ranking:
        """Find the top k candidates by Adjust_IDF, and cluster their articles."""
        day, settings = update.day, self._settings
        keys, columns = grouped(update.frequencies.keys(day.cells.slots))
        time, attention, idf = _factors(update, columns, len(keys), settings.beta)
        adjustment = paper.adjust_idf(time, attention, settings.alpha)
        # Dividing by the article's length, as TF does, would change neither its top p nor cosines.
        factors = np.maximum(adjustment * idf, 0) * (length_of(keys) > 1)
        weights = day.cells.weights * (factors * ~self._lexicon.is_stop(keys)).take(columns)
        nominated = best_of_each(weights, day.bounds, settings.nominees)
        hot = distinct(columns[nominated[weights[nominated] > 0]])
        totals = sum_by(columns, weights, len(keys))  # these settle ties
        hot = hot[np.lexsort((-totals[hot], -adjustment[hot]))][: settings.top]

        holders = [owners(day.bounds)[columns == column] for column in hot]
        vectors = unit_rows(weights, columns, day.bounds, len(keys))
        clusters, labels = _k_means(vectors, holders), np.full(len(day), -1)
        for label, cluster in enumerate(clusters):
            labels[cluster] = label
        self._labels, self._terms = list(range(len(clusters))), []
        for column, places in zip(hot, holders, strict=True):
            figures = float(adjustment[column]), float(attention[column])
            key = int(keys[column])
            name = Name(self._lexicon.spell(_spelling(day, key, places)), key)
            placing = Placing(name, *figures, time_factor=float(time[column]))
            self._terms.append((placing, int(np.bincount(labels[places]).argmax())))
        return Ranking(
            replace(day, cells=day.cells._replace(weights=vectors.data)),
            Stories(labels, set(range(settings.top)), np.arange(len(day))),
            {label: Score(float(len(cluster))) for label, cluster in enumerate(clusters)},
        )

    def select(self, now: int, listed: Mapping[int, bool], blocked: set[int]) -> list[int]:
        return [label for label in self._labels if label not in blocked]

    def place_terms(self, now: int, listings: list[Listing]) -> list[Placing]:
        ids, blocked = {each.label: each.topic.id for each in listings}, self._lexicon.is_blocked
        return [
            term._replace(topic_id=ids[label])
            for term, label in self._terms
            if label in ids and not blocked(term.name.text)
        ]

    def parts(self, serials: Ints) -> Iterator[Part]:
        return iter(())


def _factors(update: Update, columns: Ints, count: int, beta: float) -> tuple[Floats, ...]:
    """Return Adjust_Time, Adjust_Attention and IDF. A window with no articles has no IDF."""
    day, slots = update.day, np.empty(count, np.int32)
    slots[columns] = day.cells.slots
    counts = update.frequencies.of_slots(slots)
    windows, sizes = counts.windows, counts.window_sizes
    time = paper.adjust_time(paper.idf(windows[sizes > 0], sizes[sizes > 0, None]), beta)
    totals = [update.participants.total(row.id) or 0 for row in day.rows]
    participants = sum_by(columns, np.repeat(totals, day.columns["cells"]), count)
    attention = paper.adjust_attention(participants / counts.day, beta)
    return time, attention, paper.idf(windows.sum(axis=0), int(sizes.sum()))


def _k_means(vectors: csr_array, holders: list[Ints]) -> list[Ints]:
    """Run Lloyd's algorithm on the hot news, from one centre for each hot term; largest first."""
    if not holders:
        return []
    rows = distinct(np.concatenate(holders))
    points, clusters = vectors[rows], holders
    for _ in range(_ITERATIONS):
        centres = np.array([vectors[cluster].mean(axis=0) for cluster in clusters])
        labels = (np.square(centres).sum(axis=1) - 2 * (points @ centres.T)).argmin(axis=1)
        before, clusters = clusters, [rows[labels == label] for label in distinct(labels)]
        if len(before) == len(clusters) and all(map(np.array_equal, before, clusters)):
            break
    return sorted(clusters, key=len, reverse=True)


def _spelling(day: Articles, key: int, places: Ints) -> str:
    passage = Passage([day.entries[place].row for place in places[:5].tolist()])
    return passage.usual_spelling(passage.find(passage.word(key)))
