"""Kafka: its clients, the topics, and what is written to them."""
