"""`hotvent rebuild`."""

from datetime import datetime
from pathlib import Path

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@with_settings("encoding")
def rebuild(files: tuple[Path, ...], settings: Settings) -> None:
    """Discard the workers' state, so that they build it again from the input topics.

    Stop the workers first, and start them afterwards: they publish their ticks anew. FILES of
    history are woven in with what the input topics hold.
    """
    from hotvent.cli.backfill import weave_in
    from hotvent.console import Problems, counted, say
    from hotvent.streams.kafka.rebuilding import plan_rebuild, start_over

    def shown(time: int) -> str:
        return datetime.fromtimestamp(time, settings.zone).isoformat()

    plan, problems = plan_rebuild(settings), Problems()
    if files:
        weave_in(files, settings, problems, plan)
    else:
        start_over(settings, plan, skip_inputs=False)
    say(f"the input topics held {counted(plan.records, 'record')}")
    causes = [f"{name} was made anew" for name in plan.recreated]
    if plan.expired:
        causes.append(f"{counted(plan.expired, 'record')} had expired")
    if causes:
        before = f" before {shown(plan.whole_from)}" if plan.whole_from else ""
        say(f"history{before} is missing: {', and '.join(causes)}")
    else:
        say("no history is missing")
    if plan.origin.time:
        say(f"the ticks up to {shown(plan.origin.time)} stay as they were published")
    say("now start the workers")
    problems.exit_if_any()
