"""One story by hand: it is listed, takes over another, leaves the list, comes back and ends."""

from msgspec.structs import replace

from hotvent.analysis.records import Author
from hotvent.analysis.snapshots import Aspect, Period
from tests.web.made import alert, article, at, listing, topic_of

WATCHLISTS = [{"name": "航运", "words": ["货轮", "Maersk"]}]

FIRST = article("first", at(0, 25), "货轮撞上大桥", "大桥", source="江城晚报")
POST = article(
    "post",
    at(0, 40),
    "现场：大桥封闭",
    "大桥",
    source="微博",
    author=Author("目击者", 8000),
    participants=900,
)
RESCUE = article("rescue", at(1, 10), "大桥救援展开", "大桥", lead="Maersk 说，货轮已经靠岸。")
OIL = article("oil", at(1, 20), "江面出现油污", "油污")
REOPENED = article("reopened", at(49, 5), "大桥恢复通车", "大桥")
UNRELATED = article("unrelated", at(1, 30), "图书馆延长开放时间")

_RESCUE = Aspect(label=RESCUE.title, terms=["救援"], article_count=1, article_ids=[RESCUE.id])
_NEW = topic_of("大桥", [FIRST, POST], at(1), 4.0)
_GROWN = topic_of("大桥", [POST, FIRST, RESCUE], at(1), 6.0)
_HOTTEST = topic_of("大桥", [FIRST, POST, RESCUE, OIL], at(1), 9.0, aspects=[_RESCUE])
_BACK = topic_of("大桥", [REOPENED], at(1), 3.0)
_OIL = topic_of("油污", [OIL], at(2), 7.0)
_OTHER = topic_of("地铁", [article("metro", at(0), "地铁新线开通")], at(1), 8.0)
_MERGED = replace(_OIL, left_at=at(3), merged_into=_NEW.id, merged_at=at(3))
_WATCHED = replace(alert(at(2), _GROWN), kind="watch", terms=["货轮"], watchlists=["航运"])

TICKS = [
    listing(at(1), _OTHER, _NEW, articles=[FIRST, POST], alerts=[alert(at(1), _NEW)]),
    listing(at(2), _OTHER, _OIL, _GROWN, articles=[RESCUE, OIL, UNRELATED], alerts=[_WATCHED]),
    listing(
        at(3),
        _HOTTEST,
        _OTHER,
        ended=[_MERGED],
        alerts=[replace(alert(at(3), _HOTTEST), kind="escalation")],
    ),
    listing(at(5), _OTHER),
    listing(at(50), _OTHER, _BACK, articles=[REOPENED]),
    listing(at(51), _OTHER),
    listing(at(56), _OTHER, ended=[replace(_BACK, left_at=at(51), period=Period(at(0), at(51)))]),
]
WHOLE_LIFE = [FIRST, POST, RESCUE, OIL, REOPENED]
