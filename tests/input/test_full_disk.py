import resource
import sqlite3
import subprocess
import sys

import pytest

from hotvent import HotventError, sample
from hotvent.history.database import open_for_writing


def test_a_full_disk_is_not_taken_for_damage(tmp_path):
    with pytest.raises(HotventError, match="MB of free space") as raised:  # noqa: SIM117
        with open_for_writing(tmp_path) as database:
            database.execute("PRAGMA max_page_count = 1")
            database.execute("INSERT INTO progress VALUES ('', zeroblob(100000))")
    assert raised.value.__cause__.sqlite_errorcode == sqlite3.SQLITE_FULL
    assert "delete" not in str(raised.value)
    (tmp_path / "history.sqlite").write_text("damaged" * 999)
    with pytest.raises(HotventError, match="delete"), open_for_writing(tmp_path):
        pass


@pytest.mark.parametrize("room", [0, 200_000])
def test_run_asks_for_room_when_it_cannot_write(tmp_path, room):
    result = subprocess.run(
        [sys.executable, "-B", "-m", "hotvent", "run", sample.PATH, "--port", "0"],
        env={"HOTVENT_STATE_DIR": tmp_path},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.returncode == 1
    assert "free space" in result.stderr.splitlines()[-1]
    assert "delete" not in result.stderr
