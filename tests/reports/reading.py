"""Reads a report back as its reader's program would."""

from io import BytesIO

from markdown_it import MarkdownIt
from openpyxl import load_workbook
from selectolax.lexbor import LexborHTMLParser

from hotvent.config.alerts import Watchlist
from hotvent.history.reader import LATEST
from hotvent.history.temporary import fill_index, history_of
from hotvent.reports.files import make_report


def report(ticks, form, at=None, watch=(), archive_size=1000, **subject):
    with history_of(ticks, archive_size) as history:
        fill_index(history)
        watchlists = [Watchlist("watched", tuple(watch))] if watch else []
        time = int(at.timestamp()) if at else LATEST
        return make_report(history, time, watchlists, form, **{"language": "en"} | subject).content


def page_of(content, form):
    text = content.decode()
    if form == "md":
        text = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return LexborHTMLParser(text)


def sections(content, form):
    """Return each section's headings, notes, items and rows. The opening is under `""`."""
    found = {"": (lines := [])}
    for node in page_of(content, form).css("h1, h2, h3, p, li, tbody tr"):
        if node.tag == "h2":
            found[node.text()] = lines = []
        elif node.tag == "tr":
            lines.append([cell.text() for cell in node.css("td")])
        else:
            lines.append(node.text().replace(" — ", " "))
    return found


def sheets(content):
    tables = {sheet.title: list(sheet.values) for sheet in load_workbook(BytesIO(content))}
    return {
        name: [dict(zip(header, row, strict=True)) for row in rows]
        for name, (header, *rows) in tables.items()
    }
