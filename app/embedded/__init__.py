"""`hotvent run`: files and feeds, the `Detector`, the dashboard and webhooks in one process."""
