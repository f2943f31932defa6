"""The READMEs and the docs, parsed."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Example(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    def commands(self):
        """Return a shell block's lines, without comments, prompts or shown output."""
        lines = self.text.replace("\\\n", "").splitlines()
        if any(line.startswith("$ ") for line in lines):
            lines = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
        return [command for line in lines if (command := re.sub(r"(^|\s+)# .*", "", line))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, *kinds):
    children = (child for token in tokens(page) for child in token.children or [])
    return [child for child in children if child.type in kinds]


def blocks(*languages):
    return [
        Example(page.name, token.map[0] + 1, token.info, token.content)
        for page in PAGES
        for token in tokens(page)
        if token.type == "fence" and (token.info in languages or not languages)
    ]


def each_block(*languages):
    """Run a test on each block, and once on those that differ only in their comments."""
    distinct = {re.sub(r"\s+# .*", "", block.text): block for block in blocks(*languages)[::-1]}
    return pytest.mark.parametrize("block", sorted(distinct.values()), ids=str)


def simple_commands(line):
    """Split a shell line at its operators, into lists of words."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    commands = [[]]
    for word in lexer:
        if set(word) <= set(lexer.punctuation_chars):
            commands.append([])
        else:
            commands[-1].append(word)
    return [words for words in commands if words]
