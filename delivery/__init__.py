"""Delivers alerts and briefings to chat rooms, mailboxes and programs.

Alerts are appended to a log: the SQLite `outbox` of one process, or the `kafka` topic. Each
destination has its own position in the log and its own `deliverer`, so one that is down delays no
other. The time of its last briefing is stored with that position, and `schedule` sends the next.
"""
