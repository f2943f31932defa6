"""The wheel, built through the source archive and installed with nothing but its dependencies."""

import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]
FOLDERS = {"app": "hotvent"} | {
    name: f"hotvent/{name}"
    for name in ("agents", "analysis", "config", "delivery", "history", "reports", "streams")
}
IMPORT_ALL = """
import hotvent, importlib, pkgutil
for module in pkgutil.walk_packages(hotvent.__path__, "hotvent."):
    if module.name not in ("hotvent.__main__", "hotvent.pytest_plugin", "hotvent.cli.assistant"):
        importlib.import_module(module.name)
print(hotvent.__file__)
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the checkout, since a build leaves files behind."""
    copy = tmp_path_factory.mktemp("wheel") / "source"
    leftovers = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "out")
    return shutil.copytree(ROOT, copy, ignore=leftovers)


@pytest.fixture(scope="module")
def wheel(source):
    subprocess.run([*UV, "build", "--python", sys.executable], cwd=source, check=True)
    (path,) = source.glob("dist/*.whl")
    return path


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Run a program of a new environment, outside the checkout, and return its output."""
    home = tmp_path_factory.mktemp("user")

    def run(*command):
        done = subprocess.run(command, cwd=home, check=True, stdout=subprocess.PIPE)
        return done.stdout.decode()

    run(*UV, "venv", "--python", sys.executable, "venv")
    shutil.copy(ROOT / "constraints.txt", home)
    run(*UV, "pip", "install", "--python", "venv", "--constraints", "constraints.txt", wheel)
    return lambda program, *arguments: run(home / "venv" / "bin" / program, *arguments)


def test_it_holds_every_file_of_the_source_folders_and_nothing_else(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / folder)}"
        for folder, package in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == expected
    assert held > {
        "hotvent/py.typed",
        "hotvent/sample/news.jsonl",
        "hotvent/web/static/index.html",
        "hotvent/config/stop_words/chinese.txt",
    }


def test_every_module_imports_without_the_development_tools(installed):
    assert "site-packages" in installed("python", "-c", IMPORT_ALL)


def test_the_demo_and_a_replay_find_the_samples_story(installed):
    sample = installed("python", "-c", "from hotvent import sample; print(sample.PATH)").strip()
    assert "白鹭大桥" in installed("hotvent", "demo")
    assert "白鹭大桥" in installed("hotvent", "replay", sample, "--every", "1d")
