import doctest
import importlib
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def module_names():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for package, folder in project["tool"]["setuptools"]["package-dir"].items():
        for path in sorted((ROOT / folder).rglob("*.py")):
            parts = path.relative_to(ROOT / folder).with_suffix("").parts
            if parts != ("__main__",):
                yield ".".join([package, *parts]).removesuffix(".__init__")


def test_the_examples_in_docstrings_hold():
    results = [doctest.testmod(importlib.import_module(name)) for name in module_names()]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
