"""`method=paper`: Zhu's §III-C and D. Hot terms come first, and K-means groups their articles."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import (
    Floats,
    Ints,
    bounds_of,
    distinct,
    grouped,
    owners,
    split_bytes,
    sum_by,
    top_k_per_row,
)
from hotvent.analysis.events.clusters import Stories
from hotvent.analysis.events.heat import Score
from hotvent.analysis.events.vectors import dimensions_of
from hotvent.analysis.parts import Part
from hotvent.analysis.summaries.story import choose_summary_as_published
from hotvent.analysis.terms import paper
from hotvent.analysis.terms.hot_terms import Name, RankedName
from hotvent.analysis.terms.story_text import StoryText
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.topics.listing import Listing, Ranking
from hotvent.analysis.vectors.sparse import unit_rows
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry, cells_of, lengths_of
from hotvent.analysis.windows.frequencies import Counts, Frequencies
from hotvent.analysis.windows.intake import Terms, Texts
from hotvent.analysis.windows.store import Update
from hotvent.config.detection import RankingSettings

_ITERATIONS = 20


class _TermCounter:
    """Keeps the count of every word, since the other factors change from tick to tick."""

    def terms(self, texts: Texts) -> Terms:
        bags, owner = texts.bags, owners(texts.bags.bounds)
        in_headline = bags.firsts < np.take([row.headline_tokens for row in texts.rows], owner)
        dimensions = dimensions_of(bags.keys).take(bags.words)
        return Terms(owner, bags.words, dimensions, bags.counts.astype(np.float32), in_headline)

    def weigh(self, entries: Sequence[Entry], frequencies: Frequencies) -> None:
        pass


class PaperMethod:
    """Ranks the whole day afresh at every tick, and so stores no part of its own."""

    discounts_copies = False
    vectorizer = _TermCounter()
    summarize = staticmethod(choose_summary_as_published)

    def __init__(self, settings: RankingSettings, lexicon: Lexicon) -> None:
        self._settings, self._lexicon = settings, lexicon
        self._labels: list[int] = []
        self._last_label = settings.top
        self._terms: list[tuple[RankedName, int]] = []
        """Each with the label of the cluster that holds most of its articles."""

    def restore(self, day: Day) -> None:
        # If `top` was higher before, the stories beyond it must still be reported as ended.
        self._last_label = max([self._last_label, *(entry.story for entry in day)])

    def rank(self, update: Update) -> Ranking:
        """Find the top k candidates by Adjust_IDF, and cluster their articles."""
        day, settings = list(update.day), self._settings
        cells = cells_of(entry.vector for entry in day).copy()
        bounds = bounds_of(lengths_of(entry.vector for entry in day))
        keys, columns = grouped(update.frequencies.keys(cells["slot"]))
        totals = np.repeat([update.participants.total(e.row.id) or 0 for e in day], np.diff(bounds))
        counts = update.frequencies.of_keys(keys)
        time, attention, idf = _factors(counts, sum_by(columns, totals, len(keys)), settings.beta)
        adjustment = paper.adjust_idf(time, attention, settings.alpha)
        # Dividing by the article's length, as TF does, would change neither its top p nor cosines.
        factors = np.maximum(adjustment * idf, 0) * (length_of(keys) > 1)
        weights = cells["weight"] * (factors * ~self._lexicon.is_stop(keys)).take(columns)
        hot = self._hot_columns(weights, columns, bounds, adjustment)

        postings = [owners(bounds)[columns == column] for column in hot]
        vectors = unit_rows(weights, columns, bounds, len(keys))
        clusters, labels = _k_means(vectors, postings), np.zeros(len(day), np.int64)
        for label, cluster in enumerate(clusters, 1):
            labels[cluster] = label
        self._labels, self._terms = list(range(1, len(clusters) + 1)), []
        for column, places in zip(hot, postings, strict=True):
            figures = float(adjustment[column]), float(attention[column])
            key = int(keys[column])
            name = Name(self._lexicon.spell(_spelling(day, key, places)), key)
            ranked_name = RankedName(name, *figures, time_factor=float(time[column]))
            self._terms.append((ranked_name, int(np.bincount(labels[places]).argmax())))
        members = self._assign(day, labels)
        cells["weight"] = vectors.data
        weighted = dict(zip(day, split_bytes(cells, bounds.tolist()), strict=True))
        return Ranking(
            Stories(members, dict.fromkeys(members, 0), set(members), members),
            {label: Score(float(len(cluster))) for label, cluster in enumerate(clusters, 1)},
            weighted.__getitem__,
        )

    def select(self, now: int, listed: Mapping[int, bool], blocked: set[int]) -> list[int]:
        return [label for label in self._labels if label not in blocked]

    def rank_terms(self, listings: list[Listing]) -> list[RankedName]:
        ids, blocked = {each.story: each.topic.id for each in listings}, self._lexicon.is_blocked
        return [
            term._replace(topic_id=ids[label])
            for term, label in self._terms
            if label in ids and not blocked(term.name.text)
        ]

    def parts(self) -> Iterator[Part]:
        return iter(())

    def _hot_columns(
        self, weights: Floats, columns: Ints, bounds: Ints, adjustment: Floats
    ) -> Ints:
        """Each article nominates its weightiest words. Return the top k of those by Adjust_IDF."""
        nominated = top_k_per_row(weights, np.diff(bounds), self._settings.nominees)
        hot = distinct(columns[nominated[weights[nominated] > 0]])
        sums = sum_by(columns, weights, len(adjustment))  # these settle ties
        return hot[np.lexsort((-sums[hot], -adjustment[hot]))][: self._settings.top]

    def _assign(self, day: list[Entry], labels: Ints) -> dict[int, list[Entry]]:
        """Set each article's story, and return the articles by label. 0 is no story."""
        members: dict[int, list[Entry]] = {label: [] for label in range(self._last_label + 1)}
        for entry, label in zip(day, labels.tolist(), strict=True):
            entry.story = label
            members[label].append(entry)
        return members


def _factors(counts: Counts, participants: Floats, beta: float) -> tuple[Floats, ...]:
    """Return Adjust_Time, Adjust_Attention and IDF. A window with no articles has no IDF."""
    windows, sizes = counts.windows, np.array(counts.window_sizes)
    time = paper.adjust_time(paper.idf(windows[sizes > 0], sizes[sizes > 0, None]), beta)
    attention = paper.adjust_attention(participants / counts.day, beta)
    return time, attention, paper.idf(windows.sum(axis=0), int(sizes.sum()))


def _k_means(vectors: csr_array, postings: list[Ints]) -> list[Ints]:
    """Run Lloyd's algorithm on the hot news, from one centre for each hot term; largest first."""
    if not postings:
        return []
    rows = distinct(np.concatenate(postings))
    points, clusters = vectors[rows], postings
    for _ in range(_ITERATIONS):
        centres = np.array([vectors[cluster].mean(axis=0) for cluster in clusters])
        labels = (np.square(centres).sum(axis=1) - 2 * (points @ centres.T)).argmin(axis=1)
        before, clusters = clusters, [rows[labels == label] for label in distinct(labels)]
        if len(before) == len(clusters) and all(map(np.array_equal, before, clusters)):
            break
    return sorted(clusters, key=len, reverse=True)


def _spelling(day: list[Entry], key: int, places: Ints) -> str:
    story_text = StoryText([day[place].row for place in places[:5].tolist()])
    return story_text.usual_spelling(story_text.find(story_text.word(key)))
