"""The story of a file's documents, or of those that a query leads to."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import compress

import numpy as np
from msgspec import Struct

from hotvent.analysis.arrays import Floats
from hotvent.analysis.records import Document
from hotvent.analysis.snapshots import Aspect, Period, Sentence
from hotvent.analysis.summaries.aspects import AspectCluster, aspect_clusters, numbered, terms_of
from hotvent.analysis.summaries.corpus import Corpus
from hotvent.analysis.summaries.expansion import Expansion, expand
from hotvent.analysis.summaries.labels import best_label
from hotvent.analysis.summaries.matching import QueryMatches, match
from hotvent.analysis.summaries.period import AFTER, BEFORE, hot_span
from hotvent.analysis.summaries.quoting import quote_documents
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.word_lists import stop_words, user_words

_MOST_ASPECTS, _CLUSTERED = 8, 1000


class Summary(Struct, frozen=True, kw_only=True):
    """A story, told by its own sentences or posts."""

    period: Period | None
    """None if no post has a date."""
    expansion: list[str]
    """The hashtags and words that were added to the query, weightiest first."""
    post_ids: list[str]
    """The story's posts, in order of time."""
    aspects: list[Aspect]
    summary: list[Sentence]


class Summarizer:
    """Runs Lei's steps: period, query expansion, aspects, and the choice of sentences."""

    def __init__(self, settings: Settings) -> None:
        self._tokenizer = Tokenizer(user_words(settings.text))
        self._lexicon = Lexicon(stop_words(settings.text))
        self._paper, self._zone = settings.method == "paper", settings.zone

    def summarize(self, documents: Iterable[Document], query: str | None, count: int) -> Summary:
        if count < 1:
            raise ValueError(f"a summary needs at least one post, got {count}")
        # A document that came twice is one; those without dates go last, in their own order.
        posts = sorted({(d.id, d.title, d.text): d for d in documents}.values(), key=self._seconds)
        if not posts:
            raise HotventError("there are no texts to summarize")
        corpus = Corpus(posts, self._tokenizer, self._lexicon)
        times = np.array([self._seconds(post) for post in posts])
        matches = None if query is None else match(corpus, query)
        if matches and not matches.seeds.any():
            raise HotventError(f"none of the {len(times)} texts holds {query!r}; try fewer words")
        period, expansion = self._story(corpus, times, matches)
        rows = np.flatnonzero(expansion.core)
        subject = matches.words if matches and not self._paper else []
        story = [posts[row] for row in rows.tolist()]
        vectors = corpus.vectors if len(rows) == len(posts) else corpus.vectors[rows]
        clusters = aspect_clusters(vectors, times[rows], _MOST_ASPECTS, _CLUSTERED)
        described = [self._aspect(corpus, story, cluster) for cluster in clusters]
        del corpus, vectors, matches  # quoting needs as much memory again
        aspects = numbered(clusters, len(story))
        return Summary(
            period=period,
            expansion=expansion.terms,
            post_ids=[post.id for post in compress(posts, expansion.gathered)],
            aspects=described,
            summary=quote_documents(
                story, aspects, count, self._tokenizer, self._lexicon, self._paper, subject
            ),
        )

    def _story(
        self, corpus: Corpus, times: Floats, matches: QueryMatches | None
    ) -> tuple[Period | None, Expansion]:
        dated = np.isfinite(times)
        if matches is None:
            period = self._period(*times[dated][[0, -1]]) if dated.any() else None
            everything = np.ones(len(times), np.bool_)
            return period, Expansion([], everything, everything)
        period, in_period = None, np.ones(len(times), np.bool_)
        if len(seeds := np.flatnonzero(matches.seeds & dated)):
            entered, left = hot_span(times[seeds], corpus.vectors[seeds], matches.by_hashtag)
            period = self._period(entered, left)
            in_period = ~dated | (entered - BEFORE <= times) & (times <= left + AFTER)
        return period, expand(corpus, matches, in_period, self._paper)

    def _aspect(self, corpus: Corpus, story: Sequence[Document], cluster: AspectCluster) -> Aspect:
        label = best_label(story[row].title or story[row].text for row in cluster.central.tolist())
        return Aspect(
            label=label,
            terms=terms_of(cluster, corpus.keys, label, self._tokenizer.tokenize([label]).keys),
            article_count=len(cluster.members),
            article_ids=[story[row].id for row in cluster.members.tolist()],
        )

    def _period(self, entered: float, left: float) -> Period:
        """Lei's eq. 1 and 2."""
        start, end = (
            datetime.fromtimestamp(t, self._zone) for t in (entered - BEFORE, left + AFTER)
        )
        return Period(start, end)

    def _seconds(self, document: Document) -> float:
        if (time := document.published_at) is None:
            return math.inf
        return time.replace(tzinfo=time.tzinfo or self._zone).timestamp()
