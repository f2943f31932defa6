"""Sixteen days of fictional Chinese news, for the demo, the docs and the tests.

The city of 澜川, its outlets, its organisations and all that happens there are invented.
`scripts/sample/compose.py` writes the file.
"""

from pathlib import Path

from hotvent.config.channels import Channel

PATH = Path(__file__).with_name("news.jsonl")
"""Articles and engagement rows, sorted by time."""
CHANNELS = (
    Channel("交通", words=("交通", "路况", "车道", "地铁", "大桥", "汽车")),
    Channel("财经", sources=("云帆财讯",), words=("股价", "贷款", "公积金", "超市", "召回")),
    Channel("文教", words=("学校", "小学", "学生", "考古", "文物", "遗址", "图书馆", "文化馆")),
)
"""The demo's channels: transport, finance, and culture and education."""
