"""The Faust app, its agents and their checkpoints."""
