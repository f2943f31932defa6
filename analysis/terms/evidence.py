"""How any word or phrase stands against its own history."""

from zoneinfo import ZoneInfo

import numpy as np

from hotvent.analysis.snapshots import Evidence, Tick
from hotvent.analysis.terms.standing import Name, Placing, hot_terms
from hotvent.analysis.text.characters import LETTER, fold
from hotvent.analysis.text.keys import keys_of, kind_of
from hotvent.analysis.text.tokenizer import Tokenizer
from hotvent.analysis.topics.description import quote
from hotvent.analysis.windows.memory import Memory

_EXAMPLES = 5


def evidence_for(
    term: str, memory: Memory, tokenizer: Tokenizer, tick: Tick | None, zone: ZoneInfo
) -> Evidence:
    """Count the day's articles that hold a term, and set that against its history.

    Only single words have a history, so a phrase takes its share of its rarest word's.
    """
    tokens = tokenizer.tokenize([term]).keys[:-1]
    words = tokens[kind_of(tokens) >= LETTER]
    words = words if len(words) else keys_of([term or " "])
    rarest = words[[memory.frequencies.of_keys(words).windows.sum(axis=0).argmin()]]
    counts = memory.frequencies.of_keys(rarest)

    articles, needle = memory.day.articles, tokens.astype("<u8").tobytes()
    held = np.array([needle in entry.row.tokens for entry in articles.entries], np.bool_)
    holders = [articles.entries[index].row for index in np.flatnonzero(held).tolist()]
    today = np.array([np.count_nonzero(held & ~articles.columns["is_copy"])])
    if counts.day[0]:
        windows = np.rint(counts.windows * today / counts.day).astype(np.int64)
        counts = counts._replace(windows=windows, day=today)

    terms, topics = (tick.terms.terms, tick.topics.topics) if tick else ([], [])
    ids = {row.id for row in holders}
    shared = {topic.id: len(ids.intersection(topic.article_ids)) for topic in topics}
    topic_id = max(filter(shared.get, shared), key=shared.__getitem__, default=None)
    (standing,) = hot_terms([Placing(Name(term, int(rarest[0])), 0, 1, topic_id)], counts)
    rank = next((n for n, hot in enumerate(terms, 1) if fold(hot.term) == fold(term)), None)
    return Evidence(
        term=terms[rank - 1] if rank else standing,
        rank=rank,
        burst=round(standing.time_factor - 1, 3),
        examples=[quote(row, row.headline, zone) for row in holders[: -_EXAMPLES - 1 : -1]],
    )
