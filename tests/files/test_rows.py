import datetime
import io
import subprocess
import sys

import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlwt

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_LINE_CHARACTERS, MAX_NESTING
from pragpref.files.options import ReadOptions
from pragpref.files.tables.rows import read_rows

CLEAN = [{"id": "007", "text": "très bon, “marché”"}, {"id": "8", "text": "two\nlines"}]
CSV = 'id,text\n007,"très bon, “marché”"\n8,"two\nlines"\n'
JSONL = '{"id": "007", "text": "très bon, “marché”"}\n{"id": "8", "text": "two\\nlines"}\n'
ARRAY = f"[\n{JSONL.replace('}', '},', 1)}]"


def values(source, **options):
    return [row.values for row in read_rows(source, ReadOptions(**options))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", CSV),
        ("in.csv", 'id;text\r\n007;très bon, “marché”\r\n;\r\n8;"two\nlines"'),
        ("in.csv", f"Survey export\nExported,2024-01-01\n\n{CSV}"),
        ("in.csv", 'sep=;\nid;text;\n007;très bon, “marché”;\n8;"two\nlines";\n'),
        ("in.csv", 'id, text\n007, "très bon, “marché”"\nid, text\n8, "two\nlines"\n'),
        ("in.TSV", 'id\ttext\r007\ttrès bon, “marché”\r8\t"two\nlines"\r'),
        ("in.txt", CSV),
        ("in.txt", f"```csv\n{CSV}```\n"),
        ("in.jsonl", JSONL.replace("\n", "\r\n\r\n")),
        ("in.jsonl", ARRAY),
        ("in.json", JSONL),
        ("in.json", ARRAY),
        ("in.json", f'{{"data": {ARRAY}}}'),
        ("in.json", JSONL.replace("{", "{\n")),
        ("in", JSONL),
    ],
)
def test_untidy_files_read_as_the_clean_one(file, name, content, encoding):
    assert values(file(content, name, encoding)) == CLEAN


@pytest.mark.parametrize("text", ["é", "дешево\u200b", "👍 !!! ???", "a\0b and more"])
def test_short_utf8_is_never_taken_for_another_encoding(file, text):
    assert values(file(f"id,text\n1,{text}\n")) == [{"id": "1", "text": text}]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_may_come_late(file, encoding):
    path = file(f"{'x' * 99}\n" * 6000 + "café\n", "in.txt", encoding)
    assert values(path)[-1] == {"text": "café"}


def test_other_encodings_need_the_flag(file):
    path = file("id,text\n1,cheap\n", encoding="utf-16-le")
    with pytest.raises(InputError, match="--encoding"):
        values(path)
    assert values(path, encoding="utf-16-le") == [{"id": "1", "text": "cheap"}]


def test_rows_are_numbered_by_their_line(file):
    assert [row.number for row in read_rows(file(f"Title\n\n{CSV}\n9,x\n"))] == [4, 5, 8]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("in.csv", "id,text\n1\n", [{"id": "1", "text": ""}]),
        ("in.csv", "text\ncheap, light\nred\n", [{"text": "cheap, light"}, {"text": "red"}]),
        ("in.csv", ",text\n0,red\n", [{"column_1": "0", "text": "red"}]),
        ("in.csv", "size,kind\n1,text\n", [{"size": "1", "kind": "text"}]),
        ("in.tsv", 'id\ttext\n1\t"Cheap" wins\n', [{"id": "1", "text": '"Cheap" wins'}]),
        ("in.jsonl", '{"text": NaN}\n"red"\n', [{"text": None}, {"text": "red"}]),
        ("in.jsonl", '{"a": "NaN}{\t", "b": -Infinity}', [{"a": "NaN}{\t", "b": None}]),
        ("in.jsonl", r'"\ud83d\ude00 \\ud83d \ud83d"', [{"text": "😀 \\ud83d \ufffd"}]),
        ("in.json", '[\n{"a": NaN}]\n[{"a": "]["}]', [{"a": None}, {"a": "]["}]),
        ("in.txt", "[sic] a, b\n\nc\n", [{"text": "[sic] a, b"}, {"text": "c"}]),
        ("in.csv", 'text,mask\n[1],"[0, 1]"\n', [{"text": "[1]", "mask": [0, 1]}]),
    ],
)
def test_odd_but_clear_files(file, name, content, expected):
    assert values(file(content, name)) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "id,text,text\n1,a,b\n", "row 1: more than one column is named 'text'"),
        ("in.csv", "id,text\n1,a\n2,b,c\n", "row 3: it has 3 cells but the header has 2"),
        ("in.csv", 'id,text\n1,a\n2,"open\n3,b\n', "row 3: a cell opens with a double quote"),
        ("in.csv", 'id,text\n1,"open\n2,"b"\n', "row 2: a cell opens with a double quote"),
        ("in.jsonl", '{"text": "a"}\n\n{"text": \n', "row 3: this is not valid JSON"),
        ("in.json", '[\n{"text": "a"},\n{oops}]', "row 3: this is not valid JSON"),
        ("in.json", '{\n"a": NaN}\n{\n"a": }', "row 4: this is not valid JSON"),
        ("in.jsonl", '{"text": "a"}\n[1]\n', "row 2: a row must be an object"),
        ("in.xlsx", "id,text\n", "not a readable workbook"),
        ("in.parquet", "id,text\n", "not a readable Parquet file"),
    ],
)
def test_broken_files_name_the_row_and_the_cause(file, name, content, message):
    with pytest.raises(InputError, match=message):
        values(file(content, name))


