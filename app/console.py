"""What commands show a person."""

import sys

import click

from hotvent.analysis.snapshots import Tick
from hotvent.options import SOME_RECORDS_REJECTED


class Problems:
    """Reports records that were left out, and gives the exit status for that."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, problem: object) -> None:
        self.count += 1
        click.echo(f"hotvent: {problem}", err=True)

    def exit_if_any(self) -> None:
        if self.count:
            sys.exit(SOME_RECORDS_REJECTED)


def show_hot_list(tick: Tick) -> None:
    labels = {topic.id: topic.label for topic in tick.topics.topics}
    for rank, term in enumerate(tick.terms.terms, 1):
        click.echo(f"{rank:2} {term.term} {labels.get(term.topic_id or '', '')}")
