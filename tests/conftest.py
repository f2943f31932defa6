import os
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests.
for name in [name for name in os.environ if name.startswith("HOTVENT_")]:
    del os.environ[name]

# A shell's background job ignores SIGINT, which the commands that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"a skip is a failure in CI: {report.longrepr}"
    return report
