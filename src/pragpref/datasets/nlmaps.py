"""NLmaps, by Haas and Riezler (2016) and Lawrence and Riezler (2018). It is CC BY-NC-SA."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from pragpref.core.errors import InputError
from pragpref.datasets.downloads import data_file

_TASKS = 8


class Row(NamedTuple):
    """`german` is empty in version 2."""

    english: str
    query: str
    german: str = ""


def version_1(split: Literal["train", "test"] = "train", data_dir: Path | None = None) -> list[Row]:
    """Questions that people wrote, in English and German."""
    files = [data_file(f"nlmaps/nlmaps.{split}.{end}", data_dir) for end in ("en", "mrl", "de")]
    columns = [_lines(each) for each in files]
    if len(set(map(len, columns))) > 1:
        raise InputError("its .en, .de and .mrl files differ in length", source=files[0].parent)
    return list(map(Row, *columns))


def version_2(split: Literal["train", "dev"], data_dir: Path | None = None) -> list[Row]:
    """Mostly questions from templates. The copy's tasks are read as one set."""
    rows = []
    for task in range(_TASKS):
        file = data_file(f"nlmaps/v2/task{task}_{split}.tsv", data_dir)
        for line in _lines(file):
            question, _, spaced = line.partition("\t")
            rows.append(Row(question, _unspaced(spaced)))
    return rows


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").strip().split("\n")


def _unspaced(query: str) -> str:
    """The copy has spaces between tokens, and underscores for the spaces in names."""
    return re.sub(
        r"(?<=keyval\('name',)'.*?'(?=\))",
        lambda name: name[0].replace("_", " "),
        query.replace(" ", ""),
    )
