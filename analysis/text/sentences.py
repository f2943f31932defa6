"""Sentence boundaries in Chinese and English."""

import re
from collections.abc import Iterator

# A full stop ends a sentence only after a whole word, so "U.S. Navy" and "Mr. Li" stay in one.
_END = re.compile(r"[。！？]+[”’」』）)]*|(?:[!?]+|(?<=[a-z0-9%)]{3})\.)[\"”’]?(?=\s)|\n")


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences of a text as they are written.

    >>> list(sentences("他说：“走。”好！Mr. Li left. Fine"))
    ['他说：“走。”', '好！', 'Mr. Li left.', 'Fine']
    """
    start = 0
    for end in _END.finditer(text):
        if sentence := text[start : end.end()].strip():
            yield sentence
        start = end.end()
    if rest := text[start:].strip():
        yield rest
