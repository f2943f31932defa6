"""Small made-up streams: routine chatter, and stories to plant in it."""

import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from hotvent import Article, Engagement, load_settings
from hotvent.analysis.detector import Detector
from hotvent.analysis.grid import tick_after
from hotvent.analysis.segmenter import Segmenter

START = datetime(2026, 3, 1, tzinfo=ZoneInfo("Asia/Shanghai"))
_EVERYDAY = """
天气 市场 学校 医院 公园 交通 企业 农业 旅游 文化 体育 科技 社区 银行 价格 会议 项目 服务
居民 游客 学生 教师 工人 农民 医生 专家 志愿者 图书馆 博物馆 餐厅 商场 道路 河流 森林 电影
音乐 比赛 培训 展览 招聘 绿化 供水 供电 快递 公交 停车 养老 保险 蔬菜 水果 茶叶 花卉 钢铁
纺织 家具 玩具 软件 芯片 港口 机场 车站 酒店 剧院 广场 工厂 仓库 牧场 渔业 矿山 电站 水库
灯光 书法 绘画 舞蹈 象棋 游泳 跑步 登山
"""
EVERYDAY = _EVERYDAY.split()
DETAILS = {
    "flood": "洪水 决堤 转移 沙袋 堤坝 暴涨 淹没 抢险 水位 冲锋舟 村庄 物资 警戒 封堵",
    "poison": "中毒 昏迷 抢救 毒物 化验 转院 专机 茶水 病房 家属 反对派 航班 迫降 血样",
    "launch": "火箭 发射 卫星 轨道 点火 升空 探测器 载荷 分离 测控 燃料 入轨 塔架 倒计时",
}


def when(days=0, hours=0, minutes=0):
    return START + timedelta(days=days, hours=hours, minutes=minutes)


def chatter(days, first=0, per_day=24, sources=6, participants=None):
    """Everyday words, each about equally often every day, in ever new combinations."""
    for day in range(first, first + days):
        rng = random.Random(day)
        deck = [word for _ in range(per_day) for word in rng.sample(EVERYDAY, len(EVERYDAY))]
        for number in range(per_day):
            words = deck[16 * number : 16 * number + 16]
            yield Article(
                id=f"chatter-{day}-{number}",
                title="，".join(words[:4]),
                text="，".join(words[4:]),
                published_at=when(day, minutes=number * 1440 // per_day),
                source=f"outlet-{number % sources}" if sources else "",
                participants=participants,
            )


def story(name, kind, start, count=6, sources=6, participants=None, tag=""):
    """Articles that share a name and some details, one every ten minutes."""
    for number in range(count):
        rng = random.Random(f"{kind}/{tag}/{number}")
        details = rng.sample(DETAILS[kind].split(), 8)
        yield Article(
            id=f"{kind}{tag}-{number}",
            title=f"{name}，{details[0]}",
            text="，".join([name, *details[1:], name, *rng.sample(EVERYDAY, 6)]) + "。",
            published_at=start + timedelta(minutes=10 * number),
            source=f"outlet-{number % sources}" if sources else "",
            participants=participants,
        )


def count(article_id, at, participants):
    return Engagement(article_id, at, participants)


def settings(**overrides):
    named = {name.replace("__", "."): value for name, value in overrides.items()}
    return load_settings(overrides={"every": "1h", **named})


def detect(*records, until=None, **overrides):
    """Return the detector after all the records, and its ticks."""
    config = settings(**overrides)
    detector = Detector(config)
    detector.add(Segmenter(config).rows(records))
    last = tick_after(max(record.time for record in records), config.every, config.zone)
    return detector, list(detector.advance(int(until.timestamp()) if until else last))


def last_tick(*records, **options):
    return detect(*records, **options)[1][-1]


def names(tick):
    return [term.term for term in tick.terms.terms]


def topic_of(tick, article_id):
    return next((topic for topic in tick.topics.topics if article_id in topic.article_ids), None)
