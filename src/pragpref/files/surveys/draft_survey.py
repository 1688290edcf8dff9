"""The features, facts and roles that a wide or a long table suggests."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pragpref.core.errors import shown
from pragpref.core.schema import Feature
from pragpref.core.survey import Column
from pragpref.files.surveys.answers import is_none, mark_of
from pragpref.files.surveys.features import Cells, as_category, draft_facts, draft_features
from pragpref.files.surveys.gathering import check_repeats, flat_answers
from pragpref.files.surveys.layouts import Answer, layouts_of
from pragpref.files.surveys.records import is_empty
from pragpref.files.surveys.roles.findings import FAULTS, Findings
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.tables.cells import is_missing
from pragpref.files.tables.columns import (
    is_name,
    listed,
    split_label,
    unit_of,
    words_of,
)
from pragpref.files.tables.table import Table

# The opt-out's own constant is named like `no.choice.cte` or `ASC_none`.
_CONSTANT = re.compile(r"^(asc|const|constant)_|_(asc|cte|const|constant|dummy)$")


def draft_survey(found: Findings, table: Table) -> dict[str, Any]:
    """The fields of a schema for a table whose columns have their roles."""
    sheet, survey = found.sheet, found.survey()
    check_repeats(table, survey)
    answers = flat_answers(sheet, layouts_of(survey, sheet.headers, words_of), survey)
    features, exclusive = _features(found, answers, table)
    facts = _facts(found, features)
    _settle_people(found, answers)
    if not found.having("answer", "rank", "ranking") and "rejected" not in _labels(found):
        found.notes.append("found no column that says what was chosen (see --chosen-column)")
    for note in found.notes:
        table.warn(note)
    return {"features": features, "exclusive": exclusive, "facts": facts, "survey": found.survey()}


def _labels(found: Findings) -> set[str | None]:
    return {column.option for column in found.columns.values()}


def _features(
    found: Findings, answers: Sequence[Answer], table: Table
) -> tuple[list[Feature], dict[str, tuple[str, ...]]]:
    names = {h: found.columns[h].name or words_of(h) for h in found.having("feature")}
    cells, labels = _offered(found, answers)
    units = {
        name: unit for h, name in names.items() if words_of(unit := unit_of(h) or name) != name
    }
    # Numbers stand for items where answers name them, or are all there is to a best-worst task.
    items = {name for h in found.having("answer", "worst") if (name := found.columns[h].name)}
    marks = {mark_of(text) for h in found.having("answer") for text in found.sheet.counts(h)}
    if len(cells) == 1 and (found.having("worst") or marks == {-1, 0, 1}):
        items |= cells.keys()
    features, exclusive = draft_features(cells, units, table, items)
    partial = [each.name for each in features if len(cells[each.name]) < len(labels)]
    if partial and len(_labels(found) - {None}) > 1:
        found.notes.append(f"an option with no column for it gets 0 or none: {listed(partial)}")
    for at, feature in enumerate(features):
        if feature.name in partial and feature.values and not feature.find_value("none"):
            features[at] = feature.model_copy(update={"values": (*feature.values, "none")})
    kept = {feature.name for feature in features}
    found.give("ignored", *(header for header, name in names.items() if name not in kept))
    constant = _constant(found, labels, kept, labelled=_skips_numbers(answers))
    return [constant, *features] if constant else features, exclusive


def _facts(found: Findings, features: Sequence[Feature]) -> list[Feature]:
    sheet, headers = found.sheet, found.having("fact")
    people = sheet.groups(found.having("person")) if found.having("person") else range(len(sheet))
    cells = {
        header: list(
            dict(p for p in zip(people, sheet.texts(header), strict=True) if p[1]).values()
        )
        for header in headers
    }
    taken = {feature.name for feature in features}
    facts = {header: fact for header, fact in draft_facts(cells).items() if fact.name not in taken}
    found.give("ignored", *(header for header in headers if header not in facts))
    return list(facts.values())


def _offered(found: Findings, answers: Sequence[Answer]) -> tuple[Cells, list[str]]:
    """Each feature's cells, and the name, of every option that was on offer."""
    opt_out = _opt_out(answers)
    if opt_out:
        found.answers[opt_out] = "none"
        found.notes.append(f"alternative {opt_out} is read as none of these (see `survey.answers`)")
    cells: Cells = {}
    names = []
    for answer in answers:
        labels, available = answer.labels or [], answer.parts.get("available")
        for at, (label, option) in enumerate(zip(labels, answer.options, strict=True)):
            blank = len(labels) > 2 and all(map(is_missing, option.values()))
            if (
                blank
                or (label or str(at + 1)) == opt_out
                or (available and not mark_of(available[at]))
            ):
                continue
            names.append(answer.parts.get("names", labels)[at])
            for name, cell in option.items():
                cells.setdefault(name, []).append(cell)
    # A dummy that only set the opt-out apart has nothing left to say.
    return {k: v for k, v in cells.items() if not opt_out or any(c != v[0] for c in v)}, names


def _opt_out(answers: Sequence[Answer]) -> str | None:
    """The label that says "none", or the place at which every task has nothing but zeros."""
    empty: dict[str, bool] = {}
    for answer in answers:
        for at, label in enumerate(answer.labels or []):
            if empty.get(key := label or str(at + 1), True):
                rest = {
                    name: cell
                    for name, cell in answer.options[at].items()
                    if not is_none(_CONSTANT.sub("", name))
                }
                empty[key] = is_none(key) or (not is_name(key) and is_empty(rest))
    keys = [key for key, always in empty.items() if always]
    telling = len(answers) >= 5 and len(empty) > 2
    return keys[0] if len(keys) == 1 and telling else None


def _skips_numbers(answers: Sequence[Answer]) -> bool:
    """Whether tasks offer such as 1, 2 and 5 of six alternatives, so that numbers aren't places."""
    offers = Counter(frozenset(answer.labels or ()) for answer in answers)
    every = frozenset().union(*offers)
    if every not in offers or not all(map(str.isdecimal, every)):
        return False
    order = sorted(every, key=int)
    skipping = sum(times for offer, times in offers.items() if offer != {*order[: len(offer)]})
    return skipping > 2 * FAULTS * len(answers)


def _constant(
    found: Findings, labels: Sequence[str], features: set[str], *, labelled: bool
) -> Feature | None:
    """A category of the alternatives' names, which gives each a constant."""
    header = next(iter(found.having("alternative")), None)
    name = words_of(header) if header else "alternative"
    values = list(filter(None, dict.fromkeys(labels)))
    nouns, ends = zip(*map(split_label, values or [""]), strict=True)
    named = any(map(is_name, ends)) or len(set(nouns)) > 1  # As in `heinz32` and `hunts32`.
    if header and not named and (labelled or not hints_at(header, "alternative")):
        found.notes.append(f"{shown(header)} numbers the options, so it is drafted as a category")
    elif not named or len(labels) < 3 * len(values):
        return None
    return as_category(name, values, len(labels)) if name not in features else None


def _settle_people(found: Findings, answers: Sequence[Answer]) -> None:
    """Where facts come with each task and nothing joins the tasks, the task's id is a person's."""
    tasks = found.having("task")
    if found.having("person") or any(column.task for column in found.columns.values()):
        return
    whose = "each choice counts as another" if found.having("fact") else "all count as one"
    found.notes.append(f"found no column of people, so {whose} person's (see --person-column)")
    unique = len(tasks) == 1 and len(found.sheet.counts(tasks[0])) == len(answers)
    if found.having("fact") and unique:
        found.columns[tasks[0]] = Column(role="person")
