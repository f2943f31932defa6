"""What to call a group of articles: whole names from its headlines, best first."""

import numpy as np

from hotvent.analysis.terms.passage import Passage
from hotvent.analysis.terms.phrases import is_fragment, is_proper, whole_name
from hotvent.analysis.terms.profile import Group, fitness_of
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.text.lexicon import part_of_speech
from hotvent.analysis.windows.intake import tokens_of

# People search for names, then things, then actions; hardly for numerals, idioms or adjectives.
_PROPER, _NOUN, _VERB, _OTHER = 1.0, 0.7, 0.5, 0.3
_FRAGMENT = 0.3
_NAMES, _RECOUNTED, _READ = 5, 12, 40
# A name that fits this much worse than the best is left out.
_WEAKEST = 0.1


def names_of(group: Group) -> list[Name]:
    """Return a few names for a group of articles. Of a large group, an even sample is read."""
    read = slice(None, None, (len(group.rows) - 1) // _READ + 1)
    passage = Passage(group.articles[read])
    candidates: list[tuple[float, str, Name]] = []
    for key, score in _fittest_words(group, read)[: _NAMES + 1]:
        word = passage.word(key)
        if not word or any(word in folded for _, folded, _ in candidates):
            continue
        span = whole_name(passage, word, group.table.memory.lexicon)
        if len(folded := passage.folded_at(span)) > 1:
            score *= max(_appeal(word), _appeal(folded)) if len(word) > 1 else _appeal(folded)
            score *= _FRAGMENT if is_fragment(passage, span) else 1
            candidates.append((score, folded, Name(passage.usual_spelling(span), key)))
        if len(candidates) == _NAMES:
            break
    candidates.sort(key=lambda candidate: -candidate[0])
    names: dict[str, Name] = {}
    for _, folded, name in candidates:
        if not any(folded in other or other in folded for other in names):
            names[folded] = name
    return list(names.values())


def _fittest_words(group: Group, read: slice) -> list[tuple[int, float]]:
    """Return the keys and fitness of the best headline words, counted over the whole texts."""
    table, profile, rows = group.table, group.profile, group.rows[read]
    best = group.best_pairs(profile.fitness, _RECOUNTED)
    columns, shares = profile.columns[best], profile.shares[group.places][read]
    keys, (tokens, bounds) = table.keys[columns], tokens_of(group.articles[read])
    holds = np.logical_or.reduceat(tokens == keys[:, None], bounds[:-1], axis=1)
    in_texts = (holds * (shares / shares.sum())).sum(axis=1)
    holders = (holds & ~table.is_copy[rows]).sum(axis=1) * (len(group.rows) / len(rows))
    fitness = fitness_of(table, columns, profile.in_headlines[best], in_texts, holders).tolist()
    least = _WEAKEST * max(fitness, default=0)
    words = zip(keys.tolist(), fitness, strict=True)
    return sorted((word for word in words if word[1] > least), key=lambda word: -word[1])


def _appeal(word: str) -> float:
    if is_proper(word):
        return _PROPER
    tag = part_of_speech(word)
    return _NOUN if tag[0] == "n" or tag == "vn" else _VERB if tag == "v" else _OTHER
