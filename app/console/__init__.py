"""What commands show a person in a terminal."""

from hotvent.console.output import counted, plain, say, terminal
from hotvent.console.problems import Problems
from hotvent.console.progress import ProgressBar
from hotvent.console.ticks import show_hot_list

__all__ = ["Problems", "ProgressBar", "counted", "plain", "say", "show_hot_list", "terminal"]
