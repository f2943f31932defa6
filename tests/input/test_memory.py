import json
import tracemalloc

import pytest

import hotvent as api
from hotvent import sample
from hotvent.analysis.summaries import quote_words
from hotvent.analysis.summaries.summary import Summarizer

ROWS = [row for row in map(json.loads, sample.PATH.read_bytes().splitlines()) if "text" in row]


def copies(count):
    return [
        api.Document(id=f"{copy}/{row['id']}", title=row.get("title", ""), text=row["text"])
        for copy in range(count)
        for row in ROWS
    ]


@pytest.mark.parametrize("method", ["hotvent", "paper"])
def test_a_summary_does_not_depend_on_the_size_of_its_blocks(monkeypatch, method):
    told = []
    for size in (2**16, 97):
        monkeypatch.setattr(quote_words, "_BLOCK", size)
        told.append(api.summarize(copies(1), posts=30, settings={"method": method}))
    assert told[0] == told[1]


def test_summarize_takes_few_bytes_for_each_further_character():
    def peak(documents):
        tracemalloc.start()
        try:
            api.summarize(documents)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    api.summarize(ROWS[:9])  # loads the dictionaries
    characters = sum(len(d.title) + len(d.text) for d in copies(4))
    assert peak(copies(12)) - peak(copies(8)) < 20 * characters


def test_running_out_of_memory_is_one_line(hotvent, monkeypatch):
    monkeypatch.setattr(Summarizer, "summarize", lambda *_: bytes(2**60))
    result = hotvent("summarize", sample.PATH)
    assert result.exit_code == 1
    assert result.stderr.startswith("hotvent: out of memory")
