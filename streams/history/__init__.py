"""What has been published, in SQLite: one writer adds ticks while readers ask about them."""
