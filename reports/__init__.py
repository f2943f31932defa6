"""The briefing and the event report.

`briefing.py` and `event.py` read one from a history. `briefing_layout.py` and `event_layout.py`
make it a `document.py`, which `markdown.py`, `webpage.py` and `plain.py` write out; `workbook.py`
writes its rows. `files.py` ties these together.
"""
