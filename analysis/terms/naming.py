"""What to call a story: the phrases of its headlines that a fitted model ranks highest."""

import numpy as np
import rjieba

from hotvent.analysis.models import logits
from hotvent.analysis.terms.candidates import Features, candidates_of
from hotvent.analysis.terms.phrases import is_proper_tag
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.windows.day import Articles
from hotvent.analysis.windows.frequencies import Frequencies

_NAMES, _ANCHORS = 5, 3
_WEAKEST = 6
"""A name whose logit is this far below the best is left out."""
_INCUMBENT = 0.4
"""The present name stays until another's logit is this much higher."""


def names_of(
    articles: Articles, frequencies: Frequencies, lexicon: Lexicon, present: str = ""
) -> list[Name]:
    """Return a few names for a story, the best first. None is part of another."""
    candidates = candidates_of(articles, frequencies, lexicon)
    if not (candidates := [each for each in candidates if not lexicon.is_blocked(each.text)]):
        return []
    scores = logits("name", np.array([each.features for each in candidates]), Features._fields)
    incumbent = fold(present)
    scores += [_INCUMBENT * (each.folded == incumbent) for each in candidates]
    names: dict[str, Name] = {}
    for place in (-scores).argsort(kind="stable")[: np.sum(scores >= scores.max() - _WEAKEST)]:
        text, folded, key, _ = candidates[place]
        if not any(folded in other or other in folded for other in names):
            names[folded] = Name(lexicon.spell(text), key)
    return list(names.values())[:_NAMES]


def anchors_of(names: list[Name]) -> list[str]:
    """Return the proper words of the first name that has any, or else the first name; folded."""
    for name in names[:_ANCHORS]:
        if name.text.isascii():
            words = [word.lower() for word in name.text.split() if not word.islower()]
        else:
            words = [word for word, tag in rjieba.tag(fold(name.text)) if is_proper_tag(tag)]
        if words := [word for word in words if len(word) > 1]:
            return words
    return [fold(name.text) for name in names[:1]]
