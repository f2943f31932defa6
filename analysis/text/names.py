"""Names that segmentation would cut or drop, for their digits, marks or capitals.

`keywords` and the stream's terms both take these whole. The dots of a foreign name in Chinese need
no rule here: folding makes them all `·`, which joins words as a space does in English.
"""

import re
from collections import Counter
from collections.abc import Iterator

from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.lexicon import bundled_lexicon, is_common_english, part_of_speech

_ALNUM = "0-9A-Za-zÀ-ɏ"
_UNITS = (
    "%％‰℃°:：/年月日号號时時点點分秒天周週岁歲万萬亿億千百多余餘元美港欧歐米公吨噸度倍成"
    "个個名人位家次例件条條项項款种種只台辆輛架艘起场場届屆期强強大至到比"
)
# What follows the first digit of a whole number or version that counts nothing.
_NUMBER = rf"\d{{0,3}}(?:\.\d{{1,2}})?[A-Za-z]?(?![{_ALNUM}]|[.,-]\d| ?[{_UNITS}])"
_MODEL = r"(?: (?:[A-Z]{2,5}|Pro|Max|Plus|Ultra)\b)*"
# Each pattern starts with a literal or a small class, which makes the search quick.
DESIGNATION = re.compile(rf"-(?<=[一-鿕]-)(?<![至到和的为為是]-)(?<!\d.-)(?=[1-9]{_NUMBER})")
"""The hyphen of 歼-20. The tokenizer keeps such a name whole, since neither half is a word."""
_JOINTS = (DESIGNATION, re.compile(rf"-(?<=[{_ALNUM}]-)(?=[{_ALNUM}])"))  # COVID-19
_WHOLE = re.compile(
    r"[A-ZⅠ-Ⅻ](?<![0-9A-Za-z].)"
    r"(?:(?<=[A-Z])\.(?:[A-Z]\.)+"  # U.S.
    r"|(?<=[IVⅠ-Ⅻ])[IV]{0,2}[级級类類型期]"  # Ⅱ级
    r"|(?<=[A-Z])(?<![A-Z] .)(?:(?<=U)S|(?<=W)HO|(?<=I)T)"  # unless all is in capitals
    r"(?![A-Za-z]| [A-Z]{2,} [A-Z]{2}|['’][A-Z]))"
)
_NUMBERED = re.compile(rf"[0-9](?<![{_ALNUM}.,$-].){_NUMBER}{_MODEL}")
_WORD_BEFORE = re.compile(rf"(?<![{_ALNUM}])[a-z]*[A-Z][A-Za-z]* \Z|[一-鿕]{{2}}\Z")
_YEAR = re.compile(r"(?:19|20)\d\d\b")
_TITLE_CASE = re.compile(r" [A-Z][a-z]")
_MONTH = re.compile(
    r"(?i)(?:jan|feb)(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|(?:sept?|oct|nov|dec)(?:e?m?o?ber)?"
)
_LONGEST_WORD = 20


def name_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans of a written text that must not be cut, in order. They may overlap.

    A name is one or more of them, with the rest of the tokens that they reach into.

    >>> text = "The US bans Windows 11 on the F-35, 苏-35 and 12 ships"
    >>> [text[start:end] for start, end in name_spans(text)]
    ['US', 'Windows 11', 'F-3', '苏-3']
    """
    joints = (match.start() for pattern in _JOINTS for match in pattern.finditer(text))
    whole = (match.span() for match in _WHOLE.finditer(text))
    return sorted([*((at - 1, at + 2) for at in joints), *whole, *_numbered(text)])


def _numbered(text: str) -> Iterator[tuple[int, int]]:
    """Tell Windows 11, 737 MAX and 小米14 from quantities, by their capitals or their return."""
    numbers = [
        (match, _WORD_BEFORE.search(text, max(match.start() - _LONGEST_WORD, 0), match.start()))
        for match in _NUMBERED.finditer(text)
        if not _YEAR.match(match[0])
    ]
    uses = Counter(number[0] for number, _ in numbers)
    pairs = Counter((word[0], number[0]) for number, word in numbers if word)
    for number, word in numbers:
        in_title_case = bool(_TITLE_CASE.match(text, number.end()))
        if word and _takes_a_number(word[0].rstrip(), pairs[word[0], number[0]] > 1, in_title_case):
            yield word.start(), number.end()
        elif " " in number[0] and uses[number[0]] > 1:
            yield number.span()


def _takes_a_number(word: str, recurs: bool, in_title_case: bool) -> bool:
    if not word.isascii():
        return recurs and part_of_speech(fold(word))[0] == "n"
    folded = word.lower()
    if (
        is_common_english(folded)
        or bundled_lexicon().is_stop_word(folded)
        or _MONTH.fullmatch(word)
    ):
        return False
    return recurs or not (in_title_case and word.istitle())
