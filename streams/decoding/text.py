"""The plain text of a field that may hold HTML."""

import html
import re
import sys

from selectolax.lexbor import LexborHTMLParser

from hotvent.streams.decoding.errors import BadRecord

MAX_TAGS = 20_000  # parsing is quadratic in the depth of unclosed tags

_BLOCKS = "p,div,br,hr,li,tr,td,th,h1,h2,h3,h4,h5,h6,section,article,blockquote,figcaption,pre"
# A lone `<video>` or `a<b` is prose. Markup closes a tag, breaks a line or has attributes.
_MARKUP = re.compile(r"<(/[a-z][a-z0-9]*>|(br|hr|p) ?/?>|[a-z][a-z0-9]* +[a-z-]+=|!--)", re.I)
_PARAGRAPHS = (None, "p", "paragraph", "text")
_ENTITY = re.compile(r"&#?\w{1,10};")
_LARGE_REFERENCES = re.compile(r"(?:&#(?:\d{5,12}|x[\da-f]{4,12});)+", re.I)


def plain_text(value: object) -> str:
    """Return the text that a reader would see. A list is taken for paragraphs.

    >>> plain_text("<p>甲&amp;<b>乙</b></p><script>x</script><p>丙</p>"), plain_text("a<b &lt; c")
    ('甲&乙\\n丙', 'a<b < c')
    """
    text = value if isinstance(value, str) else as_text(value)
    if "&#" in text:
        text = valid_references(text)
    if "<" in text and _MARKUP.search(text):
        return _rendered(text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.strip()


def as_text(value: object) -> str:
    """Return a value as it was typed: spreadsheets turn 2020 into 2020.0."""
    if isinstance(value, list):
        return _joined(value).strip()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def _joined(items: list[object]) -> str:
    """Strings are paragraphs. Objects with a `text` are too, unless they mark up spans of one."""
    texts = [item.get("text") if isinstance(item, dict) else item for item in items]
    objects = [item for item in items if isinstance(item, dict) and "text" in item]
    are_spans = objects and all(item.get("type") not in _PARAGRAPHS for item in objects)
    return ("" if are_spans else "\n").join(text for text in texts if isinstance(text, str))


def valid_references(markup: str) -> str:
    """Join the UTF-16 halves in which Java and JavaScript escape an emoji, and mark any lone one.

    >>> valid_references("&#55357;&#56832; &#xD83D; &#20013;")
    '&#128512; &#65533; &#20013;'
    """
    return _LARGE_REFERENCES.sub(_joined_references, markup)


def _joined_references(run: re.Match[str]) -> str:
    numbers = run[0].lower()[2:-1].split(";&#")
    codes = (int(n[1:], 16) if n[0] == "x" else int(n) for n in numbers)
    halves = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(character)};" for character in text)


def _rendered(markup: str) -> str:
    if markup.count("<") > MAX_TAGS:
        raise BadRecord(f"the text is over the limit of {MAX_TAGS:,} HTML tags")
    page = LexborHTMLParser(markup)
    page.strip_tags(["script", "style", "noscript", "iframe"])
    for block in page.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    lines = (page.body.text() if page.body else "").splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))
