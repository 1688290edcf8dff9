"""Which variables say what was chosen, what was on offer, and what else people answered."""

import re
from collections.abc import Sequence
from itertools import compress

from pragpref.core.errors import listed, shown
from pragpref.files.surveys.answers import bare_number, is_none, mark_of, task_answer
from pragpref.files.surveys.drafter.assignment import FAULTS, Roles, undecided_answer
from pragpref.files.surveys.drafter.hints import hints_at, is_identifier
from pragpref.files.surveys.drafter.long_tasks import Marks, differ_in_place
from pragpref.files.surveys.drafter.picks import (
    are_ranks,
    is_on_offer,
    is_padded_with_zeros,
    labels_of,
    marks_of,
    marks_one,
    names_options,
    yes_no_codes,
)
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.sheet import mapped, places_within, share_varying
from pragpref.files.tables.columns import find_comparisons, is_name, label_of, words_of

# With fewer tasks, any feature might mark or rank the options.
_FEWEST_LONG_TASKS, _FEWEST_WIDE_TASKS = 5, 20
_MOST_GRADES = 11
_NO = re.compile(r"(\w+_)?(no|not|none|never|unlikely|wouldn.?t|won.?t|nein|non)(_.+)?")
_YES = re.compile(
    r"(\w+_)?(yes|would|will|likely|buy|probably|definitely|maybe|might|ja|oui)(_.+)?"
)


def find_answers(roles: Roles, table: LongTable) -> None:
    labels = labels_of(table)
    _find_comparisons(roles, labels)
    if not roles.having("answer", "rank") and "rejected" not in labels:
        _find_answer(roles, table, labels)
    chosen = next(map(_picked, roles.variables("answer")), [False] * len(table.tasks))
    for variable in _unknown(roles):
        name = variable.name
        if hints_at(name, "available") and _is_availability(roles, variable, chosen):
            roles.assign("available", variable)
        elif hints_at(name, "worst") and _is_pick(roles, variable, labels, hinted=True):
            roles.assign("worst", variable)
        elif hints_at(name, "rank", "answer") and _are_own_ranks(roles, variable, chosen):
            roles.assign("rank", variable)
        elif _asks_again(roles, variable) and not roles.having("follow_up"):
            _find_follow_up(roles, variable, chosen)
    _find_ranking(roles, labels)
    if any(map(is_padded_with_zeros, roles.variables("answer"))):
        roles.answers["0"] = "unanswered"


def _unknown(roles: Roles) -> list[Variable]:
    """The variables without a role that aren't the schema's features either."""
    return [each for each in roles.open if not (roles.values and roles.values.name_of(each.name))]


def _find_comparisons(roles: Roles, labels: Sequence[str]) -> None:
    described = {words_of(each.name): words_of(each.name) for each in roles.open if each.varies}
    plain = {each.header: each for each in roles.open if not each.varies and len(each.headers) == 1}
    feature_of = roles.values.name_of if roles.values else described.get
    for name, header in find_comparisons(plain, feature_of).items():
        if not plain[header].counts or names_options(plain[header].counts, labels):
            roles.assign("comparison", plain[header], name=name)


