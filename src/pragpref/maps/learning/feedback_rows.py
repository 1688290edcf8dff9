"""Reading what a parser learns from: pairs, gold answers, or a log of ticks."""

import json
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pragpref.core.errors import InputError
from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import as_boolean, as_text, is_blank
from pragpref.files.tables.columns import find_column
from pragpref.files.tables.numbers import as_quantity
from pragpref.files.tables.rows import Source, open_table
from pragpref.maps.asking import text_refusal
from pragpref.maps.language.terms import parse_query
from pragpref.maps.language.tokens import tokens_of
from pragpref.maps.learning.log import MapLog

logger = logging.getLogger(__name__)

Kind = Literal["pairs", "answers", "log"]
# A question, and its query's tokens, the answers that count as right, or its entry in the log.
Case = tuple[str, Any]


def read_cases(feedback: Source, kind: Kind, options: ReadOptions | None = None) -> list[Case]:
    """The cases whose questions a parser can be given. The others are counted in a warning.

    Raises:
        InputError: The source can't be read, or a row is not valid.
    """
    if kind == "log":
        if not isinstance(feedback, str | Path) or not Path(feedback).is_file():
            raise InputError("no such log; `pragpref maps serve` collects ticks", source=feedback)
        cases = [(entry.text, entry) for entry in MapLog(feedback)]
    else:
        cases = _rows(feedback, "query" if kind == "pairs" else "answer", options or ReadOptions())
    usable = [case for case in cases if not text_refusal(case[0])]
    if skipped := len(cases) - len(usable):
        logger.warning("Skipped %d rows whose question is empty or too long.", skipped)
    return usable


def _rows(source: Source, label: str, options: ReadOptions) -> list[Case]:
    table, cases, question = open_table(source, options), [], options.text_column or "text"
    read = _query_tokens if label == "query" else _right_answers
    for number, values in table.rows:
        try:
            text, gold = (find_column(name, list(values)) for name in (question, label))
            if not text or not gold:
                raise InputError(f"a row needs `{question}` and `{label}`")
            cases.append((" ".join(as_text(values[text]).split()), read(values[gold])))
        except InputError as error:
            raise InputError(str(error), source=table.name, row=number) from None
    return cases


def _query_tokens(cell: Any) -> list[str]:
    return tokens_of(None if is_blank(cell) else parse_query(as_text(cell)))


def _right_answers(cell: Any) -> list[Any]:
    """A table's 9490 may be a count or a postcode, and its "yes" a boolean or a tag's value."""
    if is_blank(cell):
        return [None]
    if isinstance(cell, list | bool):
        return [cell]
    text = as_text(cell).strip()
    answers: list[Any] = [[text]]
    if (quantity := as_quantity(text)) and not quantity.unit:
        answers += quantity.readings.values()
    elif (truth := as_boolean(text)) is not None:
        answers.append(truth)
    elif text.startswith("["):
        with suppress(ValueError, RecursionError):
            answers.append(json.loads(text))
    return answers
