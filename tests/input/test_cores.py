"""`replay` with a second process that segments."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hotvent import sample
from scripts.cluster import eventually

CORES = sorted(os.sched_getaffinity(0))
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")


def start(out, cores=2):
    return subprocess.Popen(
        [sys.executable, "-m", "hotvent", "replay", "-", "--every=1d", "--out", out],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]),
        start_new_session=True,
    )


def child_of(replay, out):
    """Wait until it reads its input, and return the process that would segment it."""
    eventually(lambda: any(out.iterdir()))
    (child,) = Path(f"/proc/{replay.pid}/task/{replay.pid}/children").read_text().split()
    return int(child)


def test_one_core_and_two_give_the_same_bytes(tmp_path):
    for cores in (1, 2):
        start(tmp_path / str(cores), cores).communicate(sample.PATH.read_bytes(), 60)
    one, two = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in "12")
    assert one == two
    assert one["alerts.jsonl"]


def test_a_killed_child_is_an_error_and_no_partial_result_stays(tmp_path):
    replay = start(tmp_path)
    os.kill(child_of(replay, tmp_path), signal.SIGKILL)
    _, errors = replay.communicate(sample.PATH.read_bytes(), 60)
    assert (replay.returncode, list(tmp_path.iterdir())) == (1, [])
    assert errors.decode().startswith("hotvent: a segmenting process was killed")


def test_a_killed_parent_leaves_no_child(tmp_path):
    replay = start(tmp_path)
    child_of(replay, tmp_path)
    replay.kill()
    assert replay.communicate(timeout=60)[1] == b""  # the pipe ends only once the child has too


def test_ctrl_c_gives_one_line(tmp_path):
    replay = start(tmp_path)
    child_of(replay, tmp_path)
    os.killpg(replay.pid, signal.SIGINT)
    replay.wait(60)
    assert (replay.returncode, replay.communicate(timeout=60)[1]) == (
        130,
        b"hotvent: interrupted\n",
    )
