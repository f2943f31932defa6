"""The limit on open files, which many systems set as low as 256 or 1,024."""

import sys

MOST_OPEN_FILES = 10_000


def allow_many_open_files() -> None:
    """Raise the soft limit: each subscriber takes a descriptor, and each channel several."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(MOST_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
