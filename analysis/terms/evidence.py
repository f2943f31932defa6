"""How any word or phrase stands against its own history."""

from collections import Counter
from zoneinfo import ZoneInfo

import numpy as np
from msgspec.structs import replace

from hotvent.analysis.arrays import Keys
from hotvent.analysis.snapshots import Evidence, HotTerm, Topic
from hotvent.analysis.summaries.story import quote
from hotvent.analysis.terms.mentions import Mentions
from hotvent.analysis.terms.standing import Name, Placing, hot_terms, keys_in
from hotvent.analysis.text.characters import LETTER, fold, fold_all
from hotvent.analysis.text.keys import keys_of, kind_of, length_of
from hotvent.analysis.text.lexicon import prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.frequencies import Frequencies

_EXAMPLES = 5


class Witness:
    """Answers for the day and the windows as they stand after the last tick."""

    def __init__(self, day: Day, frequencies: Frequencies, tokenizer: Tokenizer, zone: ZoneInfo):
        self._day, self._frequencies, self.tokenizer, self._zone = day, frequencies, tokenizer, zone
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

    def evidence(self, term: str) -> Evidence:
        entries = self._day.articles.entries
        rows = [entries[at].row for at in self._mentions.places(term, self._day.articles).tolist()]
        listed = fold_all([hot.term for hot in self._terms]).splitlines()
        if rank := listed.index(fold(term)) + 1 if fold(term) in listed else None:
            standing = self._terms[rank - 1]
        else:
            ids = {row.id for row in rows}
            shared = Counter({t.id: len(ids.intersection(t.article_ids)) for t in self._topics})
            topic_id = next(iter(dict((+shared).most_common(1))), None)
            name = Name(term, int(self._rarest(term)[0]))
            (standing,) = self.hot_terms([Placing(name, 0, 1, topic_id)])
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


def _estimated(term: HotTerm, articles: int) -> HotTerm:
    """Add the day's copies, and mark the rest as an estimate."""
    counts = [*term.counts[:-1], term.counts[-1] + articles - term.articles]
    return replace(term, articles=articles, counts=counts, estimated=True)
