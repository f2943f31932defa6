"""A story's breadth: its articles, discounted where one writer repeats the same words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from hotvent.analysis.text.lexicon import unknown_idf
from hotvent.analysis.windows.day import Day
from hotvent.analysis.windows.entries import Entry, cells_of
from hotvent.analysis.windows.frequencies import Frequencies

# A writer's articles count as one template if there are ten, and 90% of them share at least four
# terms that make up a fifth of an article.
_TEMPLATE_ARTICLES, _NEARLY_ALL, _TEMPLATE_WORDS, _TEMPLATE_SHARE = 10, 0.9, 4, 0.2
# A writer's further article on a story counts in full if half of its terms are new.
_OVERLAP = 2


def breadth_of(story: list[Entry], frequencies: Frequencies, day: Day) -> float:
    """Return `min(Σ worth over authors, Σ worth over sources)`.

    A source stands in for a missing author. In a day with one source, only the authors count.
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
    """Return the sum of the writers' `_worth`. One with only copies still counts as 1."""
    written = defaultdict[Hashable, list[bytes]](list)
    for entry in story:
        written[writer_of(entry)] += () if entry.is_copy else (entry.vector,)
    return sum([_worth(own, frequencies) if len(own) > 1 else 1 for own in written.values()])


def _worth(vectors: list[bytes], frequencies: Frequencies) -> float:
    """Return `1 + 2 (distinct terms / terms per article − 1)`, clipped to [1, articles]."""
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
