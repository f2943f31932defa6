"""`hotvent schema`."""

import json

import click

from hotvent.cli.options import with_settings
from hotvent.config.settings import Settings


@click.command()
@click.argument("name")
@with_settings()
def schema(name: str, settings: Settings) -> None:
    """Print the JSON Schema of a record, or the AsyncAPI or OpenAPI document.

    NAME is article, engagement, tombstone, hot-terms, hot-topics, alert, asyncapi or openapi.
    """
    from hotvent.web.openapi import documents

    known = documents(settings)
    if name not in known:
        raise click.BadParameter(f"expected one of {', '.join(known)}", param_hint="NAME")
    click.echo(json.dumps(known[name](), indent=2))
