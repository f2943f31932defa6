"""A summary's sentences from whole documents. The live feed has only term rows to quote."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from hotvent.analysis.arrays import Ints, bounds_of
from hotvent.analysis.records import Document
from hotvent.analysis.snapshots import Sentence
from hotvent.analysis.summaries.matching import headline_of
from hotvent.analysis.summaries.passages import Passage, article_passages, post_passage
from hotvent.analysis.summaries.picking import Quotes, pick, pick_as_published
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.characters import fold
from hotvent.analysis.text.lexicon import Lexicon, prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer

_LONGEST_POST = 400
_UNNAMED, _IN_PASSING = 0.05, 0.2
"""The factors for a passage that lacks the query, and for one whose headline does."""
_LEAD_CHARACTERS, _ALL_CHARACTERS = 400, 30_000
"""Each of many articles is read as far as its lead; a few share the larger allowance."""


def quote_documents(
    story: Sequence[Document],
    aspects: Ints,
    count: int,
    tokenizer: Tokenizer,
    lexicon: Lexicon,
    paper: bool,
    subject: Sequence[str] = (),
) -> list[Sentence]:
    """Return up to `count` passages of documents that are in order of time.

    Those that name the `subject`, a query's folded words, come first.
    """
    reach = max(_LEAD_CHARACTERS, _ALL_CHARACTERS // len(story))
    # Plain buffers grow in place, where a list of arrays would be held twice to be joined.
    tokens, lengths, notes = bytearray(), array("q"), array("d")
    for batch in batches(_quotable(story, reach, paper, subject), lambda quote: len(quote[1])):
        cut = tokenizer.tokenize([text for _, text, _ in batch])
        tokens += cut.keys.tobytes()
        lengths.extend(np.diff(cut.bounds).tolist())
        notes.extend(note for row, _, passage in batch for note in (row, *passage))
    if not lengths:
        return []
    places, starts, ends, merits, votes = np.frombuffer(notes).reshape(-1, 5).T
    rows = places.astype(np.int64)
    quotes = Quotes(
        tokens=np.frombuffer(tokens, np.uint64),
        bounds=bounds_of(np.array(lengths)),
        merits=merits,
        votes=votes,
        followers=np.array([d.author.followers if d.author else 0 for d in story], float)[rows],
        aspects=aspects[rows],
    )
    if paper:
        picked = pick_as_published(quotes, count)
    else:
        picked = pick(quotes, count, lambda keys: (prior_idf(keys), lexicon.is_stop(keys)))
    sentences = []
    for place in picked:
        document = story[rows[place]]
        text, _ = _passages(document, reach)
        sentences.append(_sentence(document, text[int(starts[place]) : int(ends[place])]))
    return sentences


def _quotable(
    story: Sequence[Document], reach: int, paper: bool, subject: Sequence[str]
) -> Iterator[tuple[int, str, Passage]]:
    """Repeats are evidence of weight, but the paper has no way to keep them out of a summary."""
    seen = set[str]()
    for row, document in enumerate(story):
        text, passages = _passages(document, reach)
        for passage in _about(subject, document, text, passages) if subject else passages:
            if (quote := text[passage.start : passage.end]) not in seen:
                yield row, quote, passage
            if paper:
                seen.add(quote)


def _about(
    subject: Sequence[str], document: Document, text: str, passages: list[Passage]
) -> Iterator[Passage]:
    """Lower the merit of the passages that do not name a subject."""
    folded = fold(text)
    has_subject = any(word in fold(headline_of(document)) for word in subject)
    for passage in passages:
        named = sum(word in folded[passage.start : passage.end] for word in subject) / len(subject)
        factor = _UNNAMED ** (1 - named) * (1 if has_subject else _IN_PASSING)
        yield passage._replace(merit=passage.merit * factor)


def _passages(document: Document, reach: int) -> tuple[str, list[Passage]]:
    """Return a text, and the spans of it that may be quoted."""
    title, body = document.title.strip(), document.text.strip()
    text = title or body
    if (not title or body in ("", title)) and len(text) <= _LONGEST_POST:
        return text, [post_passage(text)] if text else []
    title = title[:_LONGEST_POST]
    text = f"{title}\n{body[:reach]}"
    if passages := list(article_passages(text, len(title))):
        return text, passages
    return body or title, [Passage(0, _LONGEST_POST, merit=0.1)]


def _sentence(document: Document, text: str) -> Sentence:
    return Sentence(
        id=document.id,
        text=text,
        source=document.source,
        published_at=document.published_at,
        url=document.url,
    )
