import json

import pytest
from click.testing import CliRunner

import hotvent
from hotvent import sample
from hotvent.cli.main import hotvent as command
from hotvent.testing import Player

ROWS = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()][-700:]
SETTINGS = """
every = "12h"
[[channels]]
name = "交通"
words = ["大桥", "地铁"]
[[channels]]
name = "money"
sections = ["財經"]
sources = ["云帆财迅"]
"""


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("channels")
    rows = [row | {"section": "财经"} if row.get("source") == "澜川日报" else row for row in ROWS]
    withdrawn = next(row for row in rows if "大桥" in row.get("title", ""))
    rows.append({"id": withdrawn["id"], "withdrawn_at": "2026-06-16T12:00+08:00"})
    (folder / "hotvent.toml").write_text(SETTINGS, "utf-8")
    news = write(folder / "news.jsonl", rows)
    result = run(
        "replay", news, "--config", folder / "hotvent.toml", "--csv", "--out", folder / "out"
    )
    assert result.exit_code == 0 and "Hot in 交通 at" in result.stdout
    return folder, rows


@pytest.mark.parametrize("name", ["all", "交通", "money"])
def test_a_folder_has_the_bytes_of_a_replay_of_its_articles_alone(desk, tmp_path, name):
    folder, rows = desk
    takes = {
        "all": lambda row: True,
        "交通": lambda row: any(
            word in row["title"] + row["text"] for word in ("大桥", "地铁", "大橋", "地鐵")
        ),
        "money": lambda row: "section" in row,
    }[name]
    own = write(tmp_path / "own.jsonl", [row for row in rows if "title" not in row or takes(row)])
    run("replay", own, "--every", "12h", "--csv", "--out", tmp_path / "alone")
    written = files_in(folder / "out" if name == "all" else folder / "out/channels" / name)
    assert written == files_in(tmp_path / "alone")
    assert len(written) == 6 and b'"withdrawn_at"' in written["assignments.jsonl"]


def test_python_gives_the_same_ticks_with_the_channel_named(desk):
    folder, _ = desk
    settings = hotvent.load_settings(folder / "hotvent.toml")
    player = Player(settings)
    assert player.play(folder / "news.jsonl") == list(
        hotvent.replay(folder / "news.jsonl", settings)
    )
    ticks = list(hotvent.replay(folder / "news.jsonl", settings, channel="交通"))
    assert ticks == player.channel("交通").ticks
    assert {tick.topics.channel for tick in ticks} == {"交通"}
    assert "地铁" in player.channel("交通").topic("地铁").label
    written = (folder / "out/channels/交通/hot-terms.jsonl").read_bytes().splitlines()
    messages = player.channel("交通").messages("hot-terms")
    assert [json.loads(line) | {"channel": "交通"} for line in written] == [
        *map(json.loads, messages)
    ]
    with pytest.raises(hotvent.HotventError, match="choose from all, 交通, money"):
        hotvent.replay(folder / "news.jsonl", settings, channel="mony")


def test_check_counts_each_channel_and_names_the_rule_that_matches_nothing(desk):
    folder, rows = desk
    lines = run("check", folder / "news.jsonl", "--config", folder / "hotvent.toml").stdout
    count = sum("section" in row for row in rows)
    assert f"Sections: 财经 {count}" in lines
    assert ["money", str(count), "云帆财迅"] in [line.split() for line in lines.splitlines()]


def test_explain_and_report_look_at_one_channel(desk, tmp_path):
    folder, _ = desk
    options = "--config", folder / "hotvent.toml", "--channel", "交通"
    assert run("explain", folder / "news.jsonl", "地铁", *options).stdout.startswith(
        "地铁 in 交通 at"
    )
    out = tmp_path / "briefing.md"
    assert run("report", "--from", folder / "out", "--channel", "交通", "--out", out).exit_code == 0
    text = out.read_text("utf-8")
    assert text.splitlines()[0].endswith("· 交通") and "地铁" in text and "青铜" not in text
    refused = run("report", "--from", folder / "out", "--channel", "../out", "--out", out)
    assert "there is no channel '../out'; choose from all, money, 交通" in refused.stderr


def test_without_the_whole_stream_only_channels_are_written(desk, tmp_path):
    folder, _ = desk
    options = "--config", folder / "hotvent.toml", "--set", "whole_stream=false", "--csv"
    write(tmp_path / "hot-terms.jsonl", [])
    result = run("replay", folder / "news.jsonl", *options, "--out", tmp_path)
    assert files_in(tmp_path) == {"hot-terms.jsonl": b""}
    assert "are from an earlier replay" in result.stderr
    assert files_in(tmp_path / "channels/money") == files_in(folder / "out/channels/money")
