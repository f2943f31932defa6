"""The options that commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hotvent.config.loading import SettingsOrigin

Handler = Callable[..., None]

# Options that are short for `--set`: name -> (setting, metavar, help).
_SHORTHANDS = {
    "every": ("every", "DURATION", "Length of a tick, such as 1m, 1h or 1d."),
    "encoding": ("input.encoding", "NAME", "Encoding of the files, such as gb18030."),
    "host": ("web.host", "ADDRESS", "Address to listen on."),
    "port": ("web.port", "PORT", "Port to listen on; 0 picks a free one."),
}


channel_option = click.option(
    "--channel", metavar="NAME", help="One of the channels. [default: the whole stream]"
)


def with_settings(*shorthands: str, **defaults: str) -> Callable[[Handler], Handler]:
    """Add `--config`, `--set` and the named shorthands, and pass the result as `settings`.

    Their `SettingsOrigin` becomes the object of click's context.
    """

    def decorate(handler: Handler) -> Handler:
        @click.option(
            "--config",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="TOML file of settings; `hotvent config` prints one to start from.",
        )
        @click.option(
            "--set",
            "assignments",
            multiple=True,
            metavar="KEY=VALUE",
            help="Change one setting, such as ranking.top=20. May be repeated.",
        )
        @functools.wraps(handler)
        def run(config: Path | None, assignments: tuple[str, ...], **arguments: Any) -> None:
            if not all("=" in assignment for assignment in assignments):
                raise click.BadParameter("expected KEY=VALUE", param_hint="--set")
            overrides = dict(assignment.split("=", 1) for assignment in assignments)
            for name in shorthands:
                if (value := arguments.pop(name)) is not None:
                    overrides[_SHORTHANDS[name][0]] = value
            origin = click.get_current_context().obj = SettingsOrigin(config, overrides, defaults)
            handler(settings=origin.load(), **arguments)

        command: Handler = run
        for name in shorthands:
            _, metavar, text = _SHORTHANDS[name]
            text += f" [default: {defaults[name]}]" if name in defaults else ""
            command = click.option(f"--{name}", metavar=metavar, help=text)(command)
        return command

    return decorate
