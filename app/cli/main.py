"""The `hotvent` command: finds the subcommands and turns faults into one line."""

import gc
import importlib
import os
import pkgutil
import sys

import click

from hotvent.cli import commands
from hotvent.config.errors import HotventError

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141
GC_THRESHOLD = 20_000
"""Hotvent makes few cycles, and a full collection of a large day would stall a tick."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit fails again
            message, status = "the output was closed", PIPE_CLOSED
        except HotventError as error:
            message, status = str(error), FAILED
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            status = FAILED
        except MemoryError:
            message = "out of memory; allow it more, or give it a part of the input at a time"
            status = FAILED
        except KeyboardInterrupt:
            message, status = "interrupted", INTERRUPTED
        click.echo(f"hotvent: {message}", err=True)
        sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hotvent")
def hotvent() -> None:
    """What is hot right now, and why: hot terms and events from news or posts.

    Start with `hotvent demo`, then `hotvent replay FILE` on articles of your own.
    """


def main() -> None:
    # The matrices are small: idle BLAS threads would only burn CPU.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_THRESHOLD)
    try:
        hotvent(prog_name="hotvent")
    finally:
        gc.freeze()  # spares the exit a search for cycles
