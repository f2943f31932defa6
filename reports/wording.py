"""A report's fixed phrases, in Chinese and in English."""

import re
from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import Literal

from hotvent.config.channels import WHOLE_STREAM

Language = Literal["zh", "en"]

_HAN = re.compile("[\u3400-\u9fff]")

# Chinese, English, and the English singular where that differs.
_PHRASES: dict[str, tuple[str, ...]] = {
    "briefing": ("热点简报 {}", "Briefing, {}"),
    "event_report": ("事件报告：{}", "Event report: {}"),
    "as_of": ("截至 {}", "As of {}"),
    "times_in": ("时间均为 {}", "times in {}"),
    "top": ("热点事件", "Top stories"),
    "also_listed": ("其他在榜事件", "Also on the list"),
    "stale": ("注意：{} 之后没有新数据。", "Note: nothing has been published since {}."),
    "quiet": ("此时没有热点事件。", "No story is hot at this time."),
    "section_new": ("较昨日此时新上榜", "New since this time yesterday"),
    "section_grew": ("报道增多", "Grew"),
    "section_left": ("已结束或下榜", "Ended or left the list"),
    "none": ("无。", "None."),
    "compared_with": ("与 {} 的榜单相比", "compared with the list of {}"),
    "no_yesterday": (
        "历史记录不足 24 小时，无法与昨日相比。",
        "The history is less than 24 hours old, so there is no yesterday to compare with.",
    ),
    "new": ("新上榜", "New"),
    "back": ("重新上榜", "Back on the list"),
    "grew": ("报道增多", "Grew"),
    "listed": ("仍在榜", "Still listed"),
    "left": ("已下榜", "Left the list"),
    "birth": ("萌芽", "Emerging"),
    "growth": ("升温", "Rising"),
    "mature": ("高位", "Steady"),
    "recession": ("降温", "Fading"),
    "place": ("第 {} 名", "No. {}"),
    "day_articles": ("24 小时内 {:,} 篇", "{:,} articles in 24 hours", "1 article in 24 hours"),
    "all_articles": ("共 {:,} 篇", "{:,} articles in all", "1 article in all"),
    "n_articles": ("{:,} 篇", "{:,} articles", "1 article"),
    "n_sources": ("{:,} 个来源", "{:,} sources", "1 source"),
    "n_participants": ("参与 {:,}", "{:,} participants", "1 participant"),
    "from_to": ("24 小时篇数由 {:,} 增至 {:,}", "from {:,} to {:,} articles in 24 hours"),
    "first_at": ("首报 {}", "first reported {}"),
    "entered_at": ("{} 首次上榜", "first listed {}"),
    "left_at": ("{} 下榜", "left the list {}"),
    "more": ("另有 {:,} 个。", "And {:,} more."),
    "watchlists": ("关注名单", "Watchlists"),
    "watchlist": ("名单", "Watchlist"),
    "mentions": (
        "标题或导语中含有该词的文章数。",
        "Articles whose headline or lead holds the word.",
    ),
    "word": ("关注词", "Word"),
    "last_day": ("最近 24 小时", "Last 24 hours"),
    "day_before": ("此前 24 小时", "The 24 hours before"),
    "matching": (
        "本报告涵盖标题或导语中含有全部检索词的存档文章。",
        "This covers the archived articles whose headline or lead holds all of these words.",
    ),
    "partly_archived": (
        "存档中只有其中 {:,} 篇，来源与文章列表均以此为限。",
        "The archive has only {:,} of them, and the sources and articles below are of those.",
    ),
    "summary": ("摘要", "Summary"),
    "of_last_day": ("依据最近 24 小时的文章", "From the articles of the last 24 hours"),
    "of_peak": ("依据热度最高时的文章", "From the articles of its hottest 24 hours"),
    "of_story": ("事件“{}”", "“{}”"),
    "first_report": ("首报", "First report"),
    "first_mention": ("最早提及检索词", "earliest with these words"),
    "day_sources": ("24 小时来源数", "Sources in 24 hours"),
    "volume": ("报道量", "Volume over time"),
    "per_hour": ("每小时篇数", "Articles an hour"),
    "per_hours": ("每 {} 小时篇数", "Articles per {} hours"),
    "per_day": ("每日篇数", "Articles a day"),
    "per_days": ("每 {} 日篇数", "Articles per {} days"),
    "highest": ("最高 {:,}（{}）", "peak {:,} ({})"),
    "course": ("事件脉络", "How it unfolded"),
    "stories": ("事件", "Stories"),
    "aspects": ("事件侧面", "Aspects"),
    "sources": ("来源", "Sources"),
    "first_of": ("按时间先后，列出前 {:,} 项，共 {:,} 项。", "The earliest {:,} of {:,}."),
    "posts": ("参与最多的帖子", "Leading posts"),
    "accounts": ("主要账号", "Leading accounts"),
    "articles": ("文章", "Articles"),
    "about": ("说明", "About"),
    "articles_shown": (
        "文章表只含 {:,} 篇，共 {:,} 篇。",
        "The sheet of articles has {:,} of {:,}.",
    ),
    "time": ("时间", "Time"),
    "rank": ("排名", "Rank"),
    "headline": ("标题", "Headline"),
    "lead": ("导语", "Lead"),
    "story": ("事件", "Story"),
    "story_id": ("事件编号", "Story id"),
    "article_id": ("文章编号", "Article id"),
    "change": ("较昨日", "Since yesterday"),
    "stage": ("阶段", "Stage"),
    "terms": ("热词", "Terms"),
    "heat": ("热度", "Heat"),
    "count": ("篇数", "Articles"),
    "day_count": ("24 小时篇数", "Articles in 24 hours"),
    "count_before": ("昨日此时篇数", "Same time yesterday"),
    "total": ("累计篇数", "Articles in all"),
    "matches": ("命中篇数", "With these words"),
    "first_listed": ("首次上榜", "First listed"),
    "source": ("来源", "Source"),
    "account": ("账号", "Account"),
    "followers": ("粉丝", "Followers"),
    "participants": ("参与数", "Participants"),
    "link": ("链接", "Link"),
    "peak_rows": (
        "已下榜事件的标题、热度与摘要取自其热度最高时。",
        "A story that has left the list has the headline, heat and summary of its hottest time.",
    ),
}


