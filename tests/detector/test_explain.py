import json

from click.testing import CliRunner

from hotvent import sample
from hotvent.cli.main import hotvent


def explain(*arguments):
    return CliRunner().invoke(hotvent, ["explain", str(sample.PATH), *arguments, "--every", "12h"])


def test_it_finds_a_terms_best_tick_and_shows_its_factors():
    output = explain("白鹭大桥").output
    assert "hot, number 1" in output
    assert all(heading in output for heading in ("3d windows", "time factor", "topic"))


def test_it_says_why_a_term_was_not_hot():
    assert "no article of the last 24 hours" in explain("白鹭大桥", "--at", "2026-06-05").output
    assert (
        "its topic goes by" in explain("货轮", "--at", "2026-06-17", "--set=ranking.top=3").output
    )


def test_json_holds_the_counts_at_the_asked_time():
    found = json.loads(explain("白鷺大橋", "--at", "2026-06-16T13:00", "--json").output)
    assert found["hot_terms"]["at"] == "2026-06-16T12:00:00+08:00"
    assert found["evidence"]["term"]["counts"][:3] == [0, 0, 0]
    assert found["evidence"]["rank"] == 1


def test_a_time_before_the_first_tick_is_an_error():
    result = explain("白鹭大桥", "--at", "2020-01-01")
    assert (result.exit_code, "no tick had closed" in result.stderr) == (1, True)