@pytest.mark.parametrize("name", ["in.jsonl", "in.json"])
@pytest.mark.parametrize("depth", [MAX_NESTING, 100_000])
def test_nesting_is_limited(file, name, depth):
    assert values(file(f'{{"a": {"[" * (MAX_NESTING - 1)}{"]" * (MAX_NESTING - 1)}}}', name))
    with pytest.raises(InputError, match="nested deeper"):
        values(file(f'{{"a": {"[" * depth}{"]" * depth}}}', name))


def test_line_length_is_limited(file):
    with pytest.raises(InputError, match="row 2: the line is longer"):
        values(file("a\n" + "x" * (MAX_LINE_CHARACTERS + 1), "in.txt"))


def test_missing_file_and_missing_column(file):
    with pytest.raises(InputError, match=r"absent\.csv: cannot be read"):
        read_rows("absent.csv")
    with pytest.raises(InputError, match="no column is named 'Why'; it has 'id', 'text'"):
        values(file(CSV), text_column="Why")


def test_workbook(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Answers")
    for row in [], ["Title"], ["id", "when", "x"], ["007", datetime.date(2024, 3, 1), 1 / 3], [8]:
        sheet.append(row)
    path = tmp_path / "in.xlsx"
    book.save(path)

    first, second = read_rows(path)

    assert first == (4, {"id": "007", "when": "2024-03-01 00:00:00", "x": str(1 / 3)})
    assert second == (5, {"id": "8", "when": "", "x": ""})
    assert "reading 'Answers'" in caplog.text
    assert values(path, sheet="Sheet") == []
    with pytest.raises(InputError, match="no sheet is named 'x'"):
        values(path, sheet="x")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_data_frames(frame):
    table = frame({"id": [1, 2], "x": [0.5, float("nan")]})
    assert values(table) == [{"id": 1, "x": 0.5}, {"id": 2, "x": None}]


@pytest.mark.parametrize("content", [CSV, JSONL, ARRAY])
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode("utf-16"))))
    assert values("-") == CLEAN


def test_a_pipe_streams_without_polars():
    script = (
        "import sys; from pragpref.files.tables import output, rows;"
        "output.write_rows(row.values for row in rows.read_rows('-'));"
        "sys.exit('polars' in sys.modules)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        for text in ("cheap", "café"):
            print(text, file=process.stdin, flush=True)
            assert process.stdout.readline() == f'{{"text": "{text}"}}\n'
    assert process.returncode == 0


def test_a_text_cannot_pose_as_the_header_of_another_delimiter(file):
    assert values(file('id,text\n1,"a\ntext\nb"\n')) == [{"id": "1", "text": "a\ntext\nb"}]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Дешево и без пересадок", "cp1251"),
        ("安くて軽いから", "cp932"),
        ("价格便宜而且很轻", "gb18030"),
    ],
)
def test_a_code_page_is_detected_and_named(file, caplog, text, encoding):
    content = f"id,text\n2,{text}\n"
    assert values(file(content, encoding=encoding))[-1]["text"] == text
    assert encoding[-3:] in caplog.text.rpartition("read as")[2]
    assert "--encoding" in caplog.text


