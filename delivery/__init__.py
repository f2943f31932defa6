"""Delivers alerts and briefings to chat rooms, mailboxes and programs.

Alerts stand in a log: the SQLite `outbox` of one process, or the `kafka` topic. Each destination
has its own place in the log and its own `courier`, so one that is down delays no other. The time
of its last briefing is stored with that place, and `schedule` sends the next.
"""
