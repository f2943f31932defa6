"""What to call a group of articles: whole names from its headlines, best first."""

import numpy as np

from hotvent.analysis.arrays import Ints
from hotvent.analysis.terms.passage import Passage
from hotvent.analysis.terms.phrases import is_fragment, is_proper, whole_name
from hotvent.analysis.terms.profile import Profile, fitness_of
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.terms.table import Table
from hotvent.analysis.text.lexicon import part_of_speech
from hotvent.analysis.windows.intake import tokens_of

# People search for names, then things, then actions; hardly for numerals, idioms or adjectives.
_PROPER, _NOUN, _VERB, _OTHER = 1.0, 0.7, 0.5, 0.3
_FRAGMENT = 0.3
_NAMES, _RECOUNTED, _READ = 5, 12, 40
# A name that fits this much worse than the best is left out.
_WEAKEST = 0.1


def names_of(table: Table, rows: Ints) -> list[Name]:
    """Return a few names for a group of articles. Of a large group, an even sample is read."""
    size, rows = len(rows), rows[:: (len(rows) - 1) // _READ + 1]
    articles = [table.entries[row].row for row in rows.tolist()]
    passage = Passage(articles)
    candidates: list[tuple[float, str, Name]] = []
    for key, score in _fittest_words(table, rows, size)[: _NAMES + 1]:
        word = passage.word(key)
        if any(word in folded for _, folded, _ in candidates):
            continue
        span = whole_name(passage, word, table.memory.lexicon)
        if len(folded := passage.folded_at(span)) > 1:
            score *= max(_appeal(word), _appeal(folded)) if len(word) > 1 else _appeal(folded)
            score *= _FRAGMENT if is_fragment(passage, span) else 1
            candidates.append((score, folded, Name(passage.usual_spelling(span), key)))
    candidates.sort(key=lambda candidate: -candidate[0])
    names: dict[str, Name] = {}
    for _, folded, name in candidates:
        if not any(folded in other or other in folded for other in names):
            names[folded] = name
    return list(names.values())[:_NAMES]


def _fittest_words(table: Table, rows: Ints, size: int) -> list[tuple[int, float]]:
    """Return the keys and fitness of the best headline words, counted over the whole texts."""
    profile = Profile(table, rows, np.array([0, len(rows)]))
    estimate = profile.fitness()
    best = np.argsort(-estimate, kind="stable")[: min(_RECOUNTED, np.count_nonzero(estimate))]
    columns = profile.columns[best]
    tokens, bounds = tokens_of([table.entries[row].row for row in rows.tolist()])
    holds = np.logical_or.reduceat(tokens == table.keys[columns, None], bounds[:-1], axis=1)
    in_texts = (holds * profile.shares).sum(axis=1)
    holders = (holds & ~table.is_copy[rows]).sum(axis=1) * (size / len(rows))
    fitness = fitness_of(table, columns, profile.in_headlines[best], in_texts, holders)
    order = np.argsort(-fitness, kind="stable")
    order = order[fitness[order] > _WEAKEST * fitness.max(initial=0)]
    return list(zip(table.keys[columns[order]].tolist(), fitness[order].tolist(), strict=True))


def _appeal(word: str) -> float:
    if is_proper(word):
        return _PROPER
    tag = part_of_speech(word)
    return _NOUN if tag[0] == "n" or tag == "vn" else _VERB if tag == "v" else _OTHER
