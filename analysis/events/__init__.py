"""Articles into events, events into stories, and how hot each story is."""
