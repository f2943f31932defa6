"""The driver of `replay`: a finite input, with state in memory."""
