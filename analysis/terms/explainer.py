"""How any word or phrase stands against its own history."""

from collections.abc import Iterable, Mapping
from itertools import compress
from zoneinfo import ZoneInfo

import numpy as np
from msgspec.structs import replace

from hotvent.analysis.arrays import Keys
from hotvent.analysis.events.attention import attention_of
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Evidence, HotTerm, Topic
from hotvent.analysis.summaries.story import quote
from hotvent.analysis.terms.mentions import Mentions
from hotvent.analysis.terms.standing import Name, Placing, hot_terms, keys_in
from hotvent.analysis.text.characters import LETTER, fold, fold_all
from hotvent.analysis.text.keys import keys_of, kind_of, length_of
from hotvent.analysis.text.lexicon import prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer, holds
from hotvent.analysis.windows.burst import Burst, burst_of
from hotvent.analysis.windows.store import WindowStore

_EXAMPLES = 5
_ABOUT = 0.5
"""A topic is about a term that is in its label, its first name or this share of its headlines."""


class TermExplainer:
    """Answers for the day and the windows as they stand after the last tick."""

    def __init__(self, store: WindowStore, tokenizer: Tokenizer, zone: ZoneInfo):
        self._day, self._frequencies = store.day, store.frequencies
        self._participants, self.tokenizer, self._zone = store.state.participants, tokenizer, zone
        self._mentions = Mentions(store.day)
        self.see([], [])

    def see(self, terms: list[HotTerm], topics: list[tuple[Topic, list[Name]]]) -> None:
        """Take the lists of a tick."""
        self._terms, self._topics = terms, [topic for topic, _ in topics]
        self._names = {topic.id: names for topic, names in topics}

    def hot_terms(self, placings: list[Placing]) -> list[HotTerm]:
        """Count the day's articles that hold each term, and set that against its history.

        The windows count single words, and copies once. Where that gives another number for the
        day than the term as shown has, the word's history is scaled to it, as an estimate.
        """
        keys = keys_in(placing.name for placing in placings)
        counts = self._frequencies.of_keys(keys)
        held = self._mentions.of([placing.name.text for placing in placings])
        today = np.array([len(own) - len(own & self._day.copies) for own in held], np.int64)
        scale = np.divide(today, counts.day, out=np.ones(len(keys)), where=counts.day > 0)
        past = counts.windows.copy()
        past[-1] -= counts.day
        windows = np.rint(past * scale).astype(np.int64)
        windows[-1] += today
        terms = hot_terms(placings, counts._replace(windows=windows, day=today))
        words = zip(length_of(keys).tolist(), counts.day.tolist(), strict=True)
        return [
            term
            if (len(term.term), len(at)) == word and len(at) == term.articles
            else _estimated(term, len(at))
            for term, at, word in zip(terms, held, words, strict=True)
        ]

    def z_scores(self, topic: Topic) -> list[float]:
        """Return the z-score of each of a topic's terms."""
        return list(self._burst(keys_in(self._names[topic.id])).z_score.tolist())

    def z_score(self, term: str) -> float:
        """Return that of a term's rarest word. Unlike `evidence`, it reads no article."""
        return float(self._burst(self._rarest(term)).z_score[0])

    def deviation(self, term: str) -> float:
        """Return the standard deviation of the daily count of a term's rarest word."""
        return float(self._burst(self._rarest(term)).deviation[0])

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
        listed = fold_all([hot.term for hot in self._terms]).splitlines()
        if rank := listed.index(fold(term)) + 1 if fold(term) in listed else None:
            standing = self._terms[rank - 1]
        else:
            topic = self.topic_about(term, rows, {})
            name = Name(term, int(self._rarest(term)[0]))
            (standing,) = self.hot_terms([Placing(name, 0, 1, topic.id if topic else None)])
        return Evidence(
            term=standing,
            rank=rank,
            burst=round(standing.time_factor - 1, 3),
            examples=[quote(row, row.headline, self._zone) for row in rows[::-1][:_EXAMPLES]],
        )

    def _burst(self, keys: Keys) -> Burst:
        return burst_of(self._frequencies.of_keys(keys), prior_idf(keys))

    def _rarest(self, term: str) -> Keys:
        tokens = np.frombuffer(self.tokenizer.phrase(term), "<u8")
        words = tokens[kind_of(tokens) >= LETTER]
        words = words if len(words) else keys_of([term or " "])
        return words[[self._frequencies.of_keys(words).windows.sum(axis=0).argmin()]]


def _estimated(term: HotTerm, articles: int) -> HotTerm:
    """Add the day's copies, and mark the rest as an estimate."""
    counts = [*term.counts[:-1], term.counts[-1] + articles - term.articles]
    return replace(term, articles=articles, counts=counts, estimated=True)
