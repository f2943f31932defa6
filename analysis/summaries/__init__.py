"""The story of many texts: its period, its posts, its aspects and its summary."""
