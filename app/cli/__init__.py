"""The `hotvent` command: its subcommands, their options and their terminal output."""
