import runpy
from pathlib import Path

from hotvent import sample

SCRIPT = Path(__file__).parents[2] / "scripts" / "sample" / "compose.py"


def test_the_bundled_sample_is_what_its_sources_compose():
    assert runpy.run_path(str(SCRIPT))["compose"]() == sample.PATH.read_text(encoding="utf-8")
