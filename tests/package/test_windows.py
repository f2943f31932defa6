"""What can be checked of Windows from here: what is installed there, and that it is enough."""

import subprocess
import sys
from importlib.metadata import requires

from packaging.requirements import Requirement

from hotvent import sample

KAFKA_STACK = ["aiokafka", "cramjam", "faust", "kafka", "prometheus_client", "redis", "rocksdict"]
WITHOUT_MODULES = "import sys; sys.modules.update(dict.fromkeys({modules})); {code}"
MAIN = "from hotvent.cli.main import main; main()"


def python_without(modules, code, *arguments):
    command = [sys.executable, "-c", WITHOUT_MODULES.format(modules=modules, code=code), *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def required_on(platform):
    system = {"sys_platform": platform, "extra": ""}
    requirements = map(Requirement, requires("hotvent"))
    return {one.name for one in requirements if not one.marker or one.marker.evaluate(system)}


def test_faust_is_installed_everywhere_but_on_windows():
    assert required_on("darwin") == required_on("linux")
    assert required_on("linux") - required_on("win32") >= {"faust-streaming", "uvloop"}


def test_replay_and_keywords_need_no_kafka(tmp_path):
    missing = [*KAFKA_STACK, "fcntl", "uvloop"]
    (text := tmp_path / "text.txt").write_text("白鹭大桥今天封闭。", encoding="utf-8")
    for arguments in (["replay", sample.PATH, "--every", "1d"], ["keywords", text]):
        done = python_without(missing, MAIN, *arguments)
        assert "白鹭" in done.stdout, done.stderr


def test_run_imports_without_kafka():
    assert python_without([*KAFKA_STACK, "fcntl"], "import hotvent.embedded.loop").stderr == ""


def test_a_worker_is_refused_in_one_line():
    code = f"import hotvent.cli.commands.worker; sys.platform = 'win32'; {MAIN}"
    done = python_without(KAFKA_STACK, code, "worker")
    assert done.returncode == 1
    assert done.stderr.startswith("hotvent: workers need Faust") and done.stderr.count("\n") == 1
