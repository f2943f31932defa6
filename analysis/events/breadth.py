"""The size of a story, as breadth: repeating oneself adds nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from hotvent.analysis.text.lexicon import unknown_idf
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry, cells_of
from hotvent.analysis.windows.frequencies import Frequencies

# So many articles are one text with padding, if nearly all hold the same words: at least this
# many words, and this share of each article's.
_TEMPLATE_ARTICLES, _NEARLY_ALL, _TEMPLATE_WORDS, _TEMPLATE_SHARE = 10, 0.9, 4, 0.2
# A writer's further article on a story counts in full if half of its terms are new.
_OVERLAP = 2


def breadth_of(story: list[Entry], frequencies: Frequencies, day: Day) -> float:
    """Count by authors where they are named, but never as more than the sources make it.

    On a single platform there are only the authors to go by.
    """
    breadth = _breadth(story, _author, frequencies)
    if len(day.sources) > 1 and any(entry.row.author for entry in story):
        return min(breadth, _breadth(story, lambda entry: entry.row.source, frequencies))
    return breadth


def _author(entry: Entry) -> str:
    return (entry.row.author and entry.row.author.id) or entry.row.source


def _breadth(
    story: list[Entry], writer_of: Callable[[Entry], Hashable], frequencies: Frequencies
) -> float:
    """Each writer counts at least one, so a second source adds one even with a copy."""
    written = defaultdict[Hashable, list[bytes]](list)
    for entry in story:
        written[writer_of(entry)] += () if entry.is_copy else (entry.vector,)
    return sum([_worth(own, frequencies) if len(own) > 1 else 1 for own in written.values()])


def _worth(vectors: list[bytes], frequencies: Frequencies) -> float:
    """Return `1 + 2 (distinct terms / terms per article − 1)`, from one up to the articles."""
    cells, count = cells_of(vectors), len(vectors)
    slots = cells["slot"]
    # A word that nobody has used before or since may be a spammer's random padding.
    real = (frequencies.totals(slots) > 1) | (frequencies.prior_idf(slots) != unknown_idf())
    terms = cells["dimension"][real].tolist()
    length = max(len(terms), 1) / count
    if count >= _TEMPLATE_ARTICLES:
        constant = sum([uses >= _NEARLY_ALL * count for uses in Counter(terms).values()])
        if constant >= max(_TEMPLATE_WORDS, _TEMPLATE_SHARE * length):
            return 1
    return max(min(1 + _OVERLAP * (len(set(terms)) / length - 1), count), 1)