def _find_answer(roles: Roles, table: LongTable, labels: Sequence[str]) -> None:
    if header := roles.usual("chosen"):
        answer = table.variable(header)
        ranked = marks_of(answer) is None and are_ranks(answer, ties=True)
    else:
        plain = [
            each
            for each in _unknown(roles)
            if not (is_identifier(each.name) or hints_at(each.name, "worst", "place", "available"))
        ]
        named = [each for each in plain if hints_at(each.name, "answer")]
        enough = len(table.sizes) >= (_FEWEST_LONG_TASKS if table.is_long else _FEWEST_WIDE_TASKS)
        unnamed = [each for each in plain if roles.drafting and (enough or not each.has_options)]
        picks = [each for each in named if _is_pick(roles, each, labels, hinted=True)]
        picks = picks or [each for each in unnamed if _is_pick(roles, each, labels, hinted=False)]
        picks = picks or [e for e in plain if not e.varies and _has_names(e, labels)]
        ranked = not picks
        # For SAS's PHREG, the chosen option has 1 and all the others 2.
        ranks = (
            e for e in unnamed if are_ranks(e, ties=e in named or e.counts.keys() == {"1", "2"})
        )
        found = _likeliest(roles, picks, labels) or list(ranks)
        if len(found) > 1 and roles.drafting:
            raise ValueError(undecided_answer(each.header for each in found))
        if len(found) != 1:
            return
        [answer] = found
        if answer not in named and not ranked:
            roles.notes.append(
                f"{shown(answer.name)} is taken for the answer (see --chosen-column)"
            )
    roles.assign("rank" if ranked else "answer", answer)
    if ranked:
        roles.notes.append(f"{shown(answer.name)} is read as ranks, with 1 for the best")


def _is_pick(roles: Roles, variable: Variable, labels: Sequence[str], *, hinted: bool) -> bool:
    """Whether a variable marks one option of each task, or names one."""
    table, counts = variable.table, variable.counts
    if marks_one(variable, ties=hinted) or is_padded_with_zeros(variable):
        return True
    if variable.varies or not counts or (variable.has_options and not table.is_long):
        return False
    numbers = [bare_number(text) for text in counts]
    naming = names_options(counts, labels) or (table.is_long and is_on_offer(variable, table.names))
    if hinted:
        graded = len(labels) == 2 and None not in numbers and len(counts) <= _MOST_GRADES
        offered = (is_on_offer(variable, each.texts) for each in roles.open if each.varies)
        return naming or graded or bool(yes_no_codes(variable, labels)) or any(offered)
    if not naming or len(counts) < 2 or hints_at(variable.name, "rank", "paradata"):
        return False
    people = table.variable(roles.having("person")[0]).texts if roles.having("person") else None
    repeated = people is not None and len(set(people)) < len(table.sizes)
    if repeated and people and not share_varying(variable.texts, people):
        return False
    return None in numbers or not table.is_long or (repeated and len(counts) >= len(labels))


def _has_names(variable: Variable, labels: Sequence[str]) -> bool:
    """Whether a variable's cells are the names of options, such as `train`."""
    named = any(is_name(words := words_of(text)) and words in labels for text in variable.counts)
    return named and names_options(variable.counts, labels)


def _likeliest(roles: Roles, picks: list[Variable], labels: Sequence[str]) -> list[Variable]:
    """Of several variables that could be the answer, those that nothing else explains."""
    marked = {each: marks for each in picks if (marks := marks_of(each)) is not None}

    def is_dummy(variable: Variable) -> bool:
        """Dummies mark one option a task by design: always the same, or never another's."""
        marks, named = marked[variable], hints_at(variable.name, "answer")
        others = (other for each, other in marked.items() if each is not variable)
        apart = not named and any(not any(compress(other, marks)) for other in others)
        return apart or not differ_in_place(marks, variable.table.tasks)

    picks = [v for v in picks if v not in marked or hints_at(v.name, "answer") or not is_dummy(v)]
    # Small numbers may count anything, whereas a label such as `gc` or `Option B` is telling.
    worded = [v for v in picks if v not in marked and None in map(bare_number, v.counts)]
    for likelier in (
        [each for each in picks if each not in marked or not is_dummy(each)],
        [each for each in picks if not _asks_again(roles, each)],
        [each for each in worded if _has_names(each, labels)],
        [each for each in picks if each.table.is_long or not each.has_options],
        [each for each in picks if each in worded or each.table.is_long],
    ):
        picks = [each for each in picks if each in likelier] or picks
    # Exports often give the answer twice, as a mark and by its number.
    options = [_picked(each) for each in picks]
    return picks[:1] if all(any(each) and each == options[0] for each in options) else picks


