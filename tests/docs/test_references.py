"""Whatever the docs name exists: pages, headings, files, settings, commands and options."""

import re
import subprocess
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import click
import pytest

from hotvent.cli.main import hotvent
from hotvent.config.loading import flatten, load_settings
from hotvent.config.settings import Settings
from scripts import reference
from tests.docs.manual import PAGES, ROOT, each_block, each_page, inline, simple_commands, tokens

SETTINGS = dict(flatten(Settings()))
SECTIONS = "|".join({name.partition(".")[0] for name in SETTINGS if "." in name})
SOURCE = r"(agents|analysis|app|benchmarks|config|scripts|streams|tests)/[\w./-]*"


def anchors(page):
    titles = [
        after.content for token, after in pairwise(tokens(page)) if token.type == "heading_open"
    ]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    found = inline(page, "link_open", "image")
    addresses = [urlsplit(link.attrs.get("href") or link.attrs["src"]) for link in found]
    return [
        (
            (page.parent / address.path).resolve() if address.path else page,
            unquote(address.fragment),
        )
        for address in addresses
        if not address.scheme
    ]


def parse(words, whole):
    """Parse a command line as `hotvent` would. In prose, arguments may be left out."""
    command, words = hotvent, words[1:]
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        _, command, words = command.resolve_command(click.Context(command), words)
    if not whole:
        known = {"--help", *(name for option in command.params for name in option.opts)}
        assert {word for word in words if word.startswith("--")} <= known
    elif "--help" not in words:
        assignments = command.make_context(command.name, words).params["assignments"]
        load_settings(overrides=dict(assignment.split("=", 1) for assignment in assignments))


def test_the_generated_pages_are_current():
    stale = [
        path.name for path, text in reference.pages().items() if path.read_text("utf-8") != text
    ]
    assert not stale, "run `make docs`"


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_leads_to_every_page(readme):
    assert set(PAGES) - {target for target, _ in links(ROOT / readme)} == {ROOT / readme}


@each_page
def test_links_resolve(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@each_page
def test_names_in_prose_exist(page):
    for name in {code.content for code in inline(page, "code_inline")}:
        if re.fullmatch(SOURCE, name):
            assert (ROOT / name).exists()
        elif name.startswith("hotvent "):
            parse(name.split(), whole=False)
        elif setting := re.fullmatch(rf"(({SECTIONS})\.(?!jsonl|opml|toml)[a-z_.]+)(=.*)?", name):
            assert any(f"{known}.".startswith(f"{setting[1]}.") for known in SETTINGS)


@each_block("console", "sh")
def test_commands_parse(block, scratch):
    (scratch / "out").mkdir()
    for words in (words for line in block.commands() for words in simple_commands(line)):
        if words[0] == "hotvent":
            parse(words, whole=True)
        elif words[0] == "make":
            subprocess.run([*words, "--dry-run"], cwd=ROOT, check=True)
        elif words[0] == "export":
            load_settings(environ=dict(word.split("=", 1) for word in words if "=" in word))
