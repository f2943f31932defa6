"""Records from files, and snapshots to files."""
