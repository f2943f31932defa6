"""The same records give the same ticks: in any order, and through any restore."""

import os
import random
import subprocess
import sys

import pytest
from hypothesis import Phase, given
from hypothesis import settings as budget
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import astuple, replace

from hotvent import Article, Tombstone, replay, sample
from hotvent.analysis.detector import Detector, IncompatibleState
from hotvent.analysis.segmenter import Segmenter
from tests.detector.streams import chatter, count, detect, settings, story, when

FLOOD = list(story("青石岭", "flood", when(2, 9), count=14))
RECORDS = [
    *chatter(5, per_day=8),
    *FLOOD,
    *story("天枢号", "launch", when(3, 9)),
    replace(FLOOD[1], id="copy", source="reprint"),
    replace(FLOOD[0], text=FLOOD[0].text + "直升机。", published_at=when(2, 15)),
    replace(FLOOD[5], published_at=when(4, 15)),
    Tombstone("flood-3", when(2, 18)),
    count("launch-0", when(3, 1), 500),
    count("flood-2", when(2, 20), 70),
]
SHORT = {"windows__total": "3d", "windows__active": "1d", "every": "3h"}


@budget(max_examples=6, phases=[Phase.generate])
@given(st.integers(0, 10**6), st.sampled_from(["hotvent", "paper"]))
def test_restoring_between_any_ticks_changes_nothing(seed, method):
    config, rng = settings(method=method, **SHORT), random.Random(seed)
    detector, store, ticks = Detector(config), {}, []
    detector.add(rng.sample(Segmenter(config).rows(RECORDS), len(RECORDS)))
    while tick := next(detector.advance(int(when(9).timestamp())), None):
        ticks.append(tick)
        store = {name: part or store[name] for name, part in detector.save(store).items()}
        if rng.random() < 0.3:
            detector = Detector(config, store)
    assert encode(ticks) == encode(detect(*RECORDS, until=when(9), method=method, **SHORT)[1])


def test_changing_a_tick_changes_nothing_later():
    def spoil(value):
        for part in value if isinstance(value, list) else astuple(value):
            if isinstance(part, list | Struct):
                spoil(part)
            elif isinstance(part, dict):
                part.clear()
        if isinstance(value, list):
            value.clear()

    config, seen = settings(**SHORT), []
    for tick in replay(RECORDS, config):
        seen.append(encode(tick))
        spoil(tick)
    assert seen == list(map(encode, replay(RECORDS, config)))


def test_a_restored_detector_explains_a_term_as_before():
    detector, _ = detect(*RECORDS, until=when(2, 18))
    evidence = Detector(settings(), detector.save()).evidence("青石岭")
    assert (evidence.rank, evidence) == (1, detector.evidence("青石岭"))


def test_counts_for_unknown_ids_are_stored_once_and_not_at_every_checkpoint():
    strays = [count(f"unknown-{number}", when(2, 1), 5) for number in range(20_000)]
    detector, _ = detect(*RECORDS, *strays, until=when(2, 2))
    stored = detector.save()
    list(detector.advance(int(when(2, 3).timestamp())))
    written = sum(len(part or b"") for part in detector.save(stored).values())
    assert written < 30_000 < 20_000 * 20 < sum(map(len, stored.values()))


def test_the_state_is_bounded_by_the_windows():
    def size(days):
        records = [
            replace(article, text=f"{article.text} novel{article.id.replace('-', 'x')}")
            for article in chatter(days)
        ]
        detector, _ = detect(*records, **SHORT)
        return sum(map(len, detector.save().values())), len(detector.frequencies()[0])

    assert size(20) == pytest.approx(size(5), rel=0.1)


def test_settings_that_change_the_meaning_of_state_are_refused_and_others_are_not():
    parts = detect(*RECORDS)[0].save()
    with pytest.raises(IncompatibleState, match=r"windows\.total=12d, not 9d"):
        Detector(settings(windows__total="9d"), parts)
    changed = Detector(settings(ranking__top=3, text__stop_words=["洪水"]), parts)
    assert sum(changed.evidence("青石岭").term.counts) == 13


def test_two_runs_give_the_same_bytes_whatever_the_hash_seed(tmp_path):
    for seed in "12":
        command = [sys.executable, "-m", "hotvent", "replay", sample.PATH, "--out", tmp_path / seed]
        command.append("--every=3h")
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    for name in ("hot-terms.jsonl", "hot-topics.jsonl", "alerts.jsonl", "assignments.jsonl"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes() != b""


fragments = st.sampled_from(
    ["地震", "總統", "的", "#", "@a", "Go ", "12", "。", "\n", "😀", "【", "】"]
)
texts = st.lists(fragments | st.text(max_size=2), max_size=12).map("".join)


@given(
    st.lists(st.tuples(texts, texts, st.none() | st.integers(0, 10**12)), min_size=1, max_size=8),
    st.sampled_from(["hotvent", "paper"]),
)
def test_any_text_gives_ticks(contents, method):
    articles = [
        Article(
            id=f"{n}/{copy}",
            title=title,
            text=text,
            participants=participants,
            source=str(copy),
            published_at=when(0, n),
        )
        for n, (title, text, participants) in enumerate(contents)
        for copy in range(1 + n % 3 * 6)
    ]
    _, ticks = detect(*articles, method=method, every="4h", ranking__least_heat=0.01)
    assert ticks[-1].terms.articles == len(articles)
    assert all(term.term.strip() for tick in ticks for term in tick.terms.terms)
