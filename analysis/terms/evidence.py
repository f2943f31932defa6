"""How any word or phrase stands against its own history."""

from zoneinfo import ZoneInfo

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
    pieces = tokenizer.tokenize([term]).keys[:-1]
    words = pieces[kind_of(pieces) >= LETTER]
    words = words if len(words) else keys_of([term or " "])
    key = words[memory.frequencies.of_keys(words).windows.sum(axis=0).argmin()]
    needle = pieces.astype("<u8").tobytes()
    holders = [entry.row for entry in memory.day.articles.entries if needle in entry.row.tokens]
    ids = {row.id for row in holders}
    topics = tick.topics.topics if tick else []
    topic = max(topics, key=lambda topic: len(ids.intersection(topic.article_ids)), default=None)
    topic_id = topic.id if topic and ids.intersection(topic.article_ids) else None
    (standing,) = hot_terms([Placing(Name(term, int(key)), 0, 1, topic_id)], memory.frequencies)
    listed = [fold(hot.term) for hot in tick.terms.terms] if tick else []
    rank = listed.index(fold(term)) + 1 if fold(term) in listed else None
    return Evidence(
        term=tick.terms.terms[rank - 1] if tick and rank else standing,
        rank=rank,
        burst=round(standing.time_factor - 1, 3),
        examples=[quote(row, row.headline, zone) for row in holders[: -_EXAMPLES - 1 : -1]],
    )
