"""What to call a story: the phrases of its headlines that a fitted model ranks highest."""

import numpy as np

from hotvent.analysis.models import logits
from hotvent.analysis.terms.candidates import Features, candidates_of
from hotvent.analysis.terms.phrases import is_proper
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
    if not (candidates := candidates_of(articles, frequencies, lexicon)):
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


def anchors_of(names: list[Name]) -> list[int]:
    """Return the keys of the first proper names, or failing those of the first names."""
    proper = [name for name in names[:_ANCHORS] if _is_proper(name.text)]
    return [name.key for name in proper or names[:_ANCHORS]]


def _is_proper(text: str) -> bool:
    return not text.islower() if text.isascii() else is_proper(fold(text))
