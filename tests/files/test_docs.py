"""The examples in the pages on files are true."""

import json
import re
from pathlib import Path

import yaml

from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import check_choice, read_choices

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_printed_reading(cli, file):
    file(blocks("surveys.md", "csv")[0], "survey.csv")
    command, *printed, _ = blocks("surveys.md", "console")[0].splitlines()
    assert cli(*command.split()[2:]).stderr.splitlines() == printed


def test_the_corrected_reading(file):
    schema = yaml.safe_load(blocks("surveys.md", "yaml")[0]) | {
        "features": [{"name": "time", "type": "number"}],
        "facts": [{"name": "income", "type": "number"}],
    }
    rows = "".join(f"7,1,30,50,60,1,{code}\n" for code in range(4))
    choices = read_choices(file(f"ID,PURPOSE,INCOME,TRAIN_TT,CAR_TT,CAR_AV,CHOICE\n{rows}"), schema)
    assert [choice.chosen for choice in choices] == [None, 0, 1, "none"]
    assert (choices[0].person, choices[0].facts) == ("7", {"income": 30})


def test_the_choice_fits_the_schema(file):
    schema = load_schema(file(blocks("formats.md", "yaml")[0], "schema.yaml"))
    [record] = (json.loads(each) for each in blocks("formats.md", "json") if '"options"' in each)
    assert check_choice(record, schema).to_record() == record
