"""Sentence boundaries in Chinese and English."""

import re
from collections.abc import Iterator

# A full stop ends a sentence only after a whole word, so "U.S. Navy" and "Mr. Li" stay in one.
_END = re.compile(
    r"[。！？!?.\n]"
    r"(?:(?<=[。！？])[。！？]{0,9}[”’」』）)]*(?![”’」』）)]?[》的])"
    r"|(?<=[一-鿕][!?])[!?]{0,9}[”’」』]?(?![”’」』]?[》的])"
    r"|(?:(?<=[!?])[!?]{0,9}|(?<=[a-z0-9%)]{3}\.)|(?<=[A-Z]{3}\.)|(?<= [a-z0-9]{2}\.)(?<!vs\.))"
    r"(?<!Prof\.)(?<!Sept\.)[\"”’]?(?=\s)(?!\s[a-z]+ (?:said|says|asked)\b)"
    r"|(?<=\n))"
)
# One that is never closed runs to the end of its line.
_QUOTATION = re.compile(
    r"“[^“”\n]{0,400}”?|「[^「」\n]{0,400}」?|\"(?<![a-zA-Z\d]\")[^\"\n]{1,400}\""
)
_SPEAKER = re.compile(r"[^。！？“「：:\n]{1,40}(?:[说說称稱道]|表示|指出|坦言|[记記]者)[。，]")


def sentence_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Yield where each sentence from `start` on begins and ends, without the space around it."""
    for end in _ends(text, start):
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), end - len(sentence) + len(sentence.rstrip())
        start = end


def sentences(text: str) -> Iterator[str]:
    """Yield the sentences of a text as they are written. A quotation stays with its speaker.

    >>> list(sentences("他说：“走。”好！Mr. Li left the U.S. Navy. So be it. Fine"))
    ['他说：“走。”', '好！', 'Mr. Li left the U.S. Navy.', 'So be it.', 'Fine']
    >>> list(sentences("“通了！真好。”船长说。船开了。"))
    ['“通了！真好。”船长说。', '船开了。']
    """
    return (text[start:end] for start, end in sentence_spans(text))


def has_half_a_quotation(text: str) -> bool:
    pairs = (("“", "”"), ("「", "」"), ("『", "』"))
    return text.count('"') % 2 == 1 or any(text.count(a) != text.count(b) for a, b in pairs)


def _ends(text: str, start: int) -> Iterator[int]:
    quotations = (match.span() for match in _QUOTATION.finditer(text, start))
    opens = closes = -1
    for end in map(re.Match.end, _END.finditer(text, start)):
        while closes < end:
            opens, closes = next(quotations, (len(text), len(text)))
        only_quotes = end == closes and not text[start:opens].strip()
        if not (opens < end < closes or (only_quotes and _SPEAKER.match(text, end))):
            yield (start := end)
    yield len(text)
