"""One module for each `hotvent` command. Heavy imports wait until the command runs."""
