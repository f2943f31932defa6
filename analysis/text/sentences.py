"""Sentence boundaries in Chinese and English."""

import re
from collections.abc import Iterator
from itertools import chain

# A full stop ends a sentence only after a whole word, so "U.S. Navy" and "Mr. Li" stay in one.
_END = re.compile(
    r"[。！？!?.\n]"
    r"(?:(?<=[。！？])[。！？]{0,9}[”’」』）)]*(?![”’」』）)]?[》的])"
    r"|(?<=[一-鿕][!?])[!?]{0,9}[”’」』]?(?![”’」』]?[》的])"
    r"|(?:(?<=[!?])[!?]{0,9}|(?<=[a-z0-9%)]{3}\.)|(?<=[A-Z]{3}\.)|(?<= [a-z0-9]{2}\.)(?<!vs\.))"
    r"(?<!Prof\.)[\"”’]?(?=\s)"
    r"|(?<=\n))"
)


def sentence_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Yield where each sentence from `start` on begins and ends, without the space around it."""
    for end in chain(map(re.Match.end, _END.finditer(text, start)), [len(text)]):
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), end - len(sentence) + len(sentence.rstrip())
        start = end


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences of a text as they are written.

    >>> list(sentences("他说：“走。”好！Mr. Li left the U.S. Navy. So be it. Fine"))
    ['他说：“走。”', '好！', 'Mr. Li left the U.S. Navy.', 'So be it.', 'Fine']
    """
    return (text[start:end] for start, end in sentence_spans(text))
