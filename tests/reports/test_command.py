import pytest
from click.testing import CliRunner

from hotvent.cli.main import hotvent
from hotvent.streams.files.writing import Outputs
from tests.reports.reading import sheets
from tests.web.made import publish, request
from tests.web.story import TICKS


@pytest.fixture
def folder(tmp_path):
    with Outputs(tmp_path / "replayed") as outputs:
        for tick in TICKS:
            outputs.write(tick)
    return tmp_path / "replayed"


def run(*arguments):
    return CliRunner().invoke(hotvent, ["report", *map(str, arguments)])


@pytest.mark.parametrize("subject", [[], ["--topic", "id-大桥"], ["--query", "大桥"]])
def test_a_folder_and_a_server_give_the_same_report(folder, serve, tmp_path, subject):
    server = serve()
    publish(server, *TICKS)
    one, other = tmp_path / "one.html", tmp_path / "other.html"
    common = [*subject, "--at", "2026-03-02T03:30"]
    assert run("--from", folder, *common, "--set", "timezone=UTC", "--out", one).exit_code == 0
    assert run(server.url, *common, "--out", other).exit_code == 0
    assert one.read_bytes() == other.read_bytes()
    assert "2026-03-02 03:00" in one.read_text() and 'lang="zh-CN"' in one.read_text()


def test_the_server_offers_a_download(story_server, tmp_path):
    out = tmp_path / "briefing.XLSX"
    assert run("--from", story_server.url, "--language", "en", "--out", out).exit_code == 0
    assert [row["Word"] for row in sheets(out.read_bytes())["Watchlists"]] == ["货轮", "Maersk"]
    answer = request(story_server.url, "/api/report?format=md")
    assert answer.headers["Content-Disposition"].endswith('"hotvent-briefing-20260304-0800.md"')
    for query, status in {"format=pdf": 400, "topic=a&query=b": 400, "topic=a": 404}.items():
        assert request(story_server.url, f"/api/report?{query}").status == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--topic", "unknown"], "no topic with the id 'unknown'"),
        (["--topic", "a", "--query", "b"], "not both"),
        (["--query", ""], "it is empty"),
        (["--query", "\udcff"], "must be UTF-8"),
        (["--at", "0001-01-01"], "the history starts at"),
        (["--out", "report.pdf"], ".md, .html or .xlsx"),
        (["--from", "nowhere"], "there is no nowhere/hot-terms.jsonl"),
    ],
)
def test_a_fault_is_named_and_the_old_file_stays(folder, tmp_path, arguments, cause):
    (out := tmp_path / "report.md").write_text("old")
    result = run("--from", folder, "--out", out, *arguments)
    assert result.exit_code and cause in result.stderr and out.read_text() == "old"
