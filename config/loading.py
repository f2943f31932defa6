"""Settings from a TOML file, then the environment, then `section.key=value` overrides."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.config.values import Duration, Secret, Section

ENV_PREFIX, FILE_VARIABLE = "HOTVENT_", "HOTVENT_CONFIG"
# What Kubernetes sets for a Service, and Docker for a link, named `hotvent` or `hotvent-…`.
_SERVICE_LINK = re.compile(
    r"\w+_(SERVICE_HOST=|SERVICE_PORT\w*=|PORT_\d+_(TCP|UDP|SCTP)\w*=|PORT=(tcp|udp|sctp)://"
    r"|NAME=/[\w.-]+/hotvent[\w.-]*$|ENV_\w+=)"
)


def load_settings(
    file: str | Path | None = None,
    overrides: Mapping[str, object] = {},
    defaults: Mapping[str, object] = {},
    environ: Mapping[str, str] = os.environ,
) -> Settings:
    """Layer `defaults`, `file` (else `$HOTVENT_CONFIG`), `$HOTVENT_SECTION__KEY` and `overrides`.

    >>> load_settings(overrides={"ranking.top": "5"}, environ={}).ranking.top
    5
    """
    file = file or environ.get(FILE_VARIABLE)
    from_environment = {
        name.removeprefix(ENV_PREFIX).lower().replace("__", "."): value
        for name, value in sorted(environ.items())
        if name.startswith(ENV_PREFIX) and name != FILE_VARIABLE
        if not _SERVICE_LINK.match(f"{name}={value}")
    }
    tree = {**defaults, **(_read(Path(file)) if file else {})}
    for name, value in {**from_environment, **overrides}.items():
        _assign(tree, name, value)
    try:
        return msgspec.convert(tree, Settings, strict=False, dec_hook=_decode)
    except msgspec.ValidationError as error:
        raise HotventError(_explain(str(error))) from None


class SettingsOrigin(NamedTuple):
    """Where a command's settings came from, so that they can be loaded again."""

    file: Path | None
    overrides: Mapping[str, object]
    defaults: Mapping[str, object]

    @property
    def path(self) -> Path | None:
        file = self.file or os.environ.get(FILE_VARIABLE)
        return Path(file) if file else None

    def load(self) -> Settings:
        return load_settings(*self)


def flatten(section: Section, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each setting's dotted name and value."""
    for name, value in msgspec.structs.asdict(section).items():
        if isinstance(value, Section):
            yield from flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise HotventError(f"{path} is not TOML in UTF-8: {error}") from None


def _assign(tree: dict[str, Any], name: str, value: object) -> None:
    *sections, key = name.split(".")
    for section in sections:
        tree = tree.setdefault(section, {})
        if not isinstance(tree, dict):
            raise HotventError(f"cannot set {name}: {section} is not a section")
    if isinstance(value, str) and isinstance(dict(flatten(Settings())).get(name), tuple):
        value = _parse_list(name, value)
    tree[key] = value


def _parse_list(name: str, text: str) -> object:
    if not text.startswith("["):
        return [item.strip() for item in text.split(",") if item.strip()]
    try:
        return tomllib.loads(f"list = {text}")["list"]
    except ValueError:
        raise HotventError(f'{name} takes a,b or a TOML list such as ["a", "b"]') from None


def _decode(kind: type, value: object) -> object:
    return Duration.parse(str(value)) if kind is Duration else Secret(str(value))


def _explain(problem: str) -> str:
    cause, _, place = problem.partition(" - at `$.")
    place = place.rstrip("`")
    if unknown := re.search(r"unknown field `(.*)`", cause):
        name = f"{place}.{unknown[1]}".lstrip(".")
        close = difflib.get_close_matches(name, dict(flatten(Settings())), n=1)
        hint = f"did you mean {close[0]}?" if close else "`hotvent config` lists them all"
        return f"there is no setting {name}; {hint}"
    return f"bad setting {place}: {cause}" if place else f"bad setting: {cause}"
