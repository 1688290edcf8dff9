"""Which variables hold people's words."""

from collections import Counter

from pragpref.core.errors import shown
from pragpref.files.surveys.drafter.assignment import FAULTS, Roles
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.sheet import Groups, counts_of, share_varying
from pragpref.files.surveys.statements import are_statements


def is_prose(counts: Counter[str]) -> bool:
    """Whether a column holds what people typed, and not levels that they were shown."""
    phrases = sum(text.count(" ") > 1 and text[0].isalpha() for text in counts)
    return len(counts) > min(25, counts.total() / 2) and phrases >= max(3, len(counts) / 3)


def find_texts(roles: Roles, table: LongTable) -> None:
    """A text is the `reason` for a task's answer, or a person's one `statement` about them all."""
    usual = roles.usual("reason")
    people = table.of_rows(roles.sheet.groups(roles.having("person")))
    free = [each for each in roles.open if each.header in roles.free and not each.varies]
    found = [each for each in free if roles.says(each.header, "reason")]
    found += [each for each in free if roles.drafting and _is_typed(each, people)]
    # What differs among a task's options describes them, even if it is called a reason.
    if usual and (roles.flagged("reason") or not roles.drafting or not _describes(table, usual)):
        found.insert(0, table.variable(usual))
    for variable in (each for each in found if each.header not in roles.columns):
        tasks = zip(table.first(people), table.first(variable.texts), strict=True)
        general = table.has_several_tasks or variable.name == "statement" or are_statements(tasks)
        remark = roles.having("reason") and hints_at(variable.header, "remark")
        if general and not (roles.having("statement") or remark):
            take_statement(roles, variable)
        elif not (general or roles.having("reason")):
            roles.assign("reason", variable)
            note = f"{shown(variable.header)} is taken for the reason (see --text-column)"
            roles.notes += [note] * (variable.header != usual)


def take_statement(roles: Roles, variable: Variable) -> None:
    roles.assign("statement", variable)
    roles.notes.append(f"{shown(variable.header)} is read as each person's one statement")


def _is_typed(variable: Variable, people: Groups) -> bool:
    """Whether a variable is prose, once a text that a person's rows repeat is counted once."""
    if hints_at(variable.header, "paradata") or not any(" " in text for text in variable.counts):
        return False
    own = (text for _, text in set(zip(people, variable.texts, strict=True)))
    return is_prose(counts_of(own if len(set(people)) > 1 else variable.texts))


def _describes(table: LongTable, header: str) -> bool:
    return share_varying(table.variable(header).texts, table.tasks) > 2 * FAULTS
