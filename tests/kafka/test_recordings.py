"""The envelope of `kcat -J`."""

import json
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from hotvent.analysis.records import Tombstone, Watermark
from hotvent.config.loading import load_settings
from hotvent.streams.recordings import envelope_line, read_recording, recorded_every

SETTINGS = load_settings()
START = 1_600_000_020  # 2020-09-13T12:27:00Z
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def envelope(offset, payload, **fields):
    place = {"topic": "news", "partition": 0, "offset": offset, "ts": 1000 * (START + 600)}
    return place | {"key": None, "payload": payload} | fields


def article(name):
    return json.dumps({"id": name, "title": "标题", "published_at": START})


def tick(minute, offset, as_object=False):
    at = f"2020-09-13T12:{27 + minute}:00Z"
    stamp = json.dumps({"type": "tick/1", "at": at, "every": 60, "offsets": {"news/0": offset}})
    headers = {"hotvent.tick": stamp} if as_object else ["a", None, "hotvent.tick", stamp]
    return envelope(minute, stamp, topic="ticks", headers=headers)


def read(lines, settings=SETTINGS):
    problems = []
    lines = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    numbered = [("file", number, line) for number, line in enumerate(lines, 1)]
    return list(read_recording(numbered, settings, problems.append)), problems


def test_each_tick_gets_what_it_saw_whatever_the_order_of_the_lines():
    lines = [envelope(1, article("late")), tick(5, 2, True), envelope(0, article("a")), tick(1, 1)]
    items, problems = read([*lines, envelope(2, article("unseen"))])
    shown = [item.time - START if isinstance(item, Watermark) else item.id for item in items]
    assert (shown, problems) == ([59, "a", 60, 299, "late", 300, "unseen"], [])
    assert recorded_every(tick(1, 1)) == 60 and recorded_every(lines[0]) is None


def test_ticks_of_another_length_are_set_aside_with_a_word():
    hourly = load_settings(overrides={"every": "1h"})
    items, (problem,) = read([tick(1, 1), envelope(0, article("a"))], hourly)
    assert [item.id for item in items] == ["a"] and problem.harmless


def test_tombstones_decoded_avro_and_missing_timestamps_are_read():
    decoded = envelope(0, json.loads(article("a")))
    del decoded["ts"]
    (first, second), problems = read([decoded, envelope(1, None, key="a")])
    assert (first.id, type(second), second.id, problems) == ("a", Tombstone, "a", [])


@given(st.none() | st.binary(), st.none() | st.binary())
def test_any_bytes_survive_the_envelope_as_valid_json(key, value):
    place = {"topic": "t", "partition": 0, "offset": 0, "timestamp": 1, "timestamp_type": 0}
    line = envelope_line(SimpleNamespace(**place, key=key, value=value, headers=[("h", value)]))
    fields = json.loads(line.decode())
    texts = [fields["key"], fields["payload"], fields["headers"][1]]
    restored = [text if text is None else text.encode(errors="surrogateescape") for text in texts]
    assert restored == [key, value, value]


@given(
    st.binary()
    | st.dictionaries(st.sampled_from([*envelope(0, ""), "headers"]), ANY_JSON, max_size=2).map(
        lambda changes: envelope(0, article("a")) | changes
    )
)
def test_any_line_gives_a_record_or_a_named_error(line):
    items, problems = read([line])
    assert len(items) + len(problems) == 1
