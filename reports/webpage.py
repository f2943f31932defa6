"""A document as one HTML file. It has no script, and loads nothing."""

from html import escape
from importlib.resources import files

from hotvent.reports.bars import Bars, bars_of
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

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_SHORT_CELL = 18
_AXIS_LABELS = 5


def as_webpage(document: ReportDocument, say: Wording) -> str:
    title = _escaped(document.title)
    body = "\n".join(filter(None, (_block(block, say) for block in document.blocks)))
    return (
        f'<!doctype html>\n<html lang="{"zh-CN" if say.language == "zh" else "en"}">\n<head>\n'
        '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<meta name="referrer" content="no-referrer">\n<title>{title}</title>\n'
        f"<style>\n{(files(__package__) / 'report.css').read_text('utf-8')}</style>\n</head>\n"
        f'<body>\n<p class="brand">Hotvent</p>\n<h1>{title}</h1>\n{body}\n</body>\n</html>\n'
    )


def _block(block: Block, say: Wording) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{_text(text)}</h{level}>"
        case Note(words):
            return f'<p class="note">{_escaped(words)}</p>'
        case Items(texts):
            items = "".join(f"<li>{_text(text)}</li>\n" for text in texts)
            return items and f"<ul>\n{items}</ul>"
        case Table(header, rows):
            return _table(header, rows) if rows else ""
        case Chart(timeline, is_small):
            if not any(timeline.counts):
                return ""
            return _chart(bars_of(timeline, 48 if is_small else 96, say), is_small, say)


def _table(header: list[str], rows: list[list[Text | str | int]]) -> str:
    numeric = [any(isinstance(cell, int) for cell in column) for column in zip(*rows, strict=True)]
    names = "".join(
        f'<th class="number">{name}</th>' if is_numeric else f"<th>{name}</th>"
        for name, is_numeric in zip(header, numeric, strict=True)
    )
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>\n" for row in rows)
    return f"<table>\n<thead><tr>{names}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>"


def _cell(cell: Text | str | int) -> str:
    if isinstance(cell, int):
        return f'<td class="number">{cell:,}</td>'
    if isinstance(cell, Text):
        return f"<td>{_text(cell)}</td>"
    return f'<td class="{"short" if len(cell) <= _SHORT_CELL else "long"}">{_escaped(cell)}</td>'


def _chart(bars: Bars, is_small: bool, say: Wording) -> str:
    """Lengths across are percentages, so the chart fits any page and its labels keep their size."""
    height, count, most = 44 if is_small else 150, len(bars.counts), max(bars.counts)
    step = 100 / count
    width = min(0.8 * step, 8)
    shapes = [
        f'<rect x="{(place + 0.5) * step - width / 2:.2f}%" width="{width:.2f}%" '
        f'y="{height - height * value / most:.1f}" height="{height * value / most:.1f}">'
        f"<title>{bars.labels[place]}: {value:,}</title></rect>"
        for place, value in enumerate(bars.counts)
        if value
    ]
    shapes.append(f'<line x2="100%" y1="{height}.5" y2="{height}.5"/>')
    labels = [("0", "start", bars.labels[0]), ("100%", "end", bars.labels[-1])][:count]
    if not is_small:
        inner = {count * number // (_AXIS_LABELS - 1) for number in range(1, _AXIS_LABELS - 1)}
        middles = sorted(inner - {0, count - 1})
        labels += [(f"{(n + 0.5) * step:.2f}%", "middle", bars.labels[n]) for n in middles]
    shapes += (
        f'<text x="{x}" y="{height + 14}" text-anchor="{anchor}">{label}</text>'
        for x, anchor, label in labels
    )
    return (
        f'<figure class="{"small" if is_small else "large"}">'
        f'<svg role="img" aria-label="{bars.unit}" width="100%" height="{height + 18}">'
        f"{''.join(shapes)}</svg><figcaption>{bars.caption(say)}</figcaption></figure>"
    )


def _text(text: Text) -> str:
    parts = [_escaped(text.words), _escaped(text.remark)]
    if url := safe_link(text.url):
        parts[text.is_quote] = f'<a href="{escape(url)}">{parts[text.is_quote]}</a>'
    return f"{parts[0]} <small>{parts[1]}</small>" if parts[1] else parts[0]


def _escaped(text: str) -> str:
    return escape(one_line(text), quote=False)
