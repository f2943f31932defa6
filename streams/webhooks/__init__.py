"""Delivers alerts to chat rooms and programs.

Alerts stand in a log: the SQLite `outbox` of one process, or the `kafka` topic. Each destination
has its own place in the log and its own `courier`, so one that is down delays no other.
"""