def _picked(answer: Variable) -> Marks:
    """The options that an answer plainly picks. Codes that need explaining pick none."""
    table, marks = answer.table, marks_of(answer)
    if marks is not None and answer.varies:
        return marks
    fillers = is_padded_with_zeros(answer)
    named = mapped(answer.texts, lambda text: None if fillers and text == "0" else label_of(text))
    labels, picks = table.keys, table.first(named)
    clear = fillers or "0" not in answer.counts or "0" in labels
    return [clear and picks[task] == label for task, label in zip(table.tasks, labels, strict=True)]


def _is_availability(roles: Roles, variable: Variable, chosen: Marks) -> bool:
    """Whether it says which options were on offer. If so, it hardly ever rules out a chosen one."""
    table, offered = variable.table, marks_of(variable)
    if offered is None or (table.is_long and not (variable.varies or all(offered))):
        return False
    named = any(is_name(label) for _, label in variable.headers)
    barred = sum(
        bool(t) and not on for t, on in compress(zip(variable.texts, offered, strict=True), chosen)
    )
    telling = roles.drafting or named or roles.having("answer")
    return bool(telling) and barred <= FAULTS * sum(chosen)


def _are_own_ranks(roles: Roles, variable: Variable, chosen: Marks) -> bool:
    """Whether it has people's ranks, which start with their pick, and is no feature called so."""
    if roles.having("rank") or not are_ranks(variable, ties=True):
        return False
    return (
        {*compress(variable.texts, chosen)} == {"1"} if any(chosen) else not roles.having("answer")
    )


def _find_ranking(roles: Roles, labels: Sequence[str]) -> None:
    """Columns that name options in order: one for each place, or one with them all."""
    places = [
        each
        for each in _unknown(roles)
        if hints_at(each.name, "rank", "place") and not each.has_options
        if names_options(each.counts, labels, ranks=hints_at(each.name, "rank"))
    ]
    # A lone `rank` with one number in each cell is about something else.
    worded = any(bare_number(text) is None for each in places for text in each.counts)
    if worded or len(places) > 1 or any(hints_at(each.name, "place") for each in places):
        for variable in places:
            roles.assign("ranking", variable)


def _asks_again(roles: Roles, variable: Variable) -> bool:
    return roles.says(variable.header, "follow-up") or hints_at(variable.name, "follow-up")


def _find_follow_up(roles: Roles, variable: Variable, chosen: Marks) -> None:
    """A dual response asks, once in each task, whether the person would really take their pick."""
    table, counts = variable.table, variable.counts
    answers = [task_answer(cells) or "-" for cells in table.by_task(variable.texts)]
    if variable.varies:  # It stands with the chosen option or the first, and 0 with the others.
        said = mapped(variable.texts, lambda text: mark_of(text) != 0, False)
        if not all(compress(chosen, said)) and {*compress(places_within(table.tasks), said)} != {
            "1"
        }:
            return
    people = [table.first(table.variable(h).texts) for h in roles.having("person")]
    if table.has_several_tasks:
        people = [table.first(table.of_rows(list(map(str, table.sheet.numbers))))]
    if len(set(answers)) < 2 or (people and not share_varying(answers, people[0])):
        return
    marks = {text: mark_of(text) for text in counts}
    if None not in marks.values():
        # Under `None`, a 1 marks the answer none, but a worded yes still answers the question.
        turned = hints_at(variable.name, "none") and not {"yes", "Yes"} & counts.keys()
        declines = [text for text, mark in marks.items() if mark == turned] or ["0"]
    elif counts.keys() - {"0"} == {"1", "2"}:
        declines = ["2"]
    elif all(_NO.fullmatch(w := words_of(t)) or _YES.fullmatch(w) or is_none(t) for t in counts):
        declines = [t for t in counts if _NO.fullmatch(words_of(t)) and "might" not in t.lower()]
    else:
        return
    if declines:
        roles.assign("follow_up", variable, none=declines)
        roles.notes.append(
            f"{shown(variable.name)} is read as asking whether the pick would really be taken, and "
            f"{listed(declines)} there as none of these (see its `none` in `survey`)"
        )
