import json

import openpyxl
import pytest

from pragpref import draft_schema
from pragpref.core.errors import InputError
from pragpref.files.surveys.choices import read_choices

A = {"price": "$1,200", "Weight (kg)": 1.5, "touch": True, "finish": "Silver"}
B = {"price": "$900", "Weight (kg)": 2, "touch": False, "finish": "black"}
CELLS = '"$1,200",1.5,yes,Silver', "$900,2,no,black"


def wide(form, labels):
    return ",".join(form.format(label, name) for label in labels for name in A)


@pytest.mark.parametrize(
    "content",
    [
        f"Date,age,{wide('{0}_{1}', 'ab')},chosen,why\n2024-01-01,30,{','.join(CELLS)},A,cheap",
        f"{wide('{1} {0}', '12')},price_choice\n{','.join(CELLS)},2",
        f"{wide('{0}_{1}', ['chosen', 'rejected'])}\n{','.join(CELLS)}",
        f"id,respondent,option,{','.join(A)},chosen,reason,sent\n"
        f"1,p,A,{CELLS[0]},1,cheap,2024-01-01\n1,p,B,{CELLS[1]},0,cheap,2024-01-02",
        json.dumps({"id": 1, "options": [A, B], "chosen": 0}),
        json.dumps({"chosen": A, "rejected": B}),
    ],
)
def test_every_layout_gives_a_schema_that_reads_it(file, content):
    path = file(content, "laptops.txt")
    schema = draft_schema(path)
    assert [(f.name, f.type, f.unit, f.values) for f in schema.features] == [
        ("price", "number", "USD", ()),
        ("weight", "number", "kg", ()),
        ("touch", "boolean", None, ()),
        ("finish", "category", None, ("black", "Silver")),
    ]
    (choice,) = read_choices(path, schema)
    assert choice.options[0] == {"price": 1200, "weight": 1.5, "touch": True, "finish": "Silver"}


def test_a_list_of_options(file, caplog):
    path = file(
        "Name,sku_id,ram,vitamin_a,vitamin_c,os_mac,os_linux,wifi,parking\n"
        "X,1,8 GB,3,4,1,0,1,None\nY,2,16GB,5,6,0,1,0,street\nZ,3,8 GB,7,8,0,1,1,STREET\n"
    )
    schema = draft_schema(path)
    assert schema.names == (
        "ram",
        "vitamin_a",
        "vitamin_c",
        "os_mac",
        "os_linux",
        "wifi",
        "parking",
    )
    assert schema.by_name["ram"].unit == "GB"
    assert schema.by_name["parking"].values == ("None", "street")
    assert schema.exclusive == {"os": ("os_mac", "os_linux")}
    assert "'Name', 'sku_id'" in caplog.text


def test_a_stray_cell_does_not_turn_numbers_into_a_category(caplog):
    schema = draft_schema([{"price": cell} for cell in [*range(2, 12), "about 3"]])
    assert schema.features[0].type == "number"
    assert "price is 'about 3'" in caplog.text


@pytest.mark.parametrize("stray", ["#DIV/0!", "inf", "about 900"])
def test_nor_does_it_where_the_numbers_have_few_levels(caplog, stray):
    schema = draft_schema([{"price": cell} for cell in [*[650, 900, 1250] * 8, stray]])
    assert schema.features[0].type == "number"
    assert f"price is '{stray}'" in caplog.text


def test_a_word_that_recurs_among_numbers_is_a_level():
    schema = draft_schema([{"data": cell} for cell in [5, 20, 50, "unlimited"] * 8])
    assert schema.features[0].values == ("5", "20", "50", "unlimited")


def test_a_cover_sheet_is_passed_over_whatever_the_headers():
    book = openpyxl.Workbook()
    book.active.append(["Exported on", "Monday"])
    data = book.create_sheet("Data")
    for row in [["rent", "rooms"], *([700 + number, number % 4] for number in range(20))]:
        data.append(row)
    book.save("flats.xlsx")
    assert list(draft_schema("flats.xlsx").names) == ["rent", "rooms"]


def test_a_file_without_features(file):
    with pytest.raises(InputError, match="found no features among the columns 'id', 'text'"):
        draft_schema(file("id,text\n1,cheap\n"))
