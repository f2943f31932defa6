"""What to call a group of articles: whole names from its headlines, best first."""

from collections import Counter

import numpy as np

from hotvent.analysis.arrays import Ints, distinct, locate, owners
from hotvent.analysis.terms.standing import Name
from hotvent.analysis.terms.table import Table
from hotvent.analysis.text.keys import length_of
from hotvent.analysis.windows.intake import tokens_of


def names_of(table: Table, rows: Ints, size: int, count: int) -> list[Name]:
    """Name a group of `size` articles from some of them, `rows`."""
    articles = [table.entries[row].row for row in rows.tolist()]
    tokens, bounds = tokens_of(articles)
    cells, _ = table.cells_of(rows)
    cells = cells[table.in_headline[cells] & (table.weights[cells] > 0)]
    columns, headlines = np.unique(table.columns[cells], return_counts=True)
    keys = table.keys[columns]
    places, found = locate(keys, tokens)
    owner = owners(bounds)
    texts = np.bincount(
        distinct(places[found] * len(rows) + owner[found]) // len(rows), minlength=len(keys)
    )
    scale = size / len(rows)
    score = texts / len(rows) * np.minimum(1, texts * scale / (table.counts.day[columns] + 1))
    score *= np.sqrt(headlines) * (length_of(keys) > 1)
    names = []
    for best in np.argsort(-score, kind="stable")[:count]:
        spellings = Counter[str]()
        for article, start in zip(articles, bounds, strict=False):
            headline = tokens[start : start + article.headline_tokens]
            for place in np.flatnonzero(headline == keys[best])[:1]:
                end = int(length_of(headline[: place + 1]).sum())
                spellings[article.headline[end - int(length_of(headline)[place]) : end]] += 1
        names.append(Name(spellings.most_common(1)[0][0], int(keys[best])))
    return names
