"""The terms, topics and articles that hold some words."""

from msgspec import Struct

from hotvent.history.answers import Matches, TermBrief, Totals
from hotvent.history.articles import find_articles
from hotvent.history.reader import LATEST, History
from hotvent.history.topics import briefs_of
from hotvent.history.words import all_of, phrases_of, substring_for


class _Found(Struct):
    id: str


def search(history: History, text: str, offset: int = 0, limit: int = 50) -> Matches:
    """Find what has every word of a text. `words.py` says how they are compared."""
    if not (phrases := phrases_of(text)):
        return Matches([], [], [], Totals(0, 0, 0))
    substrings, page = list(map(substring_for, phrases)), slice(offset, offset + limit)
    terms, topics = _terms(history, substrings), _topic_ids(history, substrings)
    articles = find_articles(history, all_of(phrases), LATEST, offset, limit)
    return Matches(
        terms[page],
        briefs_of(history, topics[page]),
        articles.articles,
        Totals(len(terms), len(topics), articles.total),
    )


def _terms(history: History, substrings: list[str]) -> list[TermBrief]:
    return history.rows(
        TermBrief,
        "SELECT term, at, best FROM ("
        "  SELECT folded, max(time) AS time, min(rank) AS best FROM term_points NOT INDEXED"
        f" WHERE {' AND '.join(['instr(words, ?)'] * len(substrings))} GROUP BY folded"
        ") JOIN term_points USING (folded, time) JOIN ticks USING (time) "
        "GROUP BY folded ORDER BY time DESC, best, folded",
        *substrings,
    )


def _topic_ids(history: History, substrings: list[str]) -> list[str]:
    """Topics with the words in their label or terms come before those with them elsewhere."""
    # For each word: 2 if a name of the topic has it, 1 if another phrase does, or else 0.
    scores = ["max((instr(words, ?) > 0) * (1 + naming))"] * len(substrings)
    found = history.rows(
        _Found,
        "SELECT id FROM ("
        f" SELECT id, min(2, {', '.join(scores)}) AS relevance FROM phrases GROUP BY id"
        ") JOIN topics USING (id) WHERE relevance ORDER BY relevance DESC, time DESC, id",
        *substrings,
    )
    return [topic.id for topic in found]
