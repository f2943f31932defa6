import csv
import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from hotvent import sample
from hotvent.streams.files.writing import OUTPUTS

LAST_DAYS = [
    line
    for line in sample.PATH.read_text(encoding="utf-8").splitlines(keepends=True)
    if '"2026-06-15T' in line or '"2026-06-16T' in line
]


@pytest.fixture
def news(tmp_path):
    (tmp_path / "news.jsonl").write_text("".join(LAST_DAYS), encoding="utf-8")
    return "news.jsonl"


def results(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def story(title):
    posts = (
        {"title": f"{title} {n}", "text": f"货轮撞上白鹭大桥，第{n}批救援到达", "source": f"报{n}"}
        | {"published_at": f"2026-06-01 09:{n:02}"}
        for n in range(8)
    )
    return "".join(json.dumps(post) + "\n" for post in posts)


def test_replay_shows_the_last_list_and_writes_nothing_unasked(hotvent, news):
    result = hotvent("replay", news)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Hot at 2026-06-17 00:00 +0800" in result.stdout
    assert "大桥" in result.stdout
    assert list(results(".")) == [news]


def test_order_files_and_standard_input_do_not_matter(hotvent, news):
    Path("odd.jsonl").write_text("".join(LAST_DAYS[1::2][::-1]), encoding="utf-8")
    hotvent("replay", news, "--out", "a")
    hotvent("replay", "odd.jsonl", "-", "--out", "b", input="".join(LAST_DAYS[::2]))
    assert results("a") == results("b")
    assert sorted(results("a")) == sorted(f"{name}.jsonl" for name in OUTPUTS)
    assert len(results("a")["hot-terms.jsonl"].splitlines()) > 40


def test_a_flood_of_bad_records_stays_readable_and_sets_the_status(hotvent, news):
    bad = "".join(f'{{"title": "x", "date": "day {n}"}}\n' for n in range(500)) + "{\n"
    result = hotvent("replay", news, "-", input=bad)
    lines = result.stderr.splitlines()
    assert result.exit_code == 3
    assert "大桥" in result.stdout
    assert lines[0].startswith("hotvent: <stdin>:1: published_at: 'day 0' is not a date")
    assert len(lines) < 30
    assert "<stdin>:501: the record is not JSON" in result.stderr
    assert "501 records left out" in lines[-1]
    assert len(hotvent("check", "--all", "-", input=bad).stderr.splitlines()) > 501


@pytest.mark.parametrize("content", [b"", b"{\n", "标题,日期\n".encode("gbk"), None])
def test_a_failed_run_leaves_earlier_results_alone(hotvent, content):
    hotvent("replay", "-", "--out", "out", "--csv", input=story("大桥"))
    before = results("out")
    if content is not None:
        Path("bad").write_bytes(content)
    assert hotvent("replay", "bad", "--out", "out", "--csv").exit_code == 1
    assert results("out") == before
    assert len(before) == 6


def test_results_never_replace_an_input(hotvent):
    Path("alerts.jsonl").write_text(story("大桥"))
    result = hotvent("replay", "alerts.jsonl", "--out", ".")
    assert (result.exit_code, Path("alerts.jsonl").read_text()) == (1, story("大桥"))


def test_headlines_stay_text_in_the_terminal_and_in_excel(hotvent):
    title = "=1+1 [red]白鹭大桥[/] \x1b[2J:smile:"
    result = hotvent("replay", "-", "--out", "out", "--csv", input=story(title))
    assert "[red]白鹭大桥[/]" in result.stdout
    assert ":smile:" in result.stdout
    assert "\x1b" not in result.stdout + hotvent("check", "-", input=story(title)).stdout
    for name in ("hot-terms.csv", "hot-topics.csv"):
        text = Path("out", name).read_text(encoding="utf-8")
        first = next(csv.DictReader(text.removeprefix("\ufeff").splitlines()))
        assert text.startswith("\ufeff")
        assert (first["at"], first["rank"]) == ("2026-06-01 10:00:00", "1")
        assert first["topic"].startswith("'=1+1")


def test_a_terminal_gets_a_progress_bar(news, tmp_path):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "hotvent", "replay", news]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=tmp_path, stderr=theirs, env=environment) as process:
        os.close(theirs)
        shown = b""
        with pytest.raises((OSError, StopIteration)):  # Linux and macOS end a terminal differently
            while True:
                shown += next(iter(lambda: os.read(ours, 4096), b""))
    os.close(ours)
    assert process.returncode == 0
    assert b"playing" in shown


def test_check_shows_how_columns_are_read_and_changes_nothing(hotvent):
    Path("a.csv").write_text(
        "标题,发布时间,点赞数,备注\n大桥,2020/8/1 9:05,1.2万,x\n地铁,昨天,1,y\n", "utf-8"
    )
    result = hotvent("check", "a.csv")
    assert result.exit_code == 3
    for expected in ("标题 as title", "Not read: 备注", "2020-08-01 09:05", "12000", "1 article,"):
        assert expected in result.stdout
    assert "a.csv:3: published_at" in result.stderr
    assert list(results(".")) == ["a.csv"]


def envelope(offset, fields=None, **more):
    payload = fields and json.dumps(fields)
    return json.dumps({"topic": "in", "partition": 0, "offset": offset, "payload": payload} | more)


def test_a_dump_without_ticks_replays_like_its_payloads(hotvent, news):
    dump = "\n".join(envelope(n, json.loads(line)) for n, line in enumerate(LAST_DAYS[::-1]))
    hotvent("replay", news, "--out", "a")
    assert hotvent("replay", "-", "--out", "b", input=dump).exit_code == 0
    assert results("a") == results("b")
    assert "engagement rows" in hotvent("check", "-", input=dump).stdout
    assert "cannot be played together" in hotvent("replay", news, "-", input=dump).stderr


def test_a_recording_is_played_by_its_own_ticks_unless_every_is_named(hotvent):
    def tick(clock, seen):
        at = datetime.fromisoformat(f"2026-06-01T{clock}+08:00").isoformat()
        stamp = {"type": "tick/1", "at": at, "every": 600, "offsets": {"in/0": seen}}
        return envelope(seen, topic="ticks", headers=["hotvent.tick", json.dumps(stamp)])

    posts = [envelope(n, json.loads(line)) for n, line in enumerate(story("大桥").splitlines())]
    Path("inputs.jsonl").write_text("\n".join([tick("09:10", 5), tick("09:20", 8), *posts]))

    def ticks(*options):
        assert hotvent("replay", "inputs.jsonl", "--out", "out", *options).exit_code == 0
        snapshots = map(json.loads, results("out")["hot-terms.jsonl"].splitlines())
        return [(snapshot["at"][11:16], snapshot["articles"]) for snapshot in snapshots]

    assert ticks() == [("09:10", 5), ("09:20", 8)]
    assert ticks("--every", "1h") == ticks("--set", "every=1h") == [("10:00", 8)]
