"""Sixteen days of fictional Chinese news, for the demo, the docs and the tests.

The city of 澜川, its outlets, its organisations and all that happens there are invented.
`scripts/sample/compose.py` writes the file.
"""

from pathlib import Path

PATH = Path(__file__).with_name("news.jsonl")
"""Articles and engagement rows, sorted by time."""
