"""Blanks the markup that a platform adds to a post, so that it yields no terms."""

import re

BLANK = "\x1f"

# Each starts with a literal, which makes the search quick.
_MARKUP = tuple(
    re.compile(pattern)
    for pattern in (
        r"https?:/[!-~]*",
        r"@[\w-]{1,30}",
        r"\[(?:[一-鿕]{1,6}[a-zA-Z]?|[a-zA-Z]{1,8}[一-鿕]{1,3}|doge)\]",  # [允悲], #名字[超话]#
        r"\[(?<=[一-鿕\x1f!~,]\[)[a-zA-Z]{2,8}\]",  # 好[ok], but not: he said [Smith] left
        r"超话(?=#)",
        r"发布了头条文章|转发微博|分享(?:图片|视频)(?![一-鿕])",
    )
)
# The text of Weibo's links. A copied page has a letter for the icon before or after each.
_LINK_TEXT = re.compile(
    r"网页链接|查看图片|评论配图|展开全文c?|收起全文d?|的(?:微博|秒拍)(?:视频|直播)"
)
_ICON = re.compile(r"(?<![a-zA-Z])[oO]\Z")
_ACCOUNT = re.compile(r"(?:(?<![a-zA-Z])[lL][\w-]{1,30}|(?<![\w-])[\w-]{1,12})\Z")


def without_markup(text: str) -> str:
    """Return a text with `BLANK` for each character of its markup, so offsets stay true.

    >>> without_markup("封了[允悲]详情O网页链接").replace(BLANK, "_")
    '封了____详情_____'
    """
    for pattern in _MARKUP:
        text = pattern.sub(lambda match: BLANK * len(match[0]), text)
    pieces, done = [], 0
    for match in _LINK_TEXT.finditer(text):
        start, end = match.span()
        prefix = _ACCOUNT if text[start] == "的" else _ICON
        if found := prefix.search(text, max(start - 31, done), start):
            start = found.start()
        pieces += [text[done:start], BLANK * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])
