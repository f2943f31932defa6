"""`hotvent config`."""

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@with_settings()
def config(settings: Settings) -> None:
    """Print the settings in force, as a file to start from.

    Secrets are masked. Settings at their defaults are commented out, so that each command keeps
    its own default.
    """
    from hotvent.config.printing import as_toml

    click.echo(as_toml(settings), nl=False)
