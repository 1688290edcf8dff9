import datetime
import io
import subprocess
import sys

import openpyxl
import pandas as pd
import polars as pl
import pytest

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_LINE_CHARACTERS, MAX_NESTING
from pragpref.files.options import ReadOptions
from pragpref.files.tables.rows import read_rows

CLEAN = [{"id": "007", "text": "café, “cheap”"}, {"id": "8", "text": "two\nlines"}]
CSV = 'id,text\n007,"café, “cheap”"\n8,"two\nlines"\n'
JSONL = '{"id": "007", "text": "café, “cheap”"}\n{"id": "8", "text": "two\\nlines"}\n'
ARRAY = f"[\n{JSONL.replace('}', '},', 1)}]"


def values(source, **options):
    return [row.values for row in read_rows(source, ReadOptions(**options))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", CSV),
        ("in.csv", 'id;text\r\n007;café, “cheap”\r\n;\r\n8;"two\nlines"'),
        ("in.csv", f"Survey export\nExported,2024-01-01\n\n{CSV}"),
        ("in.csv", 'sep=;\nid;text;\n007;café, “cheap”;\n8;"two\nlines";\n'),
        ("in.csv", 'id, text\n007, "café, “cheap”"\nid, text\n8, "two\nlines"\n'),
        ("in.TSV", 'id\ttext\r007\tcafé, “cheap”\r8\t"two\nlines"\r'),
        ("in.txt", CSV),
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
