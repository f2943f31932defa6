"""The briefing, and the event report: the report on one topic or on some words.

`briefing.py` and `event.py` read one from a history. `briefing_layout.py` and `event_layout.py`
lay it out as a `document.py`, which `markdown.py`, `webpage.py` and `plain.py` render;
`workbook.py` writes its rows. `files.py` is the entry point.
"""
