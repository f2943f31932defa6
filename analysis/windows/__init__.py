"""What the `Detector` remembers: the last 24 hours of articles, and TW of counts."""
