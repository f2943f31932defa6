import json
import os
import pty
import re
import select
import signal
from urllib.parse import urlsplit

import pytest

from hotvent.client import Client
from hotvent.streams.files.writing import Outputs
from tests.web.made import at, eventually, publish, tick, without_articles


@pytest.fixture
def in_terminal(hotvent):
    """Start a command on a terminal. Its `shows(pattern)` waits for that in the output."""
    ours, theirs = pty.openpty()
    shown = bytearray()

    def shows(pattern):
        while select.select([ours], [], [], 0)[0]:
            shown.extend(os.read(ours, 2**16))
        return re.search(pattern, shown.decode(errors="replace"))

    def start(*arguments):
        process = hotvent(*arguments, stdout=theirs, env={"TERM": "xterm", "COLUMNS": "100"})
        process.shows = lambda pattern: eventually(lambda: shows(pattern))
        process.shown = shown
        return process

    yield start
    os.close(ours)
    os.close(theirs)


def test_the_demo_prints_the_hot_list_without_a_terminal(hotvent):
    process = hotvent("demo", "--set", "every=6h")
    output, errors = process.communicate(timeout=90)
    assert (process.returncode, errors) == (0, "")
    assert re.search("大[桥橋]", output)


def test_the_demo_plays_into_the_dashboard_on_a_terminal(in_terminal):
    process = in_terminal("demo", "--set", "every=6h")
    ticks = Client(process.shows(r"(http://\S+) ")[1]).ticks()
    assert next(ticks).at < next(ticks).at
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), process.stderr.read()) == (0, "")


def test_serve_browses_a_replay(hotvent, tmp_path, sample_ticks):
    with Outputs(tmp_path / "out") as outputs:
        for one in sample_ticks:
            outputs.write(one)
    ticks = hotvent("serve", "--from", "out").ready().client.ticks(after=at())
    assert [next(ticks) for _ in sample_ticks] == without_articles(sample_ticks)
    assert not (tmp_path / ".hotvent").exists()


def test_serve_names_what_is_wrong(hotvent, tmp_path, server):
    assert "hotvent replay FILE --out out" in hotvent("serve", "--from", "out").failure()
    with Outputs(tmp_path / "out") as outputs:
        outputs.write(tick(at(), "桥"))
        outputs.write_json("hot-terms", b'{"at": 1')
    assert "hot-terms.jsonl:2" in hotvent("serve", "--from", "out").failure()
    taken = urlsplit(server.url).port
    assert "--port" in hotvent("serve", "--from", "out", "--port", taken).failure()


def test_tail_prints_each_tick(hotvent, server):
    publish(server, tick(at(1), "大桥"))
    process = hotvent("tail", server.url, "--json")
    assert json.loads(process.stdout.readline())["terms"]["terms"][0]["term"] == "大桥"
    publish(server, tick(at(2), "地铁"))
    assert json.loads(process.stdout.readline())["terms"]["terms"][0]["term"] == "地铁"


def test_tail_redraws_a_terminal_and_says_when_it_is_stale(in_terminal, server):
    publish(server, tick(at(1), "大桥"))
    process = in_terminal("tail", server.url)
    process.shows("大桥的标题")
    publish(server, tick(at(2), "地铁", alerts=["\x1b]0;江豚\x07"]))
    process.shows("burst.*江豚")
    assert b"\x1b]0;" not in process.shown
    server.stop()
    process.shows("Stale")


def test_schema_prints_a_document(hotvent):
    assert json.load(hotvent("schema", "asyncapi").stdout)["asyncapi"] == "3.0.0"
