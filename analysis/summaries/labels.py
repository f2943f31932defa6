"""A headline-like line from a title or a post."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, islice

from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.markup import BLANK, without_markup
from hotvent.analysis.text.sentences import has_half_a_quotation, sentence_spans

WIDTH = 100
"""The most columns that a label takes; a Chinese character takes two."""
_TRIED = 12

_BRACKETED = re.compile(r"【([^】]{6,})】")
_BREAK = re.compile(r"https?:\S*|(?://|\b[RM]T )@[\w-]+[:：]?|\bvia @\w+|[\r\n]")
_OPENING = re.compile(
    r"(?:[\s:：,，|\-–—\x1f]|\.?@[\w-]+|原标题|[一-鿕]{2,6} ?[》|｜丨](?=.{8})"
    r"|【[^】]{1,5}】(?=.{8})"
    r"|(?:快[讯訊]|[独獨]家?|突[发發]|更新|[视視][频頻]|影音?|有片|[组組]?[图圖])\d?[／/：:！](?=.{8})"
    r"|(?i:breaking(?: news)?|exclusive|just in|watch|video|update \d) ?[:|-](?=.{20}))*"
)
# Matched against the reversed line, where a search for `...$` would try every position.
_CLOSING = re.compile(
    r"(?:[\s:：,，|｜_\-–—(（\x1f]"
    r"|\w+[#@](?= )(?! [a-z]{1,4} )"  # tags and handles, unless after "in" or "with"
    r"|[\]）)][^\[（(]{0,2}[图圖影]组?組?[\[（(]"  # (图), [影]
    r"|[\w ]{0,30}[|｜](?=.{10})"  # the names of sites and their sections
    r"|\w{1,12}?(?:_| ?- |--)(?=[^一-鿕]{0,9}[一-鿕].{6})"
    r"|(?:[\w.']{0,15}[A-Z] ){1,4}[-–—] (?=.{25})"
    r"|[网網页頁道闻聞][一-鿕]{1,9} ?[-—](?=.{8})"
    r"|(?:[一-鿕]{1,12},)+[一-鿕]{1,16} ?-(?=.{8})"  # a page's keywords
    r")*"
)
_PAUSES = (re.compile(r"(?=[，；、]|[,;:] )"), re.compile(r"(?= )"))
# Headlines of comment, of explainers and of round-ups, in folded text.
_NOT_NEWS = re.compile(
    r"^\W?\w{0,6}(?:[早晚午日周]报|[早晚]餐|要闻|速览|盘点|[社评]论|[时快短点]评|观[点察]|分析|专[栏访]|解读)"
    r"\w{0,4}[】》:|/丨 ]"
    r"|一[文图次]看|一文读|懒人包|相关(?:报导|新闻)$|;.*;|为何|为什么|如何|怎么"
    r"|^(?:opinion|analysis|editorial|comment|statistics|review|factbox|q&a)\b"
    r"|^(?:who|what|why|how|when|where) (?:is|are|was|we|to|the|did|does|do|a)\b"
    r"|\b(?:briefing|round-?up|newsletter|podcast|takeaways|live updates|as it happened|to know)\b"
    r"|\blive:|\blive$|^meet |\bhere(?:.s| are| is) "
    r"|\b(?:weekly|highlights):|\w things (?:to|that|we)"
)


def label_span(headline: str) -> tuple[int, int]:
    """Return the longest stretch of a headline that has no link, repost mark or site name."""
    if (bracketed := _BRACKETED.search(headline, 0, 80)) and bracketed.start() < 20:
        return bracketed.span(1)
    edges = [0, *(edge for match in _BREAK.finditer(headline) for edge in match.span())]
    stretches = zip(edges[::2], [*edges[1::2], len(headline)], strict=True)
    # Handles stay, since "@name resigns" needs its own.
    if BLANK in (blanked := without_markup(headline.replace("@", " "))):
        headline = "".join(b if b == BLANK else a for a, b in zip(headline, blanked, strict=True))
    spans = (_trimmed(headline, start, end) for start, end in stretches)
    return max(spans, key=lambda span: span[1] - span[0])


def label_of(headline: str) -> str:
    """Return a line that, but for a closing ellipsis, stands in `headline` as it is.

    >>> label_of("RT @ap: Ferry sinks off #Jindo http://t.co/x #news")
    'Ferry sinks off #Jindo'
    >>> label_of("大桥今晨恢复通车(图)_新浪新闻")
    '大桥今晨恢复通车'
    """
    start, end = label_span(headline)
    line = headline[start:end]
    if line.count("#") == 2 and line[0] == line[-1] == "#":
        line = line[1:-1]
    columns = list(accumulate(1 if character < "⺀" else 2 for character in line[: WIDTH + 1]))
    fits = bisect_right(columns, WIDTH)
    if fits == len(line):
        return line
    if ends := [end for _, end in sentence_spans(line[: fits + 1]) if fits // 3 < end <= fits]:
        return line[: ends[-1]]
    for pause in _PAUSES:
        if ends := [match.end() for match in pause.finditer(line, fits // 3, fits - 1)]:
            return line[: ends[-1]] + "…"
    return line[: fits - 1] + "…"


def best_label(headlines: Iterable[str]) -> str:
    """Return the label of the first headline that reads like one, of some in order of merit."""
    best, fewest = "", math.inf
    for label in map(label_of, islice(headlines, _TRIED)):
        if label and (faults := faults_of(label)) < fewest:
            best, fewest = label, faults
            if not faults:
                break
    return best


def faults_of(label: str) -> int:
    """Count the ways in which a label is not a plain statement of news."""
    too_short = len(label.encode("utf-8", "replace")) < 30  # ten Chinese characters, or five words
    tagged = label.count("#") + 2 * label.count("@") > 2
    cut = label.endswith("…") + has_half_a_quotation(label)
    asks = "?" in label or "？" in label
    return too_short + tagged + cut + asks + bool(_NOT_NEWS.search(fold(label)))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    opening = _OPENING.match(text, start, end)
    start = opening.end() if opening else start
    closing = _CLOSING.match(text[start:end][::-1])
    return start, end - (closing.end() if closing else 0)
