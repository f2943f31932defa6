"""Write docs/settings.md and docs/commands.md from the code.

Run it with `make docs`.
"""

import inspect
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
import msgspec

from hotvent.cli.main import hotvent
from hotvent.config.printing import help_of, toml_value
from hotvent.config.settings import Settings
from hotvent.config.values import Duration, Secret, Section

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Generated from the code by `make docs`. -->"

SETTINGS_INTRODUCTION = """\
# Settings

A setting comes from a TOML file, then the environment, then the command line; the later one wins.

| Where | Example |
| --- | --- |
| The file that `--config` or `HOTVENT_CONFIG` names | `top = 20` under `[ranking]` |
| The environment, with two underscores for a dot | `HOTVENT_RANKING__TOP=20` |
| The command line | `--set ranking.top=20` |

`hotvent config` prints the settings in force as a commented file, with secrets masked.

```sh
hotvent config --set ranking.top=3 --set text.words=白鹭大桥,环湖线 > hotvent.toml
hotvent replay sample.jsonl --config hotvent.toml
```

A duration has units, as in `30s`, `5m`, `1h30m` or `12d`. Outside a file, a list is written `a,b`
or as in TOML. An unknown setting is an error, but the variables that Kubernetes sets for a Service
named `hotvent`, such as `HOTVENT_SERVICE_HOST`, are passed over."""

COMMANDS_INTRODUCTION = """\
# Commands

Every command takes `--config FILE` and `--set KEY=VALUE` for its [settings](settings.md), and
`--help`."""

EXIT_STATUSES = """\
| Exit status | Meaning |
| --- | --- |
| 0 | Done. |
| 1 | Failed; one line on standard error gives the cause. |
| 2 | The command line is wrong. |
| 3 | Done, but some records were reported and left out. |
| 130 | Interrupted by Ctrl-C. For a server or a worker that is the normal end, with 0. |
| 141 | The output was closed, as by `head`. |"""

KINDS = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "text",
    Duration: "duration",
    Secret: "secret",
}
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
    rows = [
        (f"`{prefix}{field.name}`", kind_of(field.type), default_of(field), helps[field.name])
        for field in fields
        if not is_section(field.type)
    ]
    yield table(("Setting", "Type", "Default", "Meaning"), rows)
    for field in fields:
        name, inner = prefix + field.name, next(iter(get_args(field.type)), field.type)
        if is_section(inner):
            yield f"## `[{name}]`" if inner is field.type else f"## `[[{name}]]`"
            yield inspect.getdoc(inner) or ""
            yield from section_blocks(inner, f"{name}." if inner is field.type else "")


def is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def kind_of(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        limits = {sign: getattr(arguments[1], name) for name, sign in BOUNDS.items()}
        bounds = ", ".join(f"{sign} {limit}" for sign, limit in limits.items() if limit is not None)
        return f"{kind_of(arguments[0])} {bounds}".strip()
    if origin is Literal:
        return ", ".join(f"`{choice}`" for choice in arguments if choice)
    if origin is tuple:
        return f"list of {kind_of(arguments[0])}"
    if origin in (Union, UnionType):
        return " or ".join(kind_of(one) for one in arguments if one is not NoneType)
    return "tables" if is_section(kind) else KINDS[kind]


def default_of(field: msgspec.structs.FieldInfo) -> str:
    if field.required:
        return "required"
    value = field.default.reveal() if isinstance(field.default, Secret) else field.default
    return "" if value in (None, "", ()) else f"`{toml_value(value)}`"


def commands_page() -> Iterator[str]:
    commands = list(commands_under(click.Context(hotvent, info_name="hotvent")))
    index = [
        (
            f"[`{context.command_path}`](#{context.command_path.replace(' ', '-')})",
            context.command.get_short_help_str(limit=200),
        )
        for context in commands
    ]
    yield from (COMMANDS_INTRODUCTION, table(("Command", "Does"), index), EXIT_STATUSES)
    for context in commands:
        yield from command_blocks(context)


def commands_under(parent: click.Context) -> Iterator[click.Context]:
    if not isinstance(group := parent.command, click.Group):
        yield parent
        return
    for name in group.list_commands(parent):
        yield from commands_under(click.Context(group.get_command(parent, name), parent, name))


def command_blocks(context: click.Context) -> Iterator[str]:
    command = context.command
    yield f"## `{context.command_path}`"
    arguments = " ".join(command.collect_usage_pieces(context))
    yield f"```text\n{context.command_path} {arguments}\n```"
    yield inspect.cleandoc(command.help or "")
    records = [option.get_help_record(context) for option in command.params]
    options = [
        (f"`{usage}`", " ".join(meaning.split()).replace("<=", " ≤ "))
        for usage, meaning in filter(None, records)
        if usage.split()[0] not in ("--config", "--set")
    ]
    if options:
        yield table(("Option", "Meaning"), options)


def table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
