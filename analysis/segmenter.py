"""Articles to term rows. It keeps no state, so any number of workers can share the job."""

import re
from collections.abc import Iterator, Sequence

from hotvent.analysis.records import Article, Record, Row, TermRow
from hotvent.analysis.text.batches import batches
from hotvent.analysis.text.lexicon import Lexicon
from hotvent.analysis.text.new_terms import merge_new_terms
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.config.settings import Settings
from hotvent.config.word_lists import stop_words, user_words

HEADLINE_CHARACTERS = 200
LEAD_CHARACTERS = 300
# Zhu's counts need no more of a text than this, and a row must fit in one Kafka record.
TEXT_CHARACTERS = 50_000
_BRACKETED_TITLE = re.compile(r"【([^】]{6,})】")


class Segmenter:
    """Cuts articles into term rows, and passes counts and tombstones on as they are."""

    def __init__(self, settings: Settings) -> None:
        self._tokenizer = Tokenizer([*user_words(settings.text), *settings.corrections.whole_words])
        self._paper = settings.method == "paper"
        self._lexicon = Lexicon(stop_words(settings.text))

    def rows(self, records: Sequence[Record]) -> list[Row]:
        """Return one row for each record, in order."""
        articles = [record for record in records if isinstance(record, Article)]
        sized = batches(articles, lambda article: len(article.title) + len(article.text))
        cut = (row for batch in sized for row in self._segment(batch))
        return [next(cut) if isinstance(record, Article) else record for record in records]

    def _segment(self, articles: list[Article]) -> Iterator[TermRow]:
        parts = [_headline_and_body(article) for article in articles]
        tokens = self._tokenizer.tokenize([text for pair in parts for text in pair])
        if self._paper:
            tokens = merge_new_terms(tokens, self._lexicon, texts_per_article=2)
        bounds, keys = tokens.bounds.tolist(), tokens.keys.astype("<u8", copy=False)
        offsets = tokens.edges[tokens.bounds[::2]].tolist()
        for index, (article, (headline, body)) in enumerate(zip(articles, parts, strict=True)):
            start, body_start, end = bounds[2 * index : 2 * index + 3]
            yield TermRow(
                id=article.id,
                time=article.time,
                headline=headline,
                lead=body if self._paper else body[:LEAD_CHARACTERS],
                tokens=keys[start:end].tobytes(),
                headline_tokens=body_start - start,
                source=article.source,
                url=article.url,
                participants=article.participants,
                author=article.author,
                folded=tokens.folded[offsets[index] : offsets[index + 1]],
            )


def _headline_and_body(article: Article) -> tuple[str, str]:
    """Split an article so that no text counts twice: posts often repeat their title."""
    title, text = article.title.strip(), article.text[:TEXT_CHARACTERS].strip()
    if bracketed := _BRACKETED_TITLE.match(text):
        if title in ("", bracketed[1]):
            title, text = bracketed[1], text[bracketed.end() :]
    elif not title:
        title, text = text, ""
    body = title[HEADLINE_CHARACTERS:TEXT_CHARACTERS] + ("" if text == title else text)
    return title[:HEADLINE_CHARACTERS], body
