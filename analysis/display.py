"""A tick as Python and Jupyter show it."""

from html import escape
from typing import TYPE_CHECKING

from hotvent.analysis.text.shortening import shortened

if TYPE_CHECKING:
    from hotvent.analysis.snapshots import Tick

_TERMS_NAMED = 5
_COLUMNS = ("#", "Term", "Score", "Articles", "Stage", "Story")


def brief(tick: "Tick") -> str:
    names = [shortened(term.term, 30) for term in tick.terms.terms]
    hot = ", ".join([*names[:_TERMS_NAMED], "…"] if len(names) > _TERMS_NAMED else names)
    counts = f"terms={len(names)} topics={len(tick.topics.topics)} alerts={len(tick.alerts)}"
    return f"<Tick {tick.at} articles={tick.terms.articles} {counts}{hot and ': '}{hot}>"


def html_table(tick: "Tick") -> str:
    """Return the hot terms, each beside its story."""
    topics = {topic.id: topic for topic in tick.topics.topics}
    rows = [_row("th", _COLUMNS)]
    for rank, term in enumerate(tick.terms.terms, 1):
        topic = topics.get(term.topic_id or "")
        story = (topic.stage, shortened(topic.label, 60)) if topic else ("", "")
        rows.append(_row("td", (rank, term.term, f"{term.score:.2f}", term.articles, *story)))
    caption = f"Hot at {tick.at}. Articles in the last 24 hours: {tick.terms.articles:,}"
    # These classes keep MathJax from reading two prices in a headline as a formula.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<caption>{caption}</caption>{''.join(rows)}</table>"


def _row(tag: str, cells: tuple[object, ...]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"
