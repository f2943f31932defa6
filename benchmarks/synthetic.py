"""Large seeded streams made from the real news, with stories of known size planted in them.

A background article mixes passages of three real ones from any date, so nothing in it bursts, and
holds a name from a vocabulary that never stops growing. Those are in Latin letters: Chinese ones
would be cut into a few recurring pieces, which do burst. A planted story has a Chinese name of its
own and draws on the passages of a few real articles.
"""

import random
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import ascii_lowercase

from hotvent import Article, HotTopics, Settings
from hotvent.streams.files.reading import read_documents

START = datetime(2030, 1, 1, 16, tzinfo=UTC)  # midnight in Shanghai
_SYLLABLES = "阿巴布达德蒂弗格哈基卡克拉莱勒里利鲁伦罗洛曼米莫姆纳尼诺帕普萨塞森斯索塔特托瓦维"
_SOURCES = 300


class SyntheticStream:
    """`planted` gives the sizes of the stories that break on every day."""

    def __init__(self, news: Path, per_day: int, planted: list[int], posts: bool = False) -> None:
        self.per_day, self.planted, self._posts = per_day, planted, posts
        self._real = [
            (document.title, clauses)
            for document in read_documents([news], Settings(), print)
            if len(clauses := re.findall(r"[^，。\n]+[，。]", document.text)) >= 12
        ][::3]

    def hour(self, hour: int) -> Iterator[Article]:
        rng, day = random.Random(hour), hour // 24
        stories = [
            story
            for story, size in enumerate(self.planted)
            for _ in range(size * (hour % 24 + 1) // 24 - size * (hour % 24) // 24)
        ]
        stories += [None] * (self.per_day // 24 - len(stories))
        rng.shuffle(stories)
        for number, story in enumerate(stories):
            title, text = (
                self._background(rng, hour) if story is None else self._story(rng, day, story)
            )
            yield Article(
                id=f"{'-' if story is None else f'{day}.{story}'}/{hour}/{number}",
                title="" if self._posts else title,
                text=f"{title}，{text[:30]}" if self._posts else text,
                published_at=START + timedelta(hours=hour + number / len(stories)),
                source=f"outlet-{rng.randrange(_SOURCES)}",
            )

    def found(self, topics: HotTopics, day: int) -> list[str]:
        """Return, for each story planted on a day, the share of it that its best topic holds."""
        shares = []
        for story, size in enumerate(self.planted):
            held = [
                sum(each.startswith(f"{day}.{story}/") for each in topic.article_ids)
                / len(topic.article_ids)
                for topic in topics.topics
            ]
            sizes = [topic.article_count for topic in topics.topics]
            best = max((p * n for p, n in zip(held, sizes, strict=True) if p > 0.5), default=0)
            shares.append(f"{best / size:.0%} of {size:,}")
        return shares

    def _background(self, rng: random.Random, hour: int) -> tuple[str, str]:
        (first, _), (second, _), _ = real = rng.choices(self._real, k=3)
        name = _name(int((hour + 1) * self.per_day / 24 * rng.random() ** 3))
        passages = [
            clause for _, clauses in real for clause in rng.sample(clauses, len(clauses) // 3)
        ]
        return (
            f"{first[: len(first) // 2]} {second[len(second) // 2 :]}",
            f"{name}，{''.join(passages)}",
        )

    def _story(self, rng: random.Random, day: int, story: int) -> tuple[str, str]:
        own = random.Random(f"{day}.{story}")
        # Stories of one day share no syllable: two names with a common piece are one subject.
        name = "".join(
            random.Random(day).sample(_SYLLABLES, 4 * len(self.planted))[4 * story :][:4]
        )
        clauses = [clause for _, some in own.choices(self._real, k=3) for clause in some[:12]]
        passages = [f"{name}，{clause}" for clause in rng.sample(clauses, 3)] + rng.sample(
            clauses, 9
        )
        filler = rng.choice(self._real)[1][:8]
        return f"{name}：{rng.choice(clauses)[:16]}", "".join(passages + filler)


def _name(number: int) -> str:
    number, letters = number + len(ascii_lowercase) ** 3, []
    while number:
        number, letter = divmod(number, len(ascii_lowercase))
        letters.append(ascii_lowercase[letter])
    return "".join(letters)
