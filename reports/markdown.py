"""A document as Markdown: CommonMark, with GitHub's tables."""

import re

from hotvent.reports.bars import bars_of
from hotvent.reports.document import (
    Block,
    Chart,
    Heading,
    Items,
    Note,
    ReportDocument,
    Table,
    Text,
    one_line,
    safe_link,
)
from hotvent.reports.wording import Wording

# Inline markup, the start of a list or a rule, and what would make a bare address a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|#~$@]|^[-+=]|:(?=//)|(?<=www)\.", re.I)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_LEVELS = "▁▂▃▄▅▆▇█"


def as_markdown(document: ReportDocument, say: Wording) -> str:
    parts = [f"# {_escaped(document.title)}", *(_block(one, say) for one in document.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _block(block: Block, say: Wording) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_text(text)}"
        case Note(words):
            return _escaped(words)
        case Items(texts):
            return "\n".join(f"- {_text(text)}" for text in texts)
        case Table(header, rows):
            rules = ["---:" if isinstance(cell, int) else "---" for cell in rows[0]] if rows else []
            lines = [header, rules, *(map(_cell, row) for row in rows)] if rows else []
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Chart(timeline, is_small):
            if is_small:
                return ""
            bars = bars_of(timeline, 48, say)
            top = len(_LEVELS) - 1
            line = "".join(_LEVELS[-(-count * top // max(bars.counts))] for count in bars.counts)
            return f"{bars.labels[0]} `{line}` {bars.labels[-1]}\n\n{bars.caption(say)}"


def _cell(cell: Text | str | int) -> str:
    if isinstance(cell, int):
        return f"{cell:,}"
    return _escaped(cell) if isinstance(cell, str) else _text(cell)


def _text(text: Text) -> str:
    parts = [_escaped(text.words), _escaped(text.remark)]
    if url := safe_link(text.url):
        url = url.replace("&", "&amp;") if ";" in url else url  # or &copy; would be an entity
        parts[text.is_quote] = f"[{parts[text.is_quote]}]({url})"
    return " — ".join(filter(None, parts))


def _escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))
