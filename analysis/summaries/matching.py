"""The posts that a query finds before any expansion."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np

from hotvent.analysis.arrays import Mask
from hotvent.analysis.records import Document
from hotvent.analysis.summaries.corpus import Corpus
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.characters import fold, fold_all
from hotvent.analysis.text.hashtags import hashtags_in
from hotvent.analysis.text.tokenizer import any_word

_FEW, _MOST_OF_IT = 10, 0.6
"""A phrase that few posts use word for word also finds those with this much of its words."""
_HEADLINE_CHARACTERS = 200


class QueryMatches(NamedTuple):
    """What a query finds as it stands, and the hashtags of every post."""

    seeds: Mask
    central: Mask
    """The seeds whose headline has a word of the query: the others may just mention it."""
    hashtags: list[list[str]]
    query: str
    by_hashtag: bool

    @property
    def words(self) -> list[str]:
        """The folded words of a query that is no hashtag."""
        return [] if self.by_hashtag else self.query.replace("#", " ").split()


def match(corpus: Corpus, query: str) -> QueryMatches:
    """Find the posts with a hashtag or, if there are none, with the words of the query."""
    texts = (f"{document.title}\n{document.text}" for document in corpus.documents)
    folded = [text for batch in batches(texts, len) for text in _fold_each(batch)]
    hashtags = [hashtags_in(text) for text in folded]
    query = fold(query).strip()
    bare = query.strip("# ")
    seeds = np.array([query.startswith("#") and bare in tags for tags in hashtags])
    central, by_hashtag = seeds, bool(seeds.any())
    if not by_hashtag and (words := query.replace("#", " ").split()):
        patterns = [re.compile(any_word([word])) for word in words]
        seeds = np.array([words[0] in t and all(p.search(t) for p in patterns) for t in folded])
        if seeds.sum() < _FEW:
            seeds |= corpus.share_held(query) >= _MOST_OF_IT
        headlines = (headline_of(d) for d in compress(corpus.documents, seeds))
        central = seeds.copy()
        central[seeds] = [any(word in fold(line) for word in words) for line in headlines]
    return QueryMatches(seeds, central, hashtags, bare, by_hashtag)


def headline_of(document: Document) -> str:
    return (document.title or document.text)[:_HEADLINE_CHARACTERS]


def _fold_each(texts: list[str]) -> list[str]:
    folded, ends = fold_all(texts), np.cumsum([len(text) + 1 for text in texts]).tolist()
    return [folded[end - len(text) - 1 : end] for text, end in zip(texts, ends, strict=True)]
