import csv
import gzip
import io
import json
from contextlib import suppress
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hotvent.analysis.records import Article, Engagement, Tombstone
from hotvent.config.errors import HotventError
from hotvent.config.settings import Settings
from hotvent.streams.decoding.objects import MAX_BYTES
from hotvent.streams.files.reading import read_documents
from hotvent.streams.files.sorting import in_order

HEADER = ["编号", "标题", "正文", "发布时间", "评论数"]
ROWS = [
    ["4533033384920123", '大桥; "封闭"', "第一段,\n第二段", "2020/8/1 9:05", "1,234"],
    ["4533033384920124", "地铁开通", "", "2020/8/1 10:00", "1.2万"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = [
    Article(
        id=row[0],
        title=row[1],
        text=row[2],
        published_at=datetime.fromisoformat(f"2020-08-01T{clock}+08:00"),
        participants=count,
    )
    for row, clock, count in zip(ROWS, ["09:05", "10:00"], [1234, 12_000], strict=True)
]
LINES = "".join(json.dumps(fields, ensure_ascii=False) + "\n" for fields in OBJECTS)


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def post(day, **more):
    return json.dumps({"id": day, "text": "文", "published_at": day} | more) + "\n"


TABLE = delimited([HEADER, *ROWS])
TYPED = [
    [int(a.id), a.title, a.text, a.published_at.replace(tzinfo=None), a.participants] for a in CLEAN
]
FORMS = {
    "lines": LINES,
    "lines from Windows": "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"),
    "array": json.dumps(OBJECTS[::-1]),
    "indented array": json.dumps(OBJECTS, indent=2),
    "indented objects": "\n".join(json.dumps(fields, indent=2) for fields in OBJECTS),
    "csv": TABLE,
    "csv with a BOM": "\ufeff" + TABLE,
    "csv with CR": delimited([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "tsv": delimited([HEADER, *ROWS], delimiter="\t"),
    "semicolons": "sep=;\n" + delimited([HEADER, *ROWS], delimiter=";"),
    "title rows": delimited([["标题", "八月新闻"], [], HEADER, ROWS[0], [""] * 5, HEADER, ROWS[1]]),
    "xlsx": workbook([["说明"]], [["八月新闻"], [], HEADER, ROWS[0], [], ROWS[1]]),
    "xlsx with typed cells on two sheets": workbook([HEADER, TYPED[0]], [HEADER, TYPED[1]]),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_records(read, form, pack):
    content = FORMS[form]
    assert read(pack(content.encode() if isinstance(content, str) else content)) == (CLEAN, [])


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
@pytest.mark.parametrize("text", [TABLE, f"[{json.dumps(OBJECTS, ensure_ascii=False)[1:]}"])
def test_another_encoding_must_be_named(read, text, encoding):
    with pytest.raises(HotventError, match=f"input:1: .*--encoding {encoding}"):
        read(text.encode(encoding))
    assert read(text.encode(encoding), settings={"input.encoding": encoding}) == (CLEAN, [])


def test_a_wrong_encoding_is_reported_at_its_line(read):
    with pytest.raises(HotventError, match="input:3: the text is not gb18030"):
        read(LINES.encode("gb18030") + b"\xff\xff\n", settings={"input.encoding": "gb18030"})


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("oops\n" + LINES, 1, "not JSON"),
        pytest.param(
            LINES.replace("\n", "\n" + "x" * 3 * MAX_BYTES + "\n", 1), 2, "4 MiB", id="long"
        ),
        (json.dumps([OBJECTS[0], {}, OBJECTS[1]], indent=1), 9, "no title or text"),
        (json.dumps(OBJECTS)[:-1] + ',\n{"a": ', 2, "the rest is unread"),
        (TABLE + "9,题,文,昨天,1", 5, "'昨天' is not a date"),
        (TABLE + "9,题,一,二,2020/8/1,1", 5, "more cells than the header"),
        (workbook([[], [None, *HEADER], [None, 9], *([None, *row] for row in ROWS)]), 3, "empty"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_record_is_reported_with_its_line_and_the_rest_is_read(read, content, line, cause):
    records, (problem,) = read(content)
    assert (records, problem.line) == (CLEAN, line)
    assert cause in problem.cause


def test_a_stray_quote_swallows_no_other_row(read):
    records, problems = read(
        'title\tdate\n"Open\t2020-08-01\nB\t2020-08-02\n"C" wins\t2020-08-03\n'
    )
    assert ([record.title for record in records], problems) == (['"Open', "B", '"C" wins'], [])


def test_an_array_longer_than_any_buffer(read):
    posts = [{"id": n, "text": "桥]}," * 40, "date": 1596243900 + n} for n in range(3000)]
    records, problems = read(json.dumps([*posts, {}], ensure_ascii=False, indent=0))
    assert [record.id for record in records] == [str(n) for n in range(3000)]
    assert [problem.line for problem in problems] == [2 + 5 * 3000]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("甲,乙\n1,2\n", "input:1: no column of '甲,乙'.*input.fields.text"),
        ("\n标题,乙\n1,2\n", "input:2: .*input.fields.published_at"),
        (workbook([["标题", "乙"], [1, 2]]), "input.fields.published_at"),
        (gzip.compress(LINES.encode())[:-20], "damaged gzip"),
        (FORMS["xlsx"][:500], "not a workbook"),
        (b"PAR1\x15\x04", "Parquet"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(HotventError, match=message):
        read(content)


def test_mapped_columns_make_a_header(read):
    mapping = {"input.fields.text": "甲", "input.fields.published_at": "乙"}
    (record,), _ = read("说明\n甲;乙\n文;2020-08-01\n", settings=mapping)
    assert record.text == "文"


def test_a_lone_date_is_set_aside_but_a_gap_is_fine(read):
    days = ["2002-08-01", "2020-08-01", "2020-08-13", "2020-10-01", "2021-01-01", "2021-01-02"]
    count = json.dumps({"id": "a", "observed_at": "2030-01-01", "likes": 1})
    records, problems = read("".join(map(post, days)) + count)
    assert [record.id for record in records] == [*days[1:3], *days[4:]]
    assert [(p.line, p.harmless) for p in problems] == [(1, False), (4, False), (7, True)]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (["2099-12-31"] * 2, 1),
        (["2099-12-30", "2099-12-31"] * 9, 3),
        (["2001-01-01"] * 3, 60),
        (["2024-12-31"] * 2, 60),
    ],
)
def test_placeholder_dates_do_not_vouch_for_each_other(read, wrong, right):
    records, problems = read("".join(map(post, [*wrong, *["2020-08-01"] * right])))
    assert [record.id for record in records] == ["2020-08-01"] * right
    assert [problem.harmless for problem in problems] == [False] * len(wrong)


def test_a_made_stream_may_lie_in_the_future(read):
    records, problems = read("".join(map(post, ["2099-01-01", "2099-01-03", "2099-01-05"])))
    assert (len(records), problems) == (3, [])


def test_dates_that_are_all_far_apart_are_all_kept(read):
    records, problems = read(post("2020-01-01") + post("2020-06-01"))
    assert (len(records), problems) == (2, [])


@given(st.lists(st.integers(0, 30), max_size=300), st.integers(1, 40_000))
def test_sorting_through_the_disk_is_stable_and_loses_nothing(times, run_characters):
    entries = []
    for line, time in enumerate(times):
        at, name = datetime.fromtimestamp(time, UTC), str(line)
        kinds = (
            Article(id=name, text="文", published_at=at),
            Engagement(name, at, 1),
            Tombstone(name, at),
        )
        entries.append((time, "文件", line, kinds[line % 3]))
    assert list(in_order(entries, run_characters)) == sorted(entries, key=lambda entry: entry[0])


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", "大桥封闭\r\n\r\n正文, 一\r\n二\r\n", [("大桥封闭", "正文, 一\n二")]),
        ("a", "Summary\nA ship hit it.", [("", "Summary\nA ship hit it.")]),
        ("a.csv", "text\n一\n二\n", [("", "一"), ("", "二")]),
        ("a", "id,text\n1,一\n", [("", "一")]),
        ("a", '{"title": "题"}\n{"id": 1, "observed_at": 1596243900, "likes": 1}', [("题", "")]),
    ],
)
def test_documents_need_no_dates(tmp_path, name, content, texts):
    (tmp_path / name).write_bytes(content.encode())
    documents = read_documents([tmp_path / name], Settings(), pytest.fail)
    assert [(document.title, document.text) for document in documents] == texts


ENVELOPE = json.dumps(
    {"topic": "t", "partition": 0, "offset": 1, "ts": 1596243900000, "key": "k"}
    | {"headers": ["hotvent.tick", None], "payload": json.dumps(OBJECTS[0])}
)
SEEDS = [form.encode() if isinstance(form, str) else form for form in [*FORMS.values(), ENVELOPE]]


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(SEEDS), st.floats(0, 1), st.integers(0, 20), st.binary(max_size=8))
def test_any_damage_gives_records_or_a_named_error(read, seed, place, cut, junk):
    start = int(place * len(seed))
    with suppress(HotventError):
        records, problems = read(seed[:start] + junk + seed[start + cut :])
        assert all(record.id and record.time > 0 for record in records)
        assert all(problem.cause for problem in problems)


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "padding", [0, MAX_BYTES // 5, MAX_BYTES // 2], ids=["small", "large", "larger"]
)
def test_articles_wrapped_in_an_answer_are_read(read, indent, padding):
    rows = [row | {"备注": "注" * (padding // 2)} for row in OBJECTS * 2]
    answer = {"message": "ok", "timestamp": 1596243900, "data": {"list": rows, "total": 4}}
    records, problems = read(json.dumps(answer, indent=indent, ensure_ascii=False))
    assert (records, problems) == ([CLEAN[0], CLEAN[0], CLEAN[1], CLEAN[1]], [])


def test_each_saved_page_is_unwrapped_but_no_article(read):
    pages = [{"articles": OBJECTS[:1]}, OBJECTS[1] | {"items": OBJECTS}]
    assert read("\n".join(map(json.dumps, pages))) == (CLEAN, [])
    assert read('{"articles": [\n' + ",\n".join(map(json.dumps, OBJECTS)) + "\n]}") == (CLEAN, [])


def test_a_second_list_after_a_large_one_is_not_dropped_in_silence(read):
    rows = [row | {"note": "x" * (MAX_BYTES // 2)} for row in OBJECTS]
    records, (problem,) = read(json.dumps({"articles": rows, "posts": OBJECTS}))
    assert records == CLEAN
    assert "JSON Lines" in problem.cause


@pytest.mark.parametrize("link", ["点击查看", "无", "NULL", "http://www.news.example/"])
def test_a_link_that_every_row_shares_merges_no_articles(read, link):
    records, _ = read(f"标题,时间,链接\n甲,2020-08-01,{link}\n乙,2020-08-01,{link}")
    assert len({record.id for record in records}) == 2


def test_the_nulls_of_a_database_export_are_empty_cells(read):
    (article,), _ = read("标题,正文,时间,评论数,来源\n甲,NULL,'2020-08-01,\\N,nan")
    assert (article.text, article.participants, article.source) == ("", None, "")


@pytest.mark.parametrize("clock", ["下午3:05", "15点05分", "15：05", "3:05 pm"])
def test_a_time_of_day_in_a_column_of_its_own(read, clock):
    (article,), _ = read(f"标题,发布日期,发布时间\n甲,2020年8月1日,{clock}")
    assert str(article.published_at) == "2020-08-01 15:05:00+08:00"


def test_a_sheet_of_undated_articles_is_reported(read):
    undated = [["标题", "见报"], ["甲", "2020-08-01"]]
    records, (problem,) = read(workbook([HEADER, *ROWS], undated, [["说明"], ["仅供内部使用"]]))
    assert records == CLEAN
    assert "input.fields.published_at" in problem.cause


def test_a_date_merged_down_several_rows_dates_each(read):
    book, content = openpyxl.Workbook(), io.BytesIO()
    rows = [[], ["八月"], ["日期", "标题"], ["2020/8/1", "甲"], [None, "乙"], [None, "丙"]]
    for row in rows:
        book.active.append([None, *row])
    for cells in ("B2:C2", "B4:B5", "A1:A3"):
        book.active.merge_cells(cells)
    book.save(content)
    records, (problem,) = read(content.getvalue())
    assert [(record.title, record.published_at.day) for record in records] == [("甲", 1), ("乙", 1)]
    assert problem.line == 6


def test_a_sentence_that_lists_the_names_of_fields_is_no_header(tmp_path):
    text = "编辑须知\n发稿前要核对，内容，来源，都不能有错"
    (path := tmp_path / "note.txt").write_text(text, encoding="utf-8")
    assert [document.text for document in read_documents([path], Settings(), print)] == [text]


@pytest.mark.parametrize(
    ("text", "named", "saved"), [("恒生在這裏", "big5", "cp950"), ("朱镕基", "gb2312", "gbk")]
)
def test_a_named_encoding_is_as_wide_as_programs_save_it(read, text, named, saved):
    content = f"title,date\n{text},2020-08-01\n".encode(saved)
    assert read(content, settings={"input.encoding": named})[0][0].title == text


def with_a_cell_at(place, hidden=False, value="x"):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("二")):
        sheet.append(HEADER)
        sheet.append(ROWS[0])
    sheet[place].value, sheet[place].number_format = value, "0.00"
    sheet.sheet_state = "hidden" if hidden else "visible"
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("place", ["CL1048576", "XFD5000", "XFD1048576"])
def test_a_stray_cell_is_named_before_it_takes_gigabytes(read, place):
    with pytest.raises(HotventError, match=rf"\[二\]: a stray cell .* {place}"):
        read(with_a_cell_at(place))
    assert len(read(with_a_cell_at(place, hidden=True))[0]) == 1
    assert len(read(with_a_cell_at(place, value=None))[0]) == 2
