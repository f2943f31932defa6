"""Typed settings with their defaults, and the stop-word lists."""