def test_a_stray_byte_never_passes_in_silence(file, caplog):
    mixed = "id,text\n1,I don’t want it\n".encode() + "2,café\n".encode("cp1252")
    values(file(mixed))
    assert "read as" in caplog.text
    late = "é\n".encode() + b"x" * 5_000_000 + b"\n" + b"caf\xe9\n"
    with pytest.raises(InputError, match=r"row 3: this is not utf-8 text.*--encoding"):
        values(file(late, "in.txt"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.jsonl", '{"id": "1"}\n{"id": "2\n{"id": "3"}\n'),
        ("in.jsonl", '{"id": "1"}\n[2]\n{"id": "3"}\n'),
        ("in.csv", "id,text\n2,a,b\n1,a\n3,a\n"),
    ],
)
def test_a_broken_row_can_be_left_out(file, caplog, name, content):
    assert [row["id"] for row in values(file(content, name), skip_invalid=True)] == ["1", "3"]
    assert "row 2: " in caplog.text


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Respondent ID,Q1,Q2\n,Response,Open-Ended Response", ["Respondent ID", "Q1", "Q2"]),
        ("id,price,weight\nnumber,in euros,in kg", ["id", "price", "weight"]),
        ("id,price,weight\n-,$,-", ["id", "price", "weight"]),
        ("id,price,weight\n,$,", ["id", "price", "weight"]),
        ("id,Price,\n,A,B", ["id", "Price A", "Price B"]),
        (",Option A,Option B\nid,price,price", ["id", "Option A price", "Option B price"]),
    ],
)
def test_a_header_of_two_rows(file, top, names):
    expected = [dict(zip(names, cells, strict=True)) for cells in ("123", "456")]
    assert values(file(f"{top}\n1,2,3\n4,5,6\n")) == expected


@pytest.mark.parametrize("last", ["Total,3,", "Grand Total:,3,", "Mean,1.5,", ",Summe,"])
def test_a_row_of_totals_is_left_out(file, caplog, last):
    assert len(values(file(f"id,price,chosen\n1,1,A\n2,2,B\n{last}\n"))) == 2
    assert "row 4" in caplog.text


@pytest.mark.parametrize("content", ["text,id\ngood,1\ntotal,2\n", "size,id\nbig,1\naverage,2\n"])
def test_a_value_that_sounds_like_a_total_stays(file, content):
    assert len(values(file(content))) == 2


def test_ascii_needs_no_warning(file, caplog):
    values(file("id,text\n" + "1,the price is lower\n" * 50))
    assert not caplog.text


def test_an_old_workbook(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("Cover").write(0, 0, "Read me first")
    sheet = book.add_sheet("Answers")
    for at, row in enumerate([["id", "x", "ok", "when"], ["007", 1 / 3, True], [8]]):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    sheet.write(1, 3, datetime.date(2024, 3, 1), xlwt.easyxf(num_format_str="YYYY-MM-DD"))
    book.save(path := tmp_path / "in.xls")
    assert values(path) == [
        {"id": "007", "x": str(1 / 3), "ok": "true", "when": "2024-03-01 00:00:00"},
        {"id": "8", "x": "", "ok": "", "when": ""},
    ]
    path.write_bytes(path.read_bytes()[:1500])
    with pytest.raises(InputError, match="not a readable workbook"):
        values(path)


@pytest.mark.parametrize("name", ["in.sav", "in.dta"])
def test_spss_and_stata_files(tmp_path, monkeypatch, name):
    spss = name.endswith("sav")
    table = pd.DataFrame({"brand": [1, 2, 1], "trust": [1, 4, 98], "why": ["café", "", "x"]})
    labels = {"brand": {1: "Acme", 2: "Bolt"}, "trust": {1: "Not at all", 98: "Refused"}}
    table["age"] = [30, -5 if spss else "a", 41]
    missing = {"missing_ranges": {"age": [-5]}} if spss else {"missing_user_values": {"age": ["a"]}}
    write = pyreadstat.write_sav if spss else pyreadstat.write_dta
    write(table, tmp_path / name, variable_value_labels=labels, **missing)
    assert values(name) == [
        {"brand": "Acme", "trust": 1, "why": "café", "age": 30},
        {"brand": "Bolt", "trust": 4, "why": None, "age": None},
        {"brand": "Acme", "trust": None, "why": "x", "age": 41},
    ]
    monkeypatch.setattr("pragpref.files.tables.statistical.MAX_SHEET_CELLS", 11)
    with pytest.raises(InputError, match="limit of 11 cells"):
        values(name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:200])
    with pytest.raises(InputError, match="not a readable S"):
        values(name)
