"""Hot terms and events from a stream of news or posts."""
