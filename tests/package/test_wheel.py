"""The wheel, built through the source archive and installed with nothing but its dependencies.

It is installed on a newer Python than the oldest supported one, which the other tests use.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[2]
NEWER_PYTHON = "3.13"
QUICK_TESTS = ["tests/config", "tests/upgrade/test_stored_history.py"]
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
        done = subprocess.run(command, cwd=home, env=environ, stdout=subprocess.PIPE)
        assert not done.returncode, done.stdout.decode()
        return done.stdout.decode()

    # uv finds the interpreter or downloads it. A shim of pyenv runs only the version that is named.
    environ = os.environ | {"PYENV_VERSION": NEWER_PYTHON}
    if subprocess.run(
        [*UV, "venv", "--python", NEWER_PYTHON, home / "venv"], env=environ
    ).returncode:
        pytest.skip(f"not installed: Python {NEWER_PYTHON}")
    environ.pop("PYTHONDONTWRITEBYTECODE", None)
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


def test_the_quick_tests_pass_on_the_newer_python(installed, source):
    environment = installed("python", "-c", "import sys; print(sys.prefix)").strip()
    tools = ["--constraints", "constraints.txt", "pytest", "hypothesis"]
    subprocess.run([*UV, "pip", "install", "--python", environment, *tools], cwd=ROOT, check=True)
    report = installed("pytest", *(source / path for path in QUICK_TESTS))
    assert f"Python {NEWER_PYTHON}." in report
