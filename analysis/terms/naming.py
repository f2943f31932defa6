"""What to call a story: the phrases of its headlines that a fitted model ranks highest."""

import rjieba

from hotvent.analysis.events.story import Story
from hotvent.analysis.models import logit
from hotvent.analysis.terms.candidates import candidates_of
from hotvent.analysis.terms.hot_terms import Name
from hotvent.analysis.terms.phrases import is_proper_tag
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.lexicon import Lexicon

_NAMES, _ANCHORS = 5, 3
_WEAKEST = 6
"""A name whose logit is this far below the best is left out."""
_INCUMBENT = 0.4
"""The present name stays until another's logit is this much higher."""


def names_of(story: Story, lexicon: Lexicon, present: str = "") -> list[Name]:
    """Return a few names for a story, the best first. None is part of another.

    The score is a conditional logit on `NameFeatures`, plus a bonus for the `present` name.
    """
    incumbent, names = fold(present), dict[str, Name]()
    scored = [
        (logit("name", each.features) + _INCUMBENT * (each.folded == incumbent), each)
        for each in candidates_of(story, lexicon)
        if not lexicon.is_blocked(each.text)
    ]
    scored.sort(key=lambda pair: -pair[0])
    for score, (text, folded, key, _) in scored:
        overlaps = any(folded in other or other in folded for other in names)
        if score >= scored[0][0] - _WEAKEST and not overlaps:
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
