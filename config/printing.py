"""Settings as commented TOML, with the help that stands under each field in the source."""

import ast
import inspect
import json
import textwrap
from collections.abc import Iterator
from itertools import pairwise

import msgspec

from hotvent.config.settings import Settings
from hotvent.config.values import Duration, Secret, Section

_WIDTH = 98


def help_of(section: type[Section]) -> dict[str, str]:
    """Return each field's help, on one line."""
    (definition,) = ast.parse(inspect.getsource(section)).body
    assert isinstance(definition, ast.ClassDef)
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(after.value).split())
        for field, after in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def toml_value(value: object) -> str:
    """Write a value as TOML does, a secret masked.

    >>> toml_value((Duration(60), Secret("hunter2"), True))
    '["1m", "********", true]'
    """
    if isinstance(value, Section):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        pairs = (f"{key} = {toml_value(item)}" for key, item in value.items() if item is not None)
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    plain = isinstance(value, int | float) and not isinstance(value, Duration)
    return json.dumps(value if plain else str(value), ensure_ascii=False)


def as_toml(settings: Settings) -> str:
    return "\n".join(_section(settings, Settings(), "")).lstrip() + "\n"


def _section(section: Section, defaults: Section, name: str) -> Iterator[str]:
    values, helps = msgspec.structs.asdict(section), help_of(type(section))
    if name:
        yield from ("", "", *_comment(inspect.getdoc(section) or ""), f"[{name}]")
    for key, value in values.items():
        if not isinstance(value, Section):
            yield from ("", *_comment(helps.get(key, "")))
            written = "" if value is None else toml_value(value)
            # A mask must never be read back as the secret itself.
            in_force = value != getattr(defaults, key) and Secret.MASK not in written
            yield f"{'' if in_force else '# '}{key} = {written}".rstrip()
    for key, value in values.items():
        if isinstance(value, Section):
            yield from _section(value, getattr(defaults, key), f"{name}.{key}".lstrip("."))


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="## ", subsequent_indent="## ")
