"""Hot terms and events from a stream of news or posts.

The names below load on first use, so that the command line starts without numpy.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hotvent.analysis.keywords.extractor import Keyword as Keyword
    from hotvent.analysis.records import Article as Article
    from hotvent.analysis.records import Author as Author
    from hotvent.analysis.records import Document as Document
    from hotvent.analysis.records import Engagement as Engagement
    from hotvent.analysis.records import Tombstone as Tombstone
    from hotvent.analysis.snapshots import Alert as Alert
    from hotvent.analysis.snapshots import HotTerm as HotTerm
    from hotvent.analysis.snapshots import HotTerms as HotTerms
    from hotvent.analysis.snapshots import HotTopics as HotTopics
    from hotvent.analysis.snapshots import Tick as Tick
    from hotvent.analysis.snapshots import Topic as Topic
    from hotvent.analysis.summaries.summary import Summary as Summary
    from hotvent.api.frames import assignments_frame as assignments_frame
    from hotvent.api.frames import terms_frame as terms_frame
    from hotvent.api.frames import topics_frame as topics_frame
    from hotvent.api.replaying import replay as replay
    from hotvent.api.texts import extract_keywords as extract_keywords
    from hotvent.api.texts import keywords_of_each as keywords_of_each
    from hotvent.api.texts import summarize as summarize
    from hotvent.client import Client as Client
    from hotvent.config.errors import HotventError as HotventError
    from hotvent.config.loading import load_settings as load_settings
    from hotvent.config.settings import Settings as Settings
    from hotvent.streams.decoding import BadRecord as BadRecord
    from hotvent.streams.files.problems import Problem as Problem

_EXPORTS = {
    "analysis.keywords.extractor": "Keyword",
    "analysis.records": "Article Author Document Engagement Tombstone",
    "analysis.snapshots": "Alert HotTerm HotTerms HotTopics Tick Topic",
    "analysis.summaries.summary": "Summary",
    "api.frames": "assignments_frame terms_frame topics_frame",
    "api.replaying": "replay",
    "api.texts": "extract_keywords keywords_of_each summarize",
    "client": "Client",
    "config.errors": "HotventError",
    "config.loading": "load_settings",
    "config.settings": "Settings",
    "streams.decoding": "BadRecord",
    "streams.files.problems": "Problem",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:  # a type checker must still refuse a misspelt name
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]
