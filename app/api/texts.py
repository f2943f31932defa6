"""Keywords and summaries from Python."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from hotvent.analysis.keywords.extractor import Keyword, KeywordExtractor
from hotvent.analysis.records import Document
from hotvent.analysis.summaries.summary import Summarizer, Summary
from hotvent.api.arguments import File, Options, parts_of, refuse, settings_from
from hotvent.api.frames import is_frame
from hotvent.config.settings import Settings
from hotvent.streams.decoding import fields_of
from hotvent.streams.decoding.python_values import as_in_a_file
from hotvent.streams.files.problems import Problem, Report
from hotvent.streams.files.reading import documents_of, read_documents

Text = str | Document | Mapping[str, Any]
"""Plain text, a `Document` or `Article`, or a dict such as a file would hold."""
Texts = File | Iterable[Text | os.PathLike[str]]
"""A file, a frame, or a collection of texts and of `Path`s to files."""


def extract_keywords(text: Text, top: int = 10, settings: Options = None) -> list[Keyword]:
    """Return up to `top` keywords of one text, best first.

    >>> article = {"title": "白鹭大桥被货轮撞断", "text": "货轮失控，白鹭大桥封闭。"}
    >>> [keyword.term for keyword in extract_keywords(article, top=2)]
    ['白鹭大桥', '货轮']
    """
    if is_frame(text):
        raise TypeError("extract_keywords takes one text; give a frame to keywords_of_each")
    return next(keywords_of_each([text], top, settings))[1]


def keywords_of_each(
    source: Texts,
    top: int = 10,
    settings: Options = None,
    on_problem: Report | None = None,
) -> Iterator[tuple[Document, list[Keyword]]]:
    """Yield each text of a file or a collection with its keywords, as `hotvent keywords` does.

    This is several times quicker than a call for each. A record that cannot be used raises
    `BadRecord`, unless there is an `on_problem` to tell.
    """
    settings = settings_from(settings)
    return KeywordExtractor(settings).extract(_documents(source, settings, on_problem), top)


def summarize(
    source: Texts,
    query: str | None = None,
    posts: int = 10,
    settings: Options = None,
    on_problem: Report | None = None,
) -> Summary:
    """Summarize a file or a collection in up to `posts` of its own sentences or posts.

    With a `query`, which is a hashtag or some words, only the texts about it are summarized.
    Plain texts get their numbers, from 1, as ids.

    >>> told = summarize(["Bridge shut after ferry crash", "Bridge shut after ferry crash!"])
    >>> [(sentence.id, sentence.text) for sentence in told.summary]
    [('1', 'Bridge shut after ferry crash')]
    """
    settings = settings_from(settings)
    return Summarizer(settings).summarize(_documents(source, settings, on_problem), query, posts)


def _documents(source: Texts, settings: Settings, on_problem: Report | None) -> Iterator[Document]:
    report = on_problem or refuse
    for are_records, parts in groupby(enumerate(parts_of(source), 1), _is_record):
        if are_records:
            located = (("record", number, fields_of(part)) for number, part in parts)
            yield from documents_of(located, settings, report)
            continue
        for number, part in parts:
            if isinstance(part, os.PathLike):
                yield from read_documents([Path(part)], settings, report)
            elif as_in_a_file(part) is None:
                report(Problem("record", number, "the text is missing"))
            else:
                yield Document(id=str(number), text=part) if isinstance(part, str) else part


def _is_record(numbered: tuple[int, object]) -> bool:
    part = numbered[1]
    return not (isinstance(part, os.PathLike | str | Document) or as_in_a_file(part) is None)
