"""The phrases that might name a story, and the features by which one is chosen."""

from collections.abc import Iterator
from math import log, sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import evenly, ranked, sum_by
from hotvent.analysis.events.story import Story
from hotvent.analysis.terms.phrases import is_fragment, is_proper_tag, phrases_of
from hotvent.analysis.terms.story_text import Span, StoryText
from hotvent.analysis.text.lexicon import Lexicon, key_prior, part_of_speech
from hotvent.analysis.windows.burst import burst_of
from hotvent.analysis.windows.entries import Cells, cells_of
from hotvent.analysis.windows.frequencies import Frequencies

_SEEDS, _READ, _SAME_START = 6, 20, 40
_OPENING_QUOTES, _CLOSING_QUOTES = "「“《『‘", "」”》』’"


class NameFeatures(NamedTuple):
    """The inputs of the name model. A phrase has the counts and the IDF of its rarest word."""

    headlines: float
    """ln of the share of the story's headlines that hold it."""
    specificity: float
    """ln of the story's share of the day's articles that hold it."""
    z_score: float
    """Its `lasting` z-score, divided by the root of the story's size."""
    prior_idf: float
    position: float
    """How far into a headline it stands, from 0 to 1."""
    repeats: float
    """ln of its uses in a headline and lead that hold it."""
    proper: float
    """The share of its words that are tagged as names."""
    verb: float
    """Whether one of its words is a verb."""
    capitals: float
    """The share of its uses that start with a capital, in the leads if it is there."""
    quoted: float
    """The share of its uses that stand in quotation marks."""
    length: float
    """Its length in Chinese characters. Three letters count as one."""
    phrase: float
    """Whether it has more than one word."""
    rarity: float
    """−ln of its share of the uses of the word that it grew from."""


class Candidate(NamedTuple):
    text: str
    folded: str
    key: int
    """The key of the word that it grew from."""
    features: NameFeatures


class _SeededPhrase(NamedTuple):
    key: int
    span: Span
    seed_uses: int


def candidates_of(story: Story, lexicon: Lexicon) -> list[Candidate]:
    """Return the phrases of the commonest headline words. Of a large story, a sample is read."""
    size, frequencies = sum([not entry.is_copy for entry in story.entries]) or 1, story.frequencies
    # A headline that is repeated word for word would bind all its words into one phrase.
    different = {
        entry.row.folded[: min(len(entry.row.headline), _SAME_START)]: entry
        for entry in evenly(story.entries, 4 * _READ)
    }
    entries = evenly(list(different.values()), _READ)
    story_text, read = StoryText([entry.row for entry in entries]), len(entries)
    seeds = _seeds(cells_of(map(story.vector_of, entries)), frequencies, lexicon)
    phrases = _phrases(story_text, seeds, lexicon)
    found = {story_text.folded_at(phrase.span): phrase for phrase in phrases}
    candidates = []
    for folded, (key, span, seed_uses) in found.items():
        own = story_text.words_at(span) or {key: folded}
        rarest = min(map(frequencies.of_word, own), key=lambda word: (sum(word.windows), word.day))
        uses, tags = list(story_text.uses(span)), list(map(part_of_speech, own.values()))
        positions = {article: position for article, position in reversed(uses) if position < 1}
        held, latin = len(dict(uses)), folded.isascii()
        features = NameFeatures(
            headlines=log((len(positions) + 0.3) / read),
            specificity=log(min(held / read * size / (rarest.day + 1), 1) + 0.02),
            z_score=min(burst_of(rarest, lasting=True).z_score / sqrt(size), 3),
            prior_idf=0 if latin else min(key_prior(rarest.key).idf, 12),
            position=sum(positions.values()) / len(positions) if positions else 1,
            repeats=log(len(uses) / held),
            proper=sum(map(is_proper_tag, tags)) / len(tags),
            verb="v" in tags,
            capitals=_capitals(story_text, span, uses) if latin else 0,
            quoted=_quoted(story_text.written, span) / len(uses),
            length=min(len(folded) / (3 if latin else 1), 8),
            phrase=len(own) > 1,
            rarity=log(max(seed_uses / len(uses), 1)),
        )
        candidates.append(Candidate(story_text.usual_spelling(span), folded, key, features))
    return candidates


def _seeds(cells: Cells, frequencies: Frequencies, lexicon: Lexicon) -> list[int]:
    """Return the keys of the words with the highest `Σ √weight × √(headlines − 0.7)`."""
    keys, words = ranked(frequencies.keys(cells["slot"]))
    headlines = sum_by(words, cells["in_headline"])
    weights = sum_by(words, np.sqrt(cells["weight"])) * np.sqrt(np.maximum(headlines - 0.7, 0))
    best = (-weights).argsort(kind="stable")[: np.count_nonzero(weights)]
    return [key for key in keys.take(best).tolist() if key not in lexicon.stop_keys][:_SEEDS]


def _phrases(story_text: StoryText, seeds: list[int], lexicon: Lexicon) -> Iterator[_SeededPhrase]:
    names: list[str] = []
    for key in seeds:
        word = story_text.word(key)
        if word and not any(word in name for name in names):
            uses = story_text.find(word)
            grown = phrases_of(story_text, story_text.with_whole_name(uses), lexicon)
            spans = [story_text.with_whole_name(span) for span in grown]
            names.append(story_text.folded_at(spans[0]))
            for span in spans:
                if span.length > 1 and not is_fragment(story_text, span):
                    yield _SeededPhrase(key, span, len(uses.starts))


def _capitals(story_text: StoryText, span: Span, uses: list[tuple[int, float]]) -> float:
    in_leads = [
        start for start, (_, position) in zip(span.starts, uses, strict=True) if position > 1
    ]
    return fmean([story_text.written[start].isupper() for start in in_leads or span.starts])


def _quoted(text: str, span: Span) -> int:
    opened = [start + span.length for start in span.starts if text[start - 1] in _OPENING_QUOTES]
    return sum([end < len(text) and text[end] in _CLOSING_QUOTES for end in opened])
