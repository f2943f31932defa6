"""The counts and z-score of any word or phrase, and the articles and topic that hold it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from zoneinfo import ZoneInfo

from hotvent.analysis.events.attention import attention_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Evidence, HotTerm, Topic
from hotvent.analysis.summaries.story import quote
from hotvent.analysis.terms.hot_terms import Name, RankedName, evidence_of, hot_term
from hotvent.analysis.terms.mentions import Mentions
from hotvent.analysis.text.characters import LETTER
from hotvent.analysis.text.keys import LONGEST, key_kind, keys_in_bytes, keys_of
from hotvent.analysis.text.tokenizer import Tokenizer, holds
from hotvent.analysis.windows.burst import Burst, burst_of
from hotvent.analysis.windows.frequencies import WordCounts
from hotvent.analysis.windows.store import WindowStore

_EXAMPLES = 5
_ABOUT = 0.5
"""A topic is about a term that is in its label, its first name or this share of its headlines."""


class TermStatistics:
    """Reads the day and the windows as they are after the last tick."""

    def __init__(self, store: WindowStore, tokenizer: Tokenizer, zone: ZoneInfo):
        self._day, self._frequencies = store.day, store.frequencies
        self._participants, self.tokenizer, self._zone = store.state.participants, tokenizer, zone
        self._mentions = Mentions(store.day)
        self.set_lists([], [])

    def set_lists(self, terms: list[HotTerm], topics: list[tuple[Topic, list[Name]]]) -> None:
        """Take the hot terms and the listed topics of a tick."""
        self._terms, self._topics = terms, [topic for topic, _ in topics]
        self._names = {topic.id: names for topic, names in topics}

    def hot_terms(self, ranked: list[RankedName]) -> list[HotTerm]:
        """Count the day's articles that hold each term, and compare that with its history.

        The windows count single words, and copies once. Where that gives another number for the
        day than the term as shown has, the word's history is scaled to it, as an estimate.
        """
        held = self._mentions.of([ranked_name.name.text for ranked_name in ranked])
        return list(map(self._hot_term, ranked, held))

    def z_scores(self, topic: Topic) -> Iterator[float]:
        """Yield the z-score of each of a topic's terms."""
        for name in self._names[topic.id]:
            yield burst_of(self._frequencies.of_word(name.key)).z_score

    def burst(self, term: str) -> Burst:
        """Return the burst of a term's rarest word. Unlike `evidence`, it reads no article."""
        return burst_of(self._rarest(term))

    def articles(self, term: str) -> list[TermRow]:
        """Return the day's articles that hold a term."""
        return [self._day.entries[serial].row for serial in sorted(self._mentions.of([term])[0])]

    def established(self, rows: list[TermRow]) -> list[bool]:
        return self._day.established(rows)

    def popular(self, ids: Iterable[str], least: float) -> list[TermRow]:
        """Return those of some articles that drew `least` times the day's typical attention."""
        counted = [each for each in ids if each in self._participants.first]
        attention = attention_of(counted, self._participants, len(self._day))
        popular = compress(counted, (each >= least for each in attention))
        return [self._day.by_id[each].row for each in popular]

    def topic_about(
        self, term: str, rows: list[TermRow], weights: Mapping[str, float]
    ) -> Topic | None:
        """Return the listed topic with most of a term's `rows`, of those that are about the term.

        An article counts once unless `weights` has its id.
        """
        named = {row.id for row in rows if holds(row.headline, term)}
        ids, shares = {row.id for row in rows}, []
        for topic in self._topics:
            shared = [id_ for id_ in topic.article_ids if id_ in ids]
            in_headlines = len(named.intersection(shared)) >= _ABOUT * len(topic.article_ids)
            if shared and (in_headlines or holds("\n".join([topic.label, *topic.terms[:1]]), term)):
                shares.append((sum(weights.get(id_, 1) for id_ in shared), topic))
        return max(shares, key=lambda share: share[0])[1] if shares else None

    def evidence(self, term: str) -> Evidence:
        rows = self.articles(term)

        def unlisted() -> HotTerm:
            topic, name = self.topic_about(term, rows, {}), Name(term, self._rarest(term).key)
            return self.hot_terms([RankedName(name, 0, 1, topic.id if topic else None)])[0]

        examples = [quote(row, row.headline, self._zone) for row in rows[::-1][:_EXAMPLES]]
        return evidence_of(term, self._terms, unlisted, examples)

    def _hot_term(self, ranked_name: RankedName, serials: set[int]) -> HotTerm:
        name, copies = ranked_name.name, len(serials & self._day.copies)
        counts, originals = self._frequencies.of_word(name.key), len(serials) - copies
        is_phrase = len(name.text) != name.key & LONGEST
        estimated = is_phrase or copies > 0 or originals != counts.day
        if originals != counts.day:
            counts = _scaled(counts, originals)
        return hot_term(ranked_name, counts, copies, estimated)

    def _rarest(self, term: str) -> WordCounts:
        keys = [
            key for key in keys_in_bytes(self.tokenizer.phrase(term)) if key_kind(key) >= LETTER
        ]
        words = map(self._frequencies.of_word, keys or keys_of([term or " "]).tolist())
        return min(words, key=lambda word: sum(word.windows))


def _scaled(counts: WordCounts, day: int) -> WordCounts:
    """Return a word's counts with its history multiplied by `day / counts.day`."""
    scale, (*older, last) = day / counts.day if counts.day else 1, counts.windows
    windows = [*(round(n * scale) for n in older), round((last - counts.day) * scale) + day]
    return WordCounts(counts.key, windows, counts.window_sizes, day, counts.day_size)
