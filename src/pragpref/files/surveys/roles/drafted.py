"""A role for every column of a table that has no schema yet."""

from collections import Counter
from statistics import fmean

from pragpref.core.errors import shown
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import bare_number
from pragpref.files.surveys.roles.codes import RARE, is_on_offer
from pragpref.files.surveys.roles.findings import FAULTS, RECORD_FIELDS, Findings
from pragpref.files.surveys.roles.hints import hints_at, is_identifier
from pragpref.files.surveys.roles.structure import find_structure
from pragpref.files.surveys.roles.tasks import marks_in
from pragpref.files.surveys.sheet import Groups, Sheet
from pragpref.files.tables.columns import (
    listed,
    unit_of,
    words_of,
)
from pragpref.files.tables.numbers import as_quantity

_MANY_VALUES = 12
_ROW_NAMES = {"column_1", "unnamed_0", "rownames", "row_names"}


def draft_roles(sheet: Sheet, reading: ReadOptions) -> Findings | None:
    """The reading of a table of choices with a role for every column. None for any other table."""
    found = Findings(sheet, reading, None)
    tasks = find_structure(found)
    if tasks is None:
        return None
    long = not any(column.option for column in found.columns.values())
    sizes = Counter(tasks)
    parsed = not {"mask", "mentions"}.isdisjoint(sheet.headers)
    ours = set(RECORD_FIELDS) if parsed else set(RECORD_FIELDS) - {"status"}
    for header in (header for header in found.free if header not in ours):
        texts = sheet.texts(header)
        if (
            not found.having("reason")
            and sheet.is_prose(header)
            and sheet.is_constant(header, tasks)
        ):
            found.give("reason", header)
            found.notes.append(f"{shown(header)} is taken for the reason (see --text-column)")
        elif _counts_rows(texts) or (long and texts == [str(sizes[task]) for task in tasks]):
            found.give("ignored", header)
        elif long and not sheet.is_constant(header, tasks):
            # R writes its row names, such as `set1.alt2`, under no header.
            named = hints_at(header, "alternative") or words_of(header) in _ROW_NAMES
            labels = named and _tells_apart(texts, tasks)
            found.give("ignored" if labels else "feature", header)
    # A list of options may be sorted into runs too.
    asked = found.having("answer", "rank", "reason") or any(
        map(is_identifier, found.having("task"))
    )
    if not found.having("feature") or (long and not asked):
        return None
    _sort_out_the_rest(found, [header for header in found.free if header not in ours], tasks)
    _settle_unmarked(found, tasks)
    return found


def _tells_apart(texts: list[str], tasks: Groups) -> bool:
    """Whether a value hardly ever comes twice in a task, as a profile's number doesn't."""
    return len(set(zip(tasks, texts, strict=True))) >= (1 - FAULTS) * len(texts)


def _counts_rows(texts: list[str]) -> bool:
    first = bare_number(texts[0])
    if first is None or first > 1 or len(texts) < 10:
        return False
    return all(text == str(number) for number, text in enumerate(texts, first))


def _sort_out_the_rest(found: Findings, headers: list[str], tasks: Groups) -> None:
    """What stays the same for a person is a fact about them, or their weight."""
    sheet, people = found.sheet, found.having("person")
    groups = sheet.groups(people) if people else tasks
    changing = []
    for header in headers:
        found.give("ignored", header)
        if hints_at(header, "id", "task", "design", "bookkeeping", "paradata", "answer"):
            continue
        constant = sheet.is_constant(header, groups)
        if not found.having("weight") and _is_weight(found, header, constant=constant):
            found.give("weight", header)
        elif not constant:
            changing.append(header)
        elif len(sheet.counts(header)) > 1 and not _copies_an_option(found, header, tasks):
            found.give("fact", header)
    if changing:
        found.notes.append(f"ignored, as neither an option's nor a person's: {listed(changing)}")


def _copies_an_option(found: Findings, header: str, tasks: Groups) -> bool:
    """Whether a column repeats a value on offer, as `price` beside `price_a` has the pick's."""
    varied = len(found.sheet.counts(header)) > _MANY_VALUES
    return varied and is_on_offer(found.sheet, header, found.having("feature"), tasks)


def _is_weight(found: Findings, header: str, *, constant: bool) -> bool:
    """Whether a column is named like survey weights or, as most of them do, averages 1."""
    counts = found.sheet.counts(header)
    quantities = list(map(as_quantity, counts))
    values = [min(each.readings.values()) for each in quantities if each and not each.unit]
    if not values or len(values) < len(quantities) or min(values) < 0 or unit_of(header):
        return False
    mean = fmean(values, list(counts.values()))
    if words_of(header) == "weight":
        return constant and not 30 < mean < 300  # Or else a body's, or a parcel's.
    if hints_at(header, "weight"):
        return True
    fractions = sum(not value.is_integer() for value in values)
    if normalised := constant and fractions > 5 and min(values) > 0 and abs(mean - 1) < 0.005:
        found.notes.append(f"{shown(header)} averages 1, so it is taken for the survey weight")
    return normalised


def _settle_unmarked(found: Findings, tasks: Groups) -> None:
    """Many tasks with 0 for every option mean that "none of these" was on offer."""
    sheet = found.sheet
    answers = found.having("answer")
    columns = [marks_in(sheet, header) for header in answers]
    per_option = any(found.columns[h].option or not sheet.is_constant(h, tasks) for h in answers)
    if not (answers and per_option and all(columns)):
        return
    marked = {task for marks in columns for task, on in zip(tasks, marks or [], strict=True) if on}
    written = {task for task, text in zip(tasks, sheet.texts(answers[0]), strict=True) if text}
    if unmarked := len(written - marked):
        found.unmarked = "none" if unmarked >= max(2, RARE * len(written)) else "unanswered"
        found.notes.append(
            f"{unmarked:,} of the tasks mark no option, which is read as {found.unmarked} "
            "(see `survey.unmarked`)"
        )
