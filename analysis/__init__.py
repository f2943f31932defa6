"""The algorithms and the `Detector`. Nothing here has a clock or talks to the outside."""
