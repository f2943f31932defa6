"""Write the bundled sample from the stories in events.txt and the chatter in routine.toml.

Run it as `.venv/bin/python scripts/sample/compose.py`. The same sources give the same bytes.
"""

import json
import math
import random
import re
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from opencc import OpenCC

HERE = Path(__file__).parent
TARGET = HERE.parents[1] / "app" / "sample" / "news.jsonl"
ROUTINE = tomllib.loads((HERE / "routine.toml").read_text(encoding="utf-8"))
START = datetime.fromisoformat("2026-06-01T00:00:00+08:00")
DAYS = 16
ROUTINE_PARTICIPANTS = 25
NOTICE = "虚构示例 / Fiction"


class Draft(NamedTuple):
    at: datetime
    outlet: str
    title: str
    text: str
    participants: int
    """How many an article of its kind draws in the end."""


def stories() -> Iterator[Draft]:
    for line in (HERE / "events.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("="):
            participants = int(line.partition("|")[2])
        elif line[:1].isdigit():
            when, outlet, title, text = line.split("|")
            day, hour, minute = map(int, re.split("[ :]", when))
            at = START + timedelta(days=day - 1, hours=hour, minutes=minute)
            yield Draft(at, outlet, title, text, participants)


def chatter(rng: random.Random) -> Iterator[Draft]:
    for day in range(DAYS):
        for beat in ROUTINE["beats"]:
            for _ in range(beat["daily"]):
                at = START + timedelta(days=day, minutes=rng.randrange(6 * 60, 23 * 60))
                words = {name: rng.choice(choices) for name, choices in ROUTINE["words"].items()}
                title = fill(rng.choice(beat["headlines"]), words, rng)
                text = fill("".join(rng.sample(beat["sentences"], 3)), words, rng)
                yield Draft(at, rng.choice(beat["outlets"]), title, text, ROUTINE_PARTICIPANTS)


def fill(template: str, words: dict[str, str], rng: random.Random) -> str:
    numbered = re.sub(r"{(\d+)-(\d+)}", lambda m: str(rng.randint(*map(int, m.groups()))), template)
    return numbered.format_map(words)


def records(drafts: list[Draft], rng: random.Random) -> Iterator[tuple[datetime, dict[str, Any]]]:
    """Each article, then its running total as readers find it."""
    traditional = OpenCC("s2tw").convert
    for number, draft in enumerate(drafts, 1):
        article_id = f"fiction-{number:04}"
        script = traditional if draft.outlet == "bay" else str
        article = {
            "id": article_id,
            "published_at": draft.at.isoformat(),
            "source": ROUTINE["outlets"][draft.outlet],
            "title": script(draft.title),
            "text": script(draft.text),
            "url": f"https://example.org/{draft.outlet}/{article_id}",
            "notice": NOTICE,
        }
        yield draft.at, article
        final = draft.participants * rng.lognormvariate(0, 0.5)
        for hours in (0.5, 3, 12):
            at = draft.at + timedelta(hours=hours)
            total = round(final * -math.expm1(-hours / 3))
            yield at, {"id": article_id, "observed_at": at.isoformat(), "participants": total}


def compose() -> str:
    rng = random.Random(1)
    drafts = sorted([*stories(), *chatter(rng)])
    timed = sorted(records(drafts, rng), key=lambda pair: pair[0])
    end = START + timedelta(days=DAYS)
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for at, row in timed if at < end)


if __name__ == "__main__":
    TARGET.write_text(compose(), encoding="utf-8")
