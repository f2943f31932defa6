import os
import shutil
import sys
from pathlib import Path

import pytest

from hotvent import sample
from tests.feeds.conftest import site  # noqa: F401


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Work in a reader's folder, with the sample in it and `hotvent` on the path."""
    shutil.copy(sample.PATH, tmp_path / "sample.jsonl")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path
