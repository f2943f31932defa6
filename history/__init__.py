"""The published ticks and articles, in SQLite, with one writer and concurrent readers.

Writing: `writer.py`, with `archive.py`, `listings.py` and `withdrawals.py`; `index.py` runs behind.
Reading: `reader.py`, and on top of it `topics.py`, `terms.py`, `search.py` and `cloud.py`.
"""