class Wording:
    """The phrases of one language, and times in one zone, for one channel's report."""

    def __init__(self, language: Language, at: datetime, channel: str = WHOLE_STREAM) -> None:
        self.language, self._at, self._channel = language, at, channel
        self.zone: tzinfo | None = at.tzinfo

    def __call__(self, name: str, *values: object) -> str:
        chinese, english, *singular = _PHRASES[name]
        if self.language == "zh":
            return chinese.format(*values)
        return singular[0] if singular and values == (1,) else english.format(*values)

    def title(self, name: str, subject: str) -> str:
        channel = "" if self._channel == WHOLE_STREAM else f" · {self._channel}"
        return self(name, subject) + channel

    def day(self, at: datetime) -> str:
        """The year is shown unless it is the report's own."""
        at = at.astimezone(self.zone)
        return f"{at:%m-%d}" if at.year == self._at.year else f"{at:%Y-%m-%d}"

    def time(self, at: datetime | None) -> str:
        return f"{self.day(at)} {at.astimezone(self.zone):%H:%M}" if at else ""

    @property
    def now(self) -> str:
        return f"{self._at:%Y-%m-%d %H:%M}"

    @property
    def zone_note(self) -> str:
        return self("times_in", f"UTC{self._at.isoformat()[19:]}".removesuffix("+00:00"))


def language_of(headlines: Iterable[str]) -> Language:
    """Return English if most headlines have no Chinese in them."""
    votes = [bool(_HAN.search(headline)) for headline in headlines]
    return "zh" if 2 * sum(votes) >= len(votes) else "en"
