"""Write docs/settings.md and docs/commands.md from the code.

Run it with `make docs`.
"""

import inspect
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
import msgspec

from hotvent.cli.main import hotvent
from hotvent.config.printing import help_of, toml_value
from hotvent.config.settings import Settings
from hotvent.config.values import Secret, Section

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Generated from the code by `make docs`. -->"

SETTINGS_INTRODUCTION = """\
# Settings

A setting comes from three places, and the later one wins:

1. The TOML file that `--config` or `HOTVENT_CONFIG` names: `top = 20` under `[ranking]`.
2. The environment: `HOTVENT_RANKING__TOP=20`.
3. The command line: `--set ranking.top=20`.

```sh
hotvent config --set ranking.top=3 --set text.words=白鹭大桥,环湖线 > hotvent.toml
hotvent replay sample.jsonl --config hotvent.toml
```

A duration is written `30s`, `1h30m` or `12d`. Outside a file, a list is `a,b` or as in TOML.
An unknown setting is an error. Secrets are masked wherever they are printed."""

COMMANDS_INTRODUCTION = """\
# Commands

Each command's `--help` says more."""

EXIT_STATUSES = """\
| Status | Meaning |
| --- | --- |
| 0 | Done, or a server or worker was stopped. |
| 1 | Failed; standard error gives the cause. |
| 2 | The command line is wrong. |
| 3 | Done, but some records were reported and left out. |
| 130 | Interrupted by Ctrl-C. |
| 141 | The output was closed, as by `head`. |"""

BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def pages() -> dict[Path, str]:
    blocks = {"settings.md": settings_page(), "commands.md": commands_page()}
    return {DOCS / name: "\n\n".join([NOTICE, *page]) + "\n" for name, page in blocks.items()}


def settings_page() -> Iterator[str]:
    yield from (SETTINGS_INTRODUCTION, "## General")
    yield from section_blocks(Settings, "")


def section_blocks(section: type[Section], prefix: str) -> Iterator[str]:
    """Yield a section's table, then a heading and the same for each section inside it."""
    helps, fields = help_of(section), msgspec.structs.fields(section)
    inners = {field.name: next(iter(get_args(field.type)), field.type) for field in fields}
    rows = [
        (f"`{prefix}{field.name}`", default_of(field), helps[field.name] + values_of(field.type))
        for field in fields
        if not is_section(inners[field.name])
    ]
    yield table(("Setting", "Default", "Meaning"), rows)
    for field in fields:
        name, inner = prefix + field.name, inners[field.name]
        if is_section(inner):
            yield f"## `[{name}]`" if inner is field.type else f"## `[[{name}]]`"
            yield inspect.getdoc(inner) or ""
            yield from section_blocks(inner, f"{name}." if inner is field.type else "")


def is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def values_of(kind: Any) -> str:
    """Return a setting's bounds or choices in brackets, if it has any."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return values_of(arguments[0])
    values = []
    if origin is Annotated:
        limits = {sign: getattr(arguments[1], name) for name, sign in BOUNDS.items()}
        values = [f"{sign} {limit}" for sign, limit in limits.items() if limit is not None]
    elif origin is Literal:
        values = [f"`{choice}`" for choice in arguments if choice]
    return f" ({', '.join(values)})" if values else ""


def default_of(field: msgspec.structs.FieldInfo) -> str:
    if field.required:
        return "required list" if get_origin(field.type) is tuple else "required"
    value = field.default.reveal() if isinstance(field.default, Secret) else field.default
    return "" if value in (None, "") else f"`{toml_value(value)}`"


def commands_page() -> Iterator[str]:
    commands = list(commands_under(click.Context(hotvent, info_name="hotvent")))
    index = [(usage_of(context), context.command.get_short_help_str(200)) for context in commands]
    yield from (COMMANDS_INTRODUCTION, table(("Command", "Does"), index))
    users = defaultdict(list)
    for context in commands:
        for option in options_of(context):
            users[option].append(f"`{context.info_name}`")
    rows = [
        ("All" if len(names) == len(commands) else ", ".join(names), *option)
        for option, names in sorted(users.items(), key=lambda item: (-len(item[1]), item[1]))
    ]
    yield from ("## Options", table(("Commands", "Option", "Meaning"), rows))
    yield from ("## Exit status", EXIT_STATUSES)


def commands_under(parent: click.Context) -> Iterator[click.Context]:
    if not isinstance(group := parent.command, click.Group):
        yield parent
        return
    for name in group.list_commands(parent):
        yield from commands_under(click.Context(group.get_command(parent, name), parent, name))


def usage_of(context: click.Context) -> str:
    _, *arguments = context.command.collect_usage_pieces(context)  # the first is [OPTIONS]
    return f"`{' '.join([context.command_path, *arguments])}`"


def options_of(context: click.Context) -> list[tuple[str, str]]:
    records = [option.get_help_record(context) for option in context.command.params]
    return [
        (f"`{usage}`", " ".join(meaning.split()).replace("<=", " ≤ "))
        for usage, meaning in filter(None, records)
    ]


def table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
