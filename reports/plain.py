"""A document as plain text, for a chat room or an e-mail. It has no charts."""

from hotvent.reports.document import (
    Block,
    Heading,
    Items,
    Note,
    ReportDocument,
    Table,
    Text,
    facts,
    one_line,
    safe_link,
)


def as_plain_text(document: ReportDocument) -> str:
    lines = (line for block in document.blocks for line in _lines(block))
    return "\n".join([f"【Hotvent】{one_line(document.title)}", *lines])


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(level, text):
            return [""] * (level == 2) + [_text(text)]
        case Note(words):
            return [one_line(words)]
        case Items(texts):
            return [f"- {_text(text)}" for text in texts]
        case Table(header, rows):
            cells = ([_text(x) if isinstance(x, Text) else str(x) for x in row] for row in rows)
            return [one_line(facts(*row)) for row in [header, *cells]]
    return []


def _text(text: Text) -> str:
    return one_line(f"{text.words} {text.remark and f'({text.remark})'} {safe_link(text.url)}")
