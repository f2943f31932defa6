"""Which parts of an article are worth quoting, and how well each reads out of its context."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hotvent.analysis.summaries.labels import label_span
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.sentences import has_half_a_quotation, sentence_spans

_SHORTEST, _LONGEST = 12, 400
_HEADLINE = 0.8
"""A headline is dense in key words, but a sentence says who, when and where."""
_HEADLINE_VOTES = 5
"""Editors put in the headline what is new; a body repeats the background."""
_AWKWARD = 0.5
_LATER = 0.9
"""The factor for each further sentence, since news puts the main facts first."""

_OPENERS = (
    r"[（(【\[][^（(【\[）)】\]]{0,80}[）)】\]]",  # （中央社记者某某台北3日电）, 【a post's title】
    r"[^【】]{0,30}】|#[^#\s]{1,30}#(?=[#【])|@[\w-]{1,30}：",
    r"[^，。,“]{0,24}(?:[日网網报報社線线端][电電讯訊]|[日网網报報]消息)(?=[\s（(：:，,【\d]|[记記]者)",
    r"[^，。,“]{2,16}\d日(?:[电電讯訊](?![信话話视視力子影商动動])|[^，。,]{0,4}[专專][电電])",
    r"[^，。,“]{1,8}[报報网網快乐樂经經技育][讯訊](?!息)|[^，。,“]{2,16}\d日[报報][道導][，,]",
    r"[^，。,]{0,12}[记記]者[^。：:]{1,24}?[报報][道導][：:]",
    r"[^，。,“]{1,14}[（(][记記]者[^）)]{1,20}[）)]",
    r"(?:[简簡]介|[综綜]合[报報][道導]|[摘提]要|核心提示|[导導][读讀语語]|[编編]者按)[：:，,]",
    r"[一-鿕/]{2,20}\d+月\d+日 - |[一-鿕]{2,8}——",
    r"[A-Z][A-Z .]{2,24}(?:, [\w. ]{2,20})?(?:\(\w+\))? ?(?:[—–]|--?) ",  # PARIS (Reuters) -
    r"[A-Z][A-Z /]{3,24}(?:, [\w. ]{2,20})?: |[一-鿕]{2,8} [–-] ",
    r"[^，。,“]{2,6}[获獲]悉[，,]|[据據][报報][道導][，,]|\d\d?、",
    r"[^\w“\"‘'「《#@$]",
)
_DATELINE = re.compile(f"(?:{'|'.join(_OPENERS)})*")
# Captions, credits, notices and what is left of a page's code, in folded text. Each choice
# starts with a literal, which makes the search quick.
_BOILERPLATE = re.compile(
    r"资料[图照]|图为|供图|图片(?:来源|说明)|\([左右前后中图][^)]{0,2}\)|摄影?\)|/摄"
    r"|记者\w{2,4} ?摄。"
    r"|本文(?:来自|来源|转载|首发|作者|由|系|为)|作者[:|]|编译[:|]|[图文][:/|]|illustration:|image:|示意图|翻摄|详全文|延伸阅读"
    r"|原标题|责任?编[辑:]|来源:|小编|点击[查进上下图]|扫描?二维码|请关注|不代表本|仅代表作者"
    r"|版权(?:所有|声明|归)|转载[请自]|未经(?:授权|许可)[^。]{0,12}转载|免责声明"
    r"|file photo|photo(?:graph)?(?::| by)|getty images|reporting by|editing by|©"
    r"|all rights reserved|click here|subscribe (?:to|now)|sign up for|read more"
    r"|read full|continue reading|on \w{3,9}\.? \d\d?, 20\d\d\.$"
    r"|appeared first on|pictured|has (?:more|the latest)|joins .{0,40} to discuss|watch live"
    r"|live (?:updates|coverage)"
    r"|https?:|www\.|\{|\}|</|\": "
)
_CREDIT = re.compile(
    r" ?\(?(?:[图摄][:/]|图[片像]来源|[^。\n]{0,30}(?:photo\b|getty|/(?:reuters|afp|ap|the \w+)\b))"
)
"""A picture's credit, which makes a caption of the sentence before it."""
_WHOLE = re.compile(r"(?:[。！？!?]|(?<!\.)\.)[”’」』\"）)]*$")
_NO_SPEAKER = re.compile(r"“[^“”]*”|「[^「」]*」|\"[^\"]*\"")
_LEANS_ON_CONTEXT = re.compile(
    r"[他她它其该該这這那此但而并並也还還又却卻我你]|[对對][此于於][此这這]?|[随隨之然][后後而]|同[时時日]|另[外一]|不[过過]"
    r"|因此|所以|在此|[虽雖]然|[尽儘]管|[与與]此|[当當][天日晚]|上述|[“「\"]"
    r"|(?:He|She|It|They|His|Her|Their|Th[ie]se?|That|But|And|However|Meanwhile|Also|We|I)\b"
)


class Passage(NamedTuple):
    """A span of a text, with a factor up to 1 for how well it stands alone."""

    start: int
    end: int
    merit: float
    votes: float = 1
    """How many times its words count toward what its aspect is about."""


def post_passage(text: str) -> Passage:
    """A post is quoted whole. One that addresses others is more often talk than news."""
    return Passage(0, len(text), 0.8 ** min(text.count("@"), 5))


def article_passages(text: str, headline_length: int) -> Iterator[Passage]:
    """Yield the headline, and the whole sentences without their datelines.

    `text` is a headline, a line break and a body. Bylines, subheads and a sentence that was cut
    short have no closing mark; captions and notices are told by their wording.

    >>> text = "桥断了\\n资料图：大桥。\\n（本报记者王某）白鹭大桥昨夜被一艘货轮撞断。\\n责编 李某"
    >>> [text[passage.start : passage.end] for passage in article_passages(text, 3)]
    ['桥断了', '白鹭大桥昨夜被一艘货轮撞断。']
    """
    start, end = label_span(text[:headline_length])
    if start < end:
        yield Passage(
            start, end, _HEADLINE * (_AWKWARD if text[end - 1] in "?？" else 1), _HEADLINE_VOTES
        )
    yield from body_passages(text, headline_length)


def body_passages(text: str, headline_length: int) -> Iterator[Passage]:
    place, folded = 1.0, fold(text)
    for start, end in sentence_spans(text, headline_length):
        if end - start > _LONGEST or not _WHOLE.search(text, max(start, end - 4), end):
            continue
        dateline = _DATELINE.match(text, start, end)
        start = dateline.end() if dateline else start
        sentence = text[start:end]
        if len(sentence) < _SHORTEST or has_half_a_quotation(sentence):
            continue
        is_notice = _BOILERPLATE.search(folded, start, end) or _CREDIT.match(folded, end)
        if not (is_notice or _NO_SPEAKER.fullmatch(sentence)):
            yield Passage(start, end, place * _merit(sentence))
            place = max(place * _LATER, _AWKWARD)


def _merit(sentence: str) -> float:
    faults = bool(_LEANS_ON_CONTEXT.match(sentence)) + (sentence[-1] in "?？!！")
    return float(_AWKWARD**faults)
