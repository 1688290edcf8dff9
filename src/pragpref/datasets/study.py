"""The answers of the participants in the mushroom study of Peng et al. (2024)."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import fastexcel

from pragpref.core.choice import Choice, Option, Pick
from pragpref.core.errors import InputError
from pragpref.datasets.downloads import data_file
from pragpref.datasets.mushrooms import mushrooms_schema

_WORKBOOKS = {"choices": "rlhf", "features": "featpref", "reasons": "featprefpragmatic"}
ROLES, _SAMPLES = 6, 5
QUESTIONS = ("challenging", "could communicate", "easy to describe", "frustrated")
# A timestamp, consent and two ids, which identify people.
_PRIVATE_COLUMNS = 4
# The form lists the features in another order than the data does. The participants who wrote out
# a mushroom's six scores show which.
_FORM_ORDER = ("texture", "color", "shape", "smell", "size", "weight")

_Cells = Sequence[str]


@dataclass(frozen=True)
class Condition:
    """What one group of participants gave.

    `answers` has a list per role (the reward that people were shown), with ids of the form
    `participant.question`, from 1. `ratings` has a list per survey question. `counts` says how
    many cells were used, and why the others were not.
    """

    answers: list[list[Choice]]
    ratings: list[list[int]]
    counts: Counter[str]


def load_study(data_dir: Path | None = None) -> dict[str, Condition]:
    """The three conditions: `choices` alone, with `features` compared, and with `reasons`."""
    pairs = _read_pairs(
        data_file("mushroom-study/mushroom_features_groundtruthRewards.csv", data_dir)
    )
    return {
        name: _read_condition(
            name, data_file(f"mushroom-study/0results-{stem}.xlsx", data_dir), pairs
        )
        for name, stem in _WORKBOOKS.items()
    }


def _read_pairs(path: Path) -> list[list[Option]]:
    """The two mushrooms of each question. A row is an id, then twice 18 flags and a reward."""
    features = mushrooms_schema().features

    def mushroom(flags: _Cells) -> Option:
        return {
            feature.name: feature.values[flags[3 * place : 3 * place + 3].index("1")]
            for place, feature in enumerate(features)
        }

    try:
        rows = {row[0]: row for row in csv.reader(path.read_text("utf-8").splitlines()) if row}
        return [
            [mushroom(row[1:19]), mushroom(row[20:38])]
            for role, sample in _questions()
            for row in [rows[f"{role}{sample}1/{role}{sample}2"]]
        ]
    except (KeyError, ValueError, csv.Error):
        raise _damaged(path) from None


def _questions() -> list[tuple[int, int]]:
    return [(role, sample) for role in range(1, ROLES + 1) for sample in range(1, _SAMPLES + 1)]


def _damaged(path: Path) -> InputError:
    return InputError("not the study's file. Run `pragpref data fetch` to replace it", source=path)


def _read_condition(name: str, path: Path, pairs: list[list[Option]]) -> Condition:
    try:
        sheet = fastexcel.read_excel(path).load_sheet(0, header_row=None, dtypes="string")
        rows = [row[_PRIVATE_COLUMNS:] for row in sheet.to_polars().fill_null("").rows()]
        # The last row holds averages.
        header, *people, _ = rows
        columns = [header.index(f"Role {role} sample {sample}") for role, sample in _questions()]
    except (fastexcel.FastExcelError, ValueError):
        raise _damaged(path) from None

    condition = Condition([[] for _ in range(ROLES)], [[] for _ in QUESTIONS], Counter())
    for person, cells in enumerate(people, 1):
        condition.counts["participants"] += 1
        # What a condition adds to a choice stands in the next column.
        extras = [cells[column + 1].strip() for column in columns]
        for question, column in enumerate(columns):
            picked = re.match(r"\s*mushroom ([12])\b", cells[column], re.IGNORECASE)
            condition.counts["choices" if picked else "no choice"] += 1
            picks = None
            if name == "features":
                notation, picks = read_feature_choices(extras[question], extras)
                condition.counts[f"feature answers: {notation}"] += 1
            answer = Choice(
                id=f"{person}.{question + 1}",
                options=pairs[question],
                chosen=int(picked[1]) - 1 if picked else None,
                reason=extras[question] or None if name == "reasons" else None,
                feature_choices=picks,
            )
            condition.answers[question // _SAMPLES].append(answer)
        for ratings, cell in zip(condition.ratings, cells[-len(QUESTIONS) :], strict=True):
            if re.fullmatch("[1-7]", cell):
                ratings.append(int(cell))
    return condition


def read_feature_choices(text: str, same_person: _Cells) -> tuple[str, dict[str, Pick] | None]:
    """The notation of an answer, and its feature comparisons if it is six picks of 1 or 2.

    Some people listed one mushroom's scores instead. Those can be all ones and twos as well, so
    they are told apart by the zeros and minus signs in the same person's other answers.
    """
    digits = re.sub(r"[\s,.]", "", text)
    if not digits:
        return "blank", None
    if re.search(r"[^\d-]", digits):
        return "words", None
    if any(re.search(r"0|-\d", other) for other in same_person):
        return "scores", None
    if not re.fullmatch("[12]{6}", digits):
        return "not six picks", None
    return "six picks (used)", {
        name: int(digit) - 1 for name, digit in zip(_FORM_ORDER, digits, strict=True)
    }
