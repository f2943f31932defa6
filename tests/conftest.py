import gc
import os
import signal

import pytest
from hypothesis import settings

from tests.services import kafka_server, redis_server, services_env, services_settings  # noqa: F401

# The long files start first, so that no process is left with one at the end.
SLOW_FOLDERS = ["kafka", "web", "alerts", "docs", "package", "upgrade", "detector"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests.
for name in [name for name in os.environ if name.startswith("HOTVENT_")]:
    del os.environ[name]

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads spin, and the other tests need the cores

# A shell's background job ignores SIGINT, which the commands that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))
    gc.freeze()  # spares every later collection a search of the imported modules


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"a skip is a failure in CI: {report.longrepr}"
    return report
