"""What a reader is told of a story: its label, names, sources, aspects and summary."""

from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from scipy.sparse import csr_array

from hotvent.analysis.arrays import Ints
from hotvent.analysis.records import TermRow
from hotvent.analysis.snapshots import Aspect, Sentence
from hotvent.analysis.terms.naming import names_of
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.terms.table import Table
from hotvent.analysis.topics.clustering import cosines

_READ = 40


class Description(NamedTuple):
    label: str
    names: list[Name]
    summary: list[Sentence]
    aspects: list[Aspect]


def describe(
    table: Table, vectors: csr_array, rows: Ints, label: str, zone: ZoneInfo
) -> Description:
    """Describe the story of `rows`, keeping its present `label` while that still fits."""
    read = rows[np.linspace(0, len(rows) - 1, min(len(rows), _READ)).astype(np.int64)]
    centrality = cosines(vectors[read]).mean(axis=1)
    central = [table.entries[row].row for row in read[np.argsort(-centrality, kind="stable")]]
    if all(article.headline != label for article in central):
        label = central[0].headline
    summary = [quote(a, a.headline, zone) for a in sorted(central[:3], key=lambda a: a.time)]
    return Description(label, names_of(table, read, len(rows), 5), summary, [])


def quote(row: TermRow, text: str, zone: ZoneInfo) -> Sentence:
    published_at = datetime.fromtimestamp(row.time, zone)
    return Sentence(id=row.id, text=text, source=row.source, published_at=published_at, url=row.url)
