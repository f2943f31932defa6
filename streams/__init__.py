"""Records coming in and going out: files, feeds, Kafka and Redis."""
