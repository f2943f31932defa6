import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from hotvent import sample
from hotvent.cli.main import hotvent


def run(*arguments, **options):
    return CliRunner().invoke(hotvent, list(map(str, arguments)), **options)


@pytest.fixture
def undated(tmp_path):
    path = tmp_path / "posts.jsonl"
    rows = [{"id": "a", "text": "Ship hits \x1b[2J Egret bridge"}, {"id": "b", "text": "123"}]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_keywords_prints_a_line_for_every_text(undated):
    result = run("keywords", undated, "--json", "--top", 1)
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["id"], [set(k) for k in first["keywords"]]) == ("a", [{"term", "score"}])
    assert second == {"id": "b", "keywords": []}


def test_keywords_reads_plain_text_from_standard_input():
    command = [sys.executable, "-m", "hotvent", "keywords"]
    done = subprocess.run(command, input="颱風登陸，颱風減弱。".encode(), capture_output=True)
    assert done.stdout.decode().splitlines()[1].split(",")[0].strip() == "颱風"


@pytest.mark.parametrize("command", ["keywords", "summarize"])
def test_text_cannot_steer_the_terminal(undated, command):
    result = run(command, undated, color=True)
    assert "Egret bridge" in result.stdout
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize("command", ["keywords", "summarize"])
def test_a_bad_line_is_reported_and_the_rest_is_done(undated, command):
    undated.write_text(undated.read_text() + "{broken\n")
    result = run(command, undated, "--json")
    assert (result.exit_code, '"a"' in result.stdout) == (3, True)
    assert "posts.jsonl:3" in result.stderr


def test_summarize_needs_no_dates(undated):
    told = json.loads(run("summarize", undated, "--json").stdout)
    assert list(told) == ["period", "expansion", "post_ids", "aspects", "summary"]
    assert (told["period"], told["post_ids"]) == (None, ["a", "b"])


def test_summarize_gives_the_same_bytes_in_every_process():
    command = [sys.executable, "-m", "hotvent", "summarize", sample.PATH, "--json"]
    first, second = (
        subprocess.check_output(
            [*command, "--query", "白鹭大桥"], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    told = json.loads(first)
    assert 15 <= len(told["post_ids"]) <= 30
    assert all(sentence["source"] and sentence["published_at"] for sentence in told["summary"])
