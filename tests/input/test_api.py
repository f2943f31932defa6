import json
import re
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import msgspec
import pytest

import hotvent
from hotvent import sample
from hotvent.batch.pipeline import play
from hotvent.streams.files.reading import read_stream
from hotvent.testing import Player

DAILY = hotvent.load_settings(overrides={"every": "1d"})
STORY = [{"title": f"货轮撞上白鹭大桥 第{n}批救援到达", "source": f"报{n}"} for n in range(8)]


@pytest.fixture(scope="module")
def ticks():
    return list(play(read_stream([sample.PATH], DAILY, pytest.fail), DAILY))


def test_files_and_dicts_on_two_cores_give_the_ticks_of_one(ticks):
    dicts = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    assert list(hotvent.replay(str(sample.PATH), {"every": "1d"})) == ticks
    assert list(hotvent.replay(reversed(dicts), DAILY)) == ticks
    assert len(ticks) == 16


def test_an_article_with_no_zone_is_in_the_settings_zone():
    naive = hotvent.Article(id="a", title="大桥", published_at=datetime.fromisoformat("2026-06-01"))
    (tick,) = hotvent.replay([naive], {"timezone": "Europe/Paris"})
    assert tick.at.isoformat() == "2026-06-01T01:00:00+02:00"


def test_a_bad_record_raises_unless_someone_listens():
    records = [{"title": "大桥", "date": "2026-06-01", "text": float("nan")}, {"title": "地铁"}]
    with pytest.raises(hotvent.BadRecord, match="record:2: no date"):
        list(hotvent.replay(records))
    problems = []
    assert len(list(hotvent.replay(records, on_problem=problems.append))) == len(problems) == 1
    assert list(hotvent.replay([])) == []


def test_every_export_exists_for_python_and_for_type_checkers():
    source = Path(hotvent.__file__).read_text(encoding="utf-8")
    assert sorted(re.findall(r"import (\w+) as \1", source)) == hotvent.__all__
    assert all(getattr(hotvent, name).__name__ == name for name in hotvent.__all__)


def test_the_command_line_and_the_plugin_load_nothing_heavy():
    code = """
import sys, hotvent.cli.main, hotvent.pytest_plugin
hotvent.cli.main.hotvent(["--help"], standalone_mode=False)
print({"numpy", "rich", "aiohttp", "kafka"} & set(sys.modules), file=sys.stderr)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b"set()\n"


def test_a_player_publishes_what_replay_does(ticks):
    player = Player(DAILY)
    assert player.play(sample.PATH) == player.ticks == ticks
    assert player.messages("hot-topics") == [msgspec.json.encode(tick.topics) for tick in ticks]
    assert player.now == ticks[-1].at


def test_time_moves_only_by_hand():
    player = Player()
    player.advance_to("2026-06-01 09:05")
    player.add(*STORY)
    assert player.advance("54m") == player.terms == []
    assert [tick.at.hour for tick in player.advance()] == [10]
    assert player.topic("大桥").article_count == 8
    player.add(STORY[0] | {"source": "晚报", "published_at": "2026-06-01 08:00"})
    player.advance()
    assert player.topic("大桥").article_count == 9
    player.advance("2d")
    with pytest.raises(AssertionError, match="no hot topic is about '大桥'"):
        player.topic("大桥")
    with pytest.raises(ValueError, match="cannot go back"):
        player.advance_to("2026-06-01")


def test_a_lone_record_is_a_collection_of_one_and_may_hold_half_an_emoji():
    (tick,) = hotvent.replay({"title": "大桥封闭\ud83d", "published_at": "2020-08-01 09:05"})
    assert tick.terms.articles == 1


def test_several_files_are_summarized_together(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path in paths:
        path.write_text("货轮撞上白鹭大桥。", encoding="utf-8")
    assert hotvent.summarize(paths).post_ids == [str(path) for path in paths]
