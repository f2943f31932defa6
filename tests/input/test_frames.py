import io
import json
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest
from msgspec.structs import replace

import hotvent
from hotvent import sample
from hotvent.analysis.snapshots import Assignment
from hotvent.testing import Player
from hotvent.web.server import serving

DAILY = {"every": "1d"}
LINES = b"".join(sample.PATH.read_bytes().splitlines(keepends=True)[-700:])
ROWS = [json.loads(line) for line in LINES.splitlines()]
FRAMES = {
    "pandas": lambda: pd.read_json(io.BytesIO(LINES), lines=True),
    "pandas, nullable": lambda: pd.DataFrame(ROWS).convert_dtypes(),
    "pandas, indexed": lambda: FRAMES["pandas"]().set_index(["id", "published_at"]),
    "polars": lambda: pl.DataFrame(ROWS, infer_schema_length=None),
    "polars, lazy": lambda: FRAMES["polars"]().lazy(),
}


@pytest.fixture(scope="module")
def ticks():
    return list(hotvent.replay(ROWS, DAILY))


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_is_its_rows(ticks, kind):
    frame = FRAMES[kind]()
    assert list(hotvent.replay(frame, DAILY)) == ticks
    assert hotvent.summarize(frame) == hotvent.summarize(ROWS)
    assert list(hotvent.keywords_of_each(frame)) == list(hotvent.keywords_of_each(ROWS))


def test_a_row_a_column_and_an_index_of_dates():
    frame = pd.DataFrame({"标题": ["渡口停航", None]}, pd.to_datetime(["2026-06-15 09:05"] * 2))
    assert hotvent.extract_keywords(frame.iloc[0]) == hotvent.extract_keywords({"标题": "渡口停航"})
    with pytest.raises(TypeError, match="keywords_of_each"):
        hotvent.extract_keywords(frame)
    with pytest.raises(hotvent.BadRecord, match="record:2: the text is missing"):
        hotvent.summarize(frame["标题"])
    player = Player()
    article = hotvent.Article(
        id="a", title="大雾", published_at=frame.index[0].tz_localize("+08:00")
    )
    player.add(frame[:1], article)
    (tick,) = player.advance()
    assert (str(tick.at), tick.terms.articles) == ("2026-06-15 10:00:00+08:00", 2)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_terms_and_topics_as_frames(ticks, library):
    last = ticks[-1]
    terms = hotvent.terms_frame(iter(ticks), library)
    assert type(terms).__module__.startswith(library)
    assert len(terms) == sum(len(tick.terms.terms) for tick in ticks) > 0
    assert list(terms["at"])[-1] == last.at
    assert list(terms["rank"])[-1] == len(last.terms.terms)
    topics = hotvent.topics_frame(last.topics, library)
    assert list(topics["label"]) == [topic.label for topic in last.topics.topics]
    assert topics["summary"][0][0]["text"] == last.topics.topics[0].summary[0].text
    assert list(hotvent.topics_frame([], library).columns) == list(topics.columns)
    assert len(hotvent.topics_frame(ticks, library)) > len(topics)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_assignments_as_they_last_stood(ticks, library):
    at = ticks[0].at
    a = Assignment(
        id="a", title="大雾", lead="", source="", author=None, url="", published_at=at,
        participants=None, topic_id=None,
    )  # fmt: skip
    came = replace(ticks[0], assignments=[a, replace(a, id="b")])
    moved = replace(
        came, assignments=[replace(a, topic_id="t")], withdrawals=[hotvent.Tombstone("b", at)]
    )
    frame = hotvent.assignments_frame([came, moved], library)
    assert (list(frame["id"]), list(frame["topic_id"])) == (["a"], ["t"])


def test_the_client_takes_a_timestamp_and_its_answers_make_frames(ticks, tmp_path):
    with serving(hotvent.load_settings(overrides={"web.port": 0}), tmp_path) as server:
        for tick in ticks:
            server.history.add(tick)
        server.history.commit({})
        client, at = hotvent.Client(server.url), pd.Timestamp(ticks[-2].at)
        assert client.terms(at=at) == client.terms(at=at.tz_convert("UTC")) == ticks[-2].terms
        topics = client.topics()
    for library in ("pandas", "polars"):
        assert list(hotvent.topics_frame(topics, library)["at"])[-1] == ticks[-1].at


def test_neither_library_is_needed():
    program = """
import sys, hotvent
sys.modules.update(pandas=None, polars=None)
hotvent.terms_frame(hotvent.replay([{"title": "大雾", "date": "2026-06-15"}]))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "HotventError: frames need pandas or polars" in result.stderr


def test_a_tick_prints_briefly_and_as_a_table(ticks):
    last = ticks[-1]
    assert len(repr(last)) < 300
    assert last.terms.terms[0].term in repr(last)
    marked = [replace(topic, label="<script>$x$") for topic in last.topics.topics]
    page = replace(last, topics=replace(last.topics, topics=marked))._repr_html_()
    assert page.count("<tr>") == 1 + len(last.terms.terms)
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
