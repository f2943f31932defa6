"""The sections of an article, however a file or a feed lists them."""

import re

from hotvent.analysis.records import SECTION_SEPARATOR
from hotvent.streams.decoding.text import as_text

_MOST, _LONGEST = 32, 100
_SEPARATOR = re.compile(r"[,，;；|、\n]")


def section_of(value: object) -> str:
    """Return each name once, in the form of `Document.section`.

    >>> [section_of(each) for each in ("财经|科技", "['财经', '科技']", [{"name": "财经"}, "科技"])]
    ['财经, 科技', '财经, 科技', '财经, 科技']
    """
    parts = value if isinstance(value, list) else [value]
    given = (part.get("name") if isinstance(part, dict) else part for part in parts)
    text = "\n".join(as_text(part) for part in given if part is not None)
    # A list that was saved in a cell has brackets and quotes.
    names = (name.strip(" \t\r[]'\"")[:_LONGEST].strip() for name in _SEPARATOR.split(text))
    return SECTION_SEPARATOR.join([*dict.fromkeys(filter(None, names))][:_MOST])
