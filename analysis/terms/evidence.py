"""How any word or phrase stands against its own history."""

from collections.abc import Mapping
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.arrays import Ints, Keys, bounds_of
from hotvent.analysis.snapshots import Evidence, Tick, Topic
from hotvent.analysis.summaries.story import quote
from hotvent.analysis.terms.standing import Name, Placing, hot_terms, keys_in
from hotvent.analysis.text.characters import LETTER, fold_all
from hotvent.analysis.text.keys import keys_of, kind_of
from hotvent.analysis.text.lexicon import prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.memory import Memory

_EXAMPLES = 5


class Witness:
    """Answers for the memory as it stands after one tick. `names` are its topics', by id."""

    def __init__(
        self,
        memory: Memory,
        tokenizer: Tokenizer,
        zone: ZoneInfo,
        tick: Tick | None = None,
        names: Mapping[str, list[Name]] = {},
    ) -> None:
        self._memory, self.tokenizer, self._zone, self._names = memory, tokenizer, zone, names
        self._terms, self._topics = (tick.terms.terms, tick.topics.topics) if tick else ([], [])

    def rises(self, topic: Topic) -> list[float]:
        """Return the rise of each of a topic's terms, as the hot list would give it."""
        return self._rises(keys_in(self._names[topic.id]))

    def rise(self, term: str) -> float:
        """Return the rise of a term's rarest word. Unlike `evidence`, it reads no article."""
        return self._rises(self._rarest(term))[0]

    def evidence(self, term: str) -> Evidence:
        """Count the day's articles that hold a term, and set that against its history.

        Only single words have a history, so a phrase takes its share of its rarest word's.
        """
        frequencies, articles = self._memory.frequencies, self._memory.day.articles
        tokens, rarest = self.tokenizer.phrase(term), self._rarest(term)
        held, counts = self._holders(rarest, tokens), frequencies.of_keys(rarest)
        if counts.day[0]:
            today = np.array([np.count_nonzero(~articles.columns["is_copy"][held])])
            windows = np.rint(counts.windows * today / counts.day).astype(np.int64)
            counts = counts._replace(windows=windows, day=today)

        holders = [articles.entries[place].row for place in held]
        ids = {row.id for row in holders}
        shared = {topic.id: len(ids.intersection(topic.article_ids)) for topic in self._topics}
        topic_id = max(filter(shared.get, shared), key=shared.__getitem__, default=None)
        (standing,) = hot_terms([Placing(Name(term, int(rarest[0])), 0, 1, topic_id)], counts)
        listed = fold_all([term.replace("\n", " "), *(hot.term for hot in self._terms)]).split("\n")
        rank = listed.index(listed[0], 1) if listed[0] in listed[1:-1] else None
        return Evidence(
            term=self._terms[rank - 1] if rank else standing,
            rank=rank,
            burst=round(standing.time_factor - 1, 3),
            examples=[quote(row, row.headline, self._zone) for row in holders[::-1][:_EXAMPLES]],
        )

    def _rises(self, keys: Keys) -> list[float]:
        burst = burst_of(self._memory.frequencies.of_keys(keys), prior_idf(keys))
        rises: list[float] = burst.rise.tolist()
        return rises

    def _rarest(self, term: str) -> Keys:
        tokens = np.frombuffer(self.tokenizer.phrase(term), "<u8")
        words = tokens[kind_of(tokens) >= LETTER]
        words = words if len(words) else keys_of([term or " "])
        return words[[self._memory.frequencies.of_keys(words).windows.sum(axis=0).argmin()]]

    def _holders(self, word: Keys, tokens: bytes) -> list[int]:
        """Return the places in the day of the articles that hold `tokens`, which include `word`."""
        slots, found = self._memory.vocabulary.find(word)
        entries, (words, bounds) = self._memory.day.articles.entries, self._words
        places = bounds.searchsorted(np.flatnonzero((words == slots[0]) & found[0]), "right") - 1
        return [
            place
            for place in places.tolist()
            if len(tokens) == word.nbytes or tokens in entries[place].row.tokens
        ]

    @cached_property
    def _words(self) -> tuple[Ints, Ints]:
        words = [entry.words for entry in self._memory.day.articles.entries]
        return np.concatenate([np.empty(0, np.int32), *words]), bounds_of(list(map(len, words)))
