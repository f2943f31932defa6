"""The word cloud of Zhu et al. (2019), section IV-E."""

from collections import defaultdict
from datetime import date, datetime
from statistics import fmean

from hotvent.history.answers import Cloud, CloudWord
from hotvent.history.reader import History

_PLACES = 10


def word_cloud(history: History, start: date, end: date, limit: int) -> Cloud:
    """Weigh the top ten of each day's last tick, from `start` to `end` inclusive.

    The term in place i scores its heat times 1 - i / 10, and a term of several days the mean of
    those. The paper enlarges a word by its repeats without saying how: here its size is
    `score * (1 + repeats)`.
    """
    rows = history.database.execute(
        "SELECT folded, term, at, score * (1 - 1.0 * rank / :places) FROM ("
        "  SELECT max(time) AS time, at FROM ticks WHERE day BETWEEN :start AND :end GROUP BY day"
        ") JOIN term_points USING (time) WHERE rank <= :places ORDER BY time",
        {"places": _PLACES, "start": start.isoformat(), "end": end.isoformat()},
    )
    days = defaultdict(list)
    for key, term, at, score in rows:
        days[key].append((score, term, at))
    words = sorted(map(_word, days.values()), key=lambda word: (-word.size, word.term))
    return Cloud(start, end, words[:limit])


def _word(days: list[tuple[float, str, str]]) -> CloudWord:
    _, term, at = max(days)
    score = fmean(score for score, *_ in days)
    size = round(score * len(days), 3)
    return CloudWord(term, round(score, 3), len(days) - 1, size, datetime.fromisoformat(at))
