"""The examples that need no server."""

import json
import runpy
import subprocess

import hotvent
from tests.docs.manual import blocks, each_block


def test_no_block_is_in_a_language_that_goes_untested():
    tested = {"console", "json", "pycon", "python", "sh", "toml"}
    assert {block.language for block in blocks()} - {"text", "math"} == tested


@each_block("python")
def test_python_runs(block, scratch):
    script = scratch / "test_example.py"
    script.write_text(block.text, encoding="utf-8")
    if "def test_" in block.text:
        subprocess.run(["pytest", "--quiet", "--strict-markers", script], check=True)
    else:
        runpy.run_path(str(script))


@each_block("sh")
def test_shell_runs(block, scratch):
    subprocess.run(["bash", "-euo", "pipefail", "-c", block.text], check=True, timeout=300)


@each_block("toml")
def test_settings_load(block, scratch):
    (scratch / "hotvent.toml").write_text(block.text, encoding="utf-8")
    assert hotvent.load_settings("hotvent.toml") != hotvent.Settings()


@each_block("json")
def test_records_are_accepted(block):
    assert list(hotvent.replay([json.loads(line) for line in block.text.splitlines()]))
