import signal

from tests.kafka.helpers import RECENT, RECENT_ARTICLES, pieces

IGNORED, RENAMED = sorted({row["source"] for row in RECENT_ARTICLES})[:2]
SETTINGS = f"""
[corrections]
block_stories = ["南屏遗址"]
ignore_sources = ["{IGNORED}"]
words = [{{ name = "白鹭桥", aliases = ["白鹭大桥"] }}]
sources = [{{ name = "通讯社", aliases = ["{RENAMED}"] }}]
"""


def test_corrected_workers_publish_what_replay_does_across_a_kill(cluster, recent_file, tmp_path):
    (file := tmp_path / "hotvent.toml").write_text(SETTINGS, encoding="utf-8")
    cluster.configure({"config": file, "worker.checkpoint_every": "0"})
    for piece in pieces(RECENT, 2, tmp_path):
        worker = cluster.start("worker")
        cluster.run("send", piece, "--wait")
        worker.end(signal.SIGKILL)
    published = cluster.recorded()
    assert published == cluster.replayed(recent_file)
    topics = b"".join(published["hot-topics"]).decode()
    assert [word in topics for word in ("南屏遗址", IGNORED, "白鹭桥", "通讯社")] == [0, 0, 1, 1]
