import doctest
import importlib
import pkgutil

import hotvent


def test_the_examples_in_docstrings_hold():
    names = [module.name for module in pkgutil.walk_packages(hotvent.__path__, "hotvent.")]
    results = [
        doctest.testmod(importlib.import_module(name)) for name in names if "__main__" not in name
    ]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
