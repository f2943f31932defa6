"""Whole names from the pieces that segmentation leaves: 纳瓦尔+尼, iPhone+12, #+话题+#.

This is Zhu's new-term merging, with the evidence of a whole story instead of one article. Only
the pieces are counted, so a name has a history from the moment that it is first put together.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from hotvent.analysis.terms.story_text import Span, StoryText
from hotvent.analysis.text.keys import keys_of
from hotvent.analysis.text.lexicon import Lexicon, is_common_english, part_of_speech, prior_idf

# A neighbour belongs to the name if it stands beside this share of its uses.
_BOUND_SHARE = 0.85
# Beside this share it makes a compound, which may say more than the name alone: 粮食+缺口.
_COMPOUND_SHARE = 0.34
_COMPOUND_USES = 3
# With this much evidence it belongs whatever kind of word it is.
_CERTAIN_SHARE, _CERTAIN_USES = 0.9, 5
# Longer than this is a quotation, not a name. Three letters count as one Chinese character.
_LONGEST, _LONGEST_WORDS = 9, 4
_RARE_ENGLISH = 9.5  # the IDF of about the 12,000th word
_JOINERS = " -·・&_'’"
_HAN = re.compile("[㐀-鿿]")
_PAUSE = re.compile("[㐀-鿿] | [㐀-鿿]|[-'’] | [-'’]")  # in Chinese a space separates clauses
_VERB_FORM = re.compile("[A-Z].* [a-z]+(?:s|ed|ing)$|^[a-z]+ [A-Z]")  # beside a name
_HASHTAG = re.compile(r"#[^#\s]{2,24}#|#[0-9a-z_à-ɏ]{2,30}")


def phrases_of(story_text: StoryText, name: Span, lexicon: Lexicon) -> list[Span]:
    """Return the whole name that a headline word is part of, then longer phrases with it."""
    if hashtag := _hashtag(story_text, name):
        return [hashtag]
    for step in (1, -1):
        name = _grow(story_text, name, step, _BOUND_SHARE, lexicon)
    right, left = (_grow(story_text, name, step, _COMPOUND_SHARE, lexicon) for step in (1, -1))
    both = _grow(story_text, right, -1, _BOUND_SHARE, lexicon) if right != name else name
    longer = [right, left, both, *_with_action(story_text, name, lexicon)]
    return [name, *(span for span in longer if span.length > name.length)]


def _with_action(story_text: StoryText, name: Span, lexicon: Lexicon) -> list[Span]:
    """Return a Chinese name with the intransitive verb that often follows it: 苹果涨价."""
    text, actions = story_text.folded, dict[str, list[int]]()
    for start in name.starts:
        end = start + name.length
        if story_text.is_cut[end : end + 3] == b"\1\0\1" and _HAN.match(text, end):
            actions.setdefault(text[end : end + 2], []).append(start)
    for action, starts in actions.items():
        if len(starts) < 2:
            continue
        span = Span(tuple(starts), name.length + 2)
        # A verb that is often last in its clause has no object to be clipped.
        last = sum([not text[start + span.length].isalnum() for start in starts])
        fits = 3 * last >= len(starts) and part_of_speech(action)[0] in "vn"
        if fits and not lexicon.is_stop_word(action) and story_text.in_a_headline(span):
            return [span]
    return []


def is_fragment(story_text: StoryText, span: Span) -> bool:
    """Tell whether one Chinese character nearly always stands beside a name that could not grow.

    A measure word without its number is a fragment too: 家美企.
    """
    counted = sum([story_text.folded[start - 1].isdigit() for start in span.starts])
    if 2 * counted > len(span.starts) and _HAN.match(story_text.folded, span.starts[0]):
        return True
    least = max(_COMPOUND_USES, 0.85 * len(span.starts))
    neighbours = (story_text.usual_neighbour(span, step) for step in (1, -1))
    return len(span.starts) >= least and any(
        count >= least and _HAN.match(character) for character, count in neighbours
    )


@lru_cache(maxsize=20_000)
def is_proper(word: str) -> bool:
    """Tell names, abbreviations and foreign or unknown words from ordinary ones."""
    if word.isascii():
        return not is_common_english(word) and prior_idf(keys_of([word]))[0] >= _RARE_ENGLISH
    return word[-1].isdigit() or is_proper_tag(part_of_speech(word))


def is_proper_tag(tag: str) -> bool:
    return tag.startswith(("nr", "ns", "nt", "nz", "eng", "j", "x"))


def _hashtag(story_text: StoryText, span: Span) -> Span | None:
    """Return the hashtag that most uses of a word are in, if there is one."""
    if "#" not in story_text.folded:
        return None
    starts, tags = set(span.starts), dict[str, list[int]]()
    for match in _HASHTAG.finditer(story_text.folded):
        if not starts.isdisjoint(range(*match.span())):
            tags.setdefault(match[0], []).append(match.start())
    tag = max(tags, key=lambda tag: len(tags[tag]), default="")
    found = Span(tuple(tags.get(tag, ())), len(tag))
    return (
        found if 2 * len(found.starts) > len(starts) and story_text.in_a_headline(found) else None
    )


def _grow(story_text: StoryText, span: Span, step: int, share: float, lexicon: Lexicon) -> Span:
    """Extend a name to the right (`step` 1) or left (-1) for as long as the pieces belong to it."""
    uses = len(span.starts)
    for longer in _extensions(story_text, span, step, share * uses):
        name, core, count = (
            story_text.folded_at(longer),
            story_text.folded_at(span),
            len(longer.starts),
        )
        piece = (name[len(core) :] if step > 0 else name[: -len(core)]).strip(_JOINERS)
        if piece.isdigit():
            belongs = step > 0 and not (_HAN.search(name) and _is_quantity(story_text, longer))
        elif not _HAN.search(name):
            belongs = _joins_english(story_text.usual_spelling(longer), piece, count, step, lexicon)
        elif (
            step < 0 and 2 * sum(story_text.folded[s - 1].isdigit() for s in longer.starts) > count
        ):
            belongs = False  # a measure word
        elif count >= max(_CERTAIN_USES, _CERTAIN_SHARE * uses):
            belongs = _is_inseparable(piece, core)
        else:
            belongs = _joins_chinese(piece, core, count, step, lexicon)
        span = longer if belongs else span
    return span


def _extensions(story_text: StoryText, span: Span, step: int, least: float) -> Iterator[Span]:
    """Yield ever longer strings that keep `least` uses, are in a headline and end at a cut.

    They grow by characters, not tokens, as jieba cuts an unknown name differently in each context.
    """
    text, is_cut = story_text.folded, story_text.is_cut
    while True:
        character, count = story_text.usual_neighbour(span, step)
        if count < least or not (character.isalnum() or character in _JOINERS):
            return
        offset, shift = (span.length, 0) if step > 0 else (-1, -1)
        kept = [start + shift for start in span.starts if text[start + offset] == character]
        span = Span(tuple(kept), span.length + 1)
        name = story_text.folded_at(span)
        too_long = len(name) > _LONGEST and len(name) + 2 * len(_HAN.findall(name)) > 3 * _LONGEST
        if too_long or _PAUSE.search(name) or not story_text.in_a_headline(span):
            return
        edge = span.length if step > 0 else 0
        cuts = sum([is_cut[start + edge] for start in kept])
        if character not in _JOINERS and 3 * cuts >= len(kept):
            yield span


def _is_quantity(story_text: StoryText, span: Span) -> bool:
    """Tell 确诊12例 from 小米14: the number is rare, or a measure word follows it."""
    following, count = story_text.usual_neighbour(span, 1)
    measured = 2 * count > len(span.starts) and following.isalpha()
    return len(span.starts) < _COMPOUND_USES or measured


def _joins_english(name: str, piece: str, uses: int, step: int, lexicon: Lexicon) -> bool:
    """A name is words with capitals, and a compound two without. Anything else is a clause."""
    words, piece_words = name.split(), piece.split()
    edge = words[-1 if step > 0 else 0]
    is_date = edge.istitle() and edge.endswith("day") and uses >= _CERTAIN_USES  # Black Friday
    if re.search("['’]s$", name) or (lexicon.is_stop_word(edge.lower()) and not is_date):
        return False
    if words[0].islower() or words[-1].islower():
        return len(words) == 1 or (len(words) == 2 and uses > 1 and not _VERB_FORM.search(name))
    if len(piece_words) > 1:
        return uses >= _COMPOUND_USES and "and" not in piece_words  # Bank+of America
    if uses > 1:
        return len(words) <= _LONGEST_WORDS
    return len(words) <= 2 and all(is_proper(word.lower()) for word in words)


def _is_inseparable(piece: str, core: str) -> bool:
    """Even a stop word may end a name, as in 魏凤+和. A verb and its object make a clause."""
    if 1 in (len(piece), len(core)):
        return piece not in "的了在是第" and part_of_speech(piece) != "b"
    tags = part_of_speech(piece), part_of_speech(core)
    return not any(tag in ("v", "d", "p", "c", "ad") for tag in tags)


def _joins_chinese(piece: str, core: str, uses: int, step: int, lexicon: Lexicon) -> bool:
    piece_tag, core_tag = part_of_speech(piece), part_of_speech(core)
    if lexicon.is_stop_word(piece):
        return False
    if 1 in (len(piece), len(core)):
        return len(core) == 1 or (is_proper(core) and piece_tag[0] not in "vdpqmafb")
    # Two whole words make a name only as a compound noun, and a title is no part of a person's.
    titled = step < 0 and len(core) > 2 and core_tag[:2] == "nr" != piece_tag[:2]
    nouns = all(tag[0] in "njxb" or tag in ("vn", "eng") for tag in (piece_tag, core_tag))
    return nouns and uses >= _COMPOUND_USES and not titled
