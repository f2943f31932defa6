"""`hotvent alerts`."""

import click

from hotvent.cli.options import with_settings
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings


@click.group()
def alerts() -> None:
    """Try out the destinations of alerts."""


@alerts.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@with_settings()
def test(names: tuple[str, ...], settings: Settings) -> None:
    """Send a trial message to the named destinations, or to all.

    It goes at once, whatever their routing and quiet hours, and is not tried again.
    """
    from hotvent.delivery.trial import send_trials

    known = {destination.name: destination for destination in settings.alerts.destinations}
    if not known:
        raise HotventError(
            "there are no destinations; add [[alerts.destinations]] with a name, a kind and a url "
            "to the file given by --config"
        )
    if unknown := [name for name in names if name not in known]:
        raise HotventError(f"there is no destination {unknown[0]}; choose from {', '.join(known)}")
    failures = send_trials([known[name] for name in dict.fromkeys(names or known)], settings)
    for name, failure in failures.items():
        click.echo(f"{name}: {failure.cause if failure else 'sent'}")
    if failed := [name for name, failure in failures.items() if failure]:
        raise HotventError(f"the trial message did not reach {', '.join(failed)}")
