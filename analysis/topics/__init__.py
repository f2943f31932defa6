"""From the articles of a day to ranked events that keep their identity."""
