"""A summary's sentences from whole documents. The live feed has only term rows to quote."""

from collections.abc import Sequence

import numpy as np

from hotvent.analysis.arrays import Ints, bounds_of
from hotvent.analysis.records import Document
from hotvent.analysis.snapshots import Sentence
from hotvent.analysis.summaries.passages import Passage, article_passages, post_passage
from hotvent.analysis.summaries.picking import Quotes, pick, pick_as_published
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.lexicon import Lexicon, prior_idf
from hotvent.analysis.text.tokenizer import Tokenizer

_LONGEST_POST = 400
_LEAD_CHARACTERS, _ALL_CHARACTERS = 400, 30_000
"""Each of many articles is read as far as its lead; a few share the larger allowance."""


def quote_documents(
    event: Sequence[Document],
    aspects: Ints,
    count: int,
    tokenizer: Tokenizer,
    lexicon: Lexicon,
    paper: bool,
) -> list[Sentence]:
    """Return up to `count` passages of documents that are in order of time."""
    reach = max(_LEAD_CHARACTERS, _ALL_CHARACTERS // len(event))
    found: dict[object, tuple[int, str, float, float]] = {}
    for row, document in enumerate(event):
        for text, passage in _passages(document, reach):
            # Repeats are evidence of weight, but the paper has no way to keep them out.
            found.setdefault(
                text if paper else len(found), (row, text, passage.merit, passage.votes)
            )
    if not found:
        return []
    rows, texts, merits, votes = zip(*found.values(), strict=True)
    cut = [tokenizer.tokenize(batch) for batch in batches(texts, len)]
    quotes = Quotes(
        tokens=np.concatenate([tokens.keys for tokens in cut]),
        bounds=bounds_of(np.concatenate([np.diff(tokens.bounds) for tokens in cut])),
        merits=np.array(merits),
        votes=np.array(votes, float),
        followers=np.array([d.author.followers if d.author else 0 for d in event], float)[[*rows]],
        aspects=aspects[[*rows]],
    )
    if paper:
        picked = pick_as_published(quotes, count)
    else:
        picked = pick(quotes, count, lambda keys: (prior_idf(keys), lexicon.is_stop(keys)))
    return [_sentence(event[rows[place]], texts[place]) for place in picked]


def _passages(document: Document, reach: int) -> list[tuple[str, Passage]]:
    title, body = document.title.strip(), document.text.strip()
    text = title or body
    if (not title or body in ("", title)) and len(text) <= _LONGEST_POST:
        return [(text, post_passage(text))] if text else []
    title = title[:_LONGEST_POST]
    text = f"{title}\n{body[:reach]}"
    passages = [(text[p.start : p.end], p) for p in article_passages(text, len(title))]
    return passages or [((body or title)[:_LONGEST_POST], Passage(0, _LONGEST_POST, merit=0.1))]


def _sentence(document: Document, text: str) -> Sentence:
    return Sentence(
        id=document.id,
        text=text,
        source=document.source,
        published_at=document.published_at,
        url=document.url,
    )
