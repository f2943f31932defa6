"""What has been published, in SQLite: one writer adds ticks while readers ask about them.

Writing: `writer.py`, with `archive.py`, `listings.py` and `withdrawals.py`; `index.py` follows it.
Reading: `reader.py`, and on top of it `topics.py`, `terms.py`, `search.py` and `cloud.py`.
"""
