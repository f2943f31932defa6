"""Hashtags in Weibo's style and Twitter's."""

import re

# Weibo's is tried first. Its closing mark never opens a Twitter tag, as in "#one,#two".
_HASHTAG = re.compile(
    r"#(?:(?=[^#\n]{0,39}[一-鿕])([^#\s](?:[^#\n]{0,38}[^#\s])?)#|(\w{1,40})#(?![a-z])|(?<![a-z0-9&/]#)(\w*[^\W\d]\w*))"
)
_KIND_OF_TAG = re.compile(r"(?<=.)\[\w+\]$")


def hashtags_in(folded: str) -> list[str]:
    """Return the distinct hashtags of a folded text, without their marks.

    >>> hashtags_in("#武汉 加油#今天 #covid19,#wuhan #1 c# #大桥[超话]#")
    ['武汉 加油', 'covid19', 'wuhan', '大桥']
    """
    tags = ("".join(groups) for groups in _HASHTAG.findall(folded))
    return list(dict.fromkeys(_KIND_OF_TAG.sub("", tag) for tag in tags))


def hashtag_spans(folded: str) -> list[tuple[int, int]]:
    return [match.span() for match in _HASHTAG.finditer(folded)]
