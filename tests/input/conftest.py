import pytest
from click.testing import CliRunner

from hotvent.cli.main import hotvent as command
from hotvent.config.loading import load_settings
from hotvent.streams.files.reading import read_sorted


@pytest.fixture
def read(tmp_path):
    """Read some bytes as a file, and return its records and its problems."""

    def read(content, name="input", settings=None):
        path, problems = tmp_path / name, []
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        settings = load_settings(overrides=settings or {})
        return list(read_sorted([path], settings, problems.append)), problems

    return read


@pytest.fixture
def hotvent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, input=None: CliRunner().invoke(
        command, list(map(str, arguments)), input, catch_exceptions=False
    )
