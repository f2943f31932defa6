"""What crosses a boundary: files, feeds, Kafka, Redis and webhooks."""
