"""What a platform writes into a post, which is not its author's language."""

import re

BLANK = "\x1f"

# These match folded text. Each starts with a literal, which makes the search quick.
_MARKUP = tuple(
    re.compile(pattern)
    for pattern in (
        r"https?:/[!-~]*",
        r"@[\w-]{1,30}",
        r"\[(?:[一-鿕]{1,6}[a-z]?|[a-z]{2,8}[一-鿕]{0,3})\]",  # [允悲], [doge], #名字[超话]#
        r"超话(?=#)",
        r"发布了头条文章|转发微博|分享(?:图片|视频)(?![一-鿕])",
    )
)
# The text of Weibo's links. A copied page has a letter for the icon before or after each.
_LINK_TEXT = re.compile(r"网页链接|查看图片|评论配图|(?:展开|收起)全文[cd]?(?![a-z])|的(?:微博|秒拍)(?:视频|直播)")
_ICON = re.compile(r"(?<![a-z])o$")
_ACCOUNT = re.compile(r"(?:(?<![a-z])l[\w-]{1,30}|(?<![\w-])[\w-]{1,12})$")


def without_markup(folded: str) -> str:
    """Return a folded text with `BLANK` for each character of its markup, so offsets stay true.

    >>> without_markup("封了[允悲]详情o网页链接").replace(BLANK, "_")
    '封了____详情_____'
    """
    for pattern in _MARKUP:
        folded = pattern.sub(lambda match: BLANK * len(match[0]), folded)
    pieces, done = [], 0
    for match in _LINK_TEXT.finditer(folded):
        start, end = match.span()
        prefix = _ACCOUNT if folded[start] == "的" else _ICON
        if found := prefix.search(folded, max(start - 31, done), start):
            start = found.start()
        pieces += [folded[done:start], BLANK * (end - start)]
        done = end
    return "".join([*pieces, folded[done:]])
