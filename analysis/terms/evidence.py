"""How any word or phrase stands against its own history."""

from collections.abc import Mapping
from zoneinfo import ZoneInfo

import numpy as np
from msgspec.structs import replace

from hotvent.analysis.arrays import Keys, Mask
from hotvent.analysis.events.attention import attention_in
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Evidence, HotTerm, Topic
from hotvent.analysis.summaries.story import quote
from hotvent.analysis.terms.mentions import Mentions
from hotvent.analysis.terms.standing import Name, Placing, hot_terms, keys_in
from hotvent.analysis.text.characters import LETTER, fold, fold_all
from hotvent.analysis.text.keys import keys_of, kind_of, length_of
from hotvent.analysis.text.lexicon import prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer, holds
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.memory import Memory

_EXAMPLES = 5
_RECORD = 2
"""A source is established if it has this many other articles in the day."""
_ABOUT = 0.5
"""A topic is about a term that is in its label, its first name or this share of its headlines."""


class Witness:
    """Answers for the day and the windows as they stand after the last tick."""

    def __init__(self, memory: Memory, tokenizer: Tokenizer, zone: ZoneInfo):
        self._day, self._frequencies = memory.day, memory.frequencies
        self._participants, self.tokenizer, self._zone = memory.ledger.participants, tokenizer, zone
        self._mentions = Mentions()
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
        keys, articles = keys_in(placing.name for placing in placings), self._day.articles
        counts = self._frequencies.of_keys(keys)
        held = [self._mentions.places(placing.name.text, articles) for placing in placings]
        is_copy = articles.columns["is_copy"]
        today = np.array([len(at) - np.count_nonzero(is_copy[at]) for at in held], np.int64)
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

    def rises(self, topic: Topic) -> list[float]:
        """Return the rise of each of a topic's terms."""
        return self._rises(keys_in(self._names[topic.id]))

    def rise(self, term: str) -> float:
        """Return the rise of a term's rarest word. Unlike `evidence`, it reads no article."""
        return self._rises(self._rarest(term))[0]

    def spread(self, term: str) -> float:
        """Return the standard deviation of the daily count of a term's rarest word."""
        keys = self._rarest(term)
        return float(burst_of(self._frequencies.of_keys(keys), prior_idf(keys)).spread[0])

    def articles(self, term: str) -> Articles:
        """Return the day's articles that hold a term."""
        return self._day.articles.take(self._mentions.places(term, self._day.articles))

    def established(self, articles: Articles) -> Mask:
        return has_record(articles, self._day.articles)

    def popular(self, least: float) -> list[TermRow]:
        """Return the day's articles that drew `least` times the typical attention."""
        if not self._participants:
            return []
        rows = self._day.articles.rows
        attention = attention_in(self._day.articles, self._participants)
        return [rows[at] for at in np.flatnonzero(attention >= least).tolist()]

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
        rows = self.articles(term).rows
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

    def _rises(self, keys: Keys) -> list[float]:
        rises: list[float] = burst_of(
            self._frequencies.of_keys(keys), prior_idf(keys)
        ).rise.tolist()
        return rises

    def _rarest(self, term: str) -> Keys:
        tokens = np.frombuffer(self.tokenizer.phrase(term), "<u8")
        words = tokens[kind_of(tokens) >= LETTER]
        words = words if len(words) else keys_of([term or " "])
        return words[[self._frequencies.of_keys(words).windows.sum(axis=0).argmin()]]


def has_record(articles: Articles, day: Articles) -> Mask:
    """Tell the articles whose source is established."""
    (sources, counts), (own, own_counts) = day.source_counts, articles.source_counts
    others = counts.take(sources.searchsorted(own)) - own_counts
    return others.take(own.searchsorted(articles.columns["source"])) >= _RECORD


def _estimated(term: HotTerm, articles: int) -> HotTerm:
    """Add the day's copies, and mark the rest as an estimate."""
    counts = [*term.counts[:-1], term.counts[-1] + articles - term.articles]
    return replace(term, articles=articles, counts=counts, estimated=True)
