"""Scoring a parser against labelled texts."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from os import PathLike
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, TypeAdapter

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, explain, shown
from pragpref.core.parse import Mention, Parse, Stances, stances_of
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.tables.cells import as_mask, is_blank
from pragpref.files.tables.columns import find_column
from pragpref.files.tables.rows import Source
from pragpref.files.texts import TextRow, read_texts
from pragpref.parsing.parser import Parser

logger = logging.getLogger(__name__)

_MENTIONS = TypeAdapter(list[Mention])
_STANCES = TypeAdapter(Stances)


class Labelled(NamedTuple):
    """A text and its right stances. A label that is `only_mask` has `matters` for each 1."""

    id: str
    text: str
    stances: Stances
    only_mask: bool = False
    options: Sequence[Option] = ()
    chosen: int | None = None
    labels: Sequence[str] = ()  # What the options were called.

    @property
    def query(self) -> Query:
        return Query(self.text, self.options, self.chosen, self.labels)


class Scores(BaseModel):
    """`support` counts the labels and `given` the answers. A ratio over nothing is None."""

    precision: float | None
    recall: float | None
    f1: float | None
    support: int
    given: int

    @classmethod
    def of(cls, right: int, given: int, labelled: int) -> Self:
        return cls(
            precision=right / given if given else None,
            recall=right / labelled if labelled else None,
            f1=2 * right / (given + labelled) if given + labelled else None,
            support=labelled,
            given=given,
        )


class FeatureScores(BaseModel):
    mask: Scores
    stance: Scores | None


class WrongRow(BaseModel):
    """`parsed` is None, and `error` says why, when the parse failed."""

    id: str
    text: str
    labelled: Stances
    parsed: Stances | None
    error: str | None


class Evaluation(BaseModel):
    """Micro-averaged scores. Those of stances are None when no label has a direction.

    `backends` counts the rows that each backend answered. `backwards` counts the directions that
    are the opposite of their label, out of the `directions` that the parser gave.
    """

    rows: int
    failed: int
    backends: dict[str, int]
    mask: Scores
    stance: Scores | None
    exact_masks: int
    exact_stances: int | None
    directions: int
    backwards: int
    features: dict[str, FeatureScores]
    wrong: list[WrongRow]


def evaluate(source: Source, parser: Parser, reading: ReadOptions | None = None) -> Evaluation:
    """Parse a labelled file's texts, each in its context, and score the parses.

    Args:
        source: Rows as `read_labelled` takes them.
        parser: The parser to score.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        The scores, overall and per feature, and every wrong row.

    Raises:
        InputError: A row has no label, or one that does not fit the schema.
        RunStopped: The backend can parse nothing.
    """
    labelled = read_labelled(source, parser.schema, reading)
    return score(labelled, parser.parse_many(row.query for row in labelled), parser.schema)


def score(labelled: Sequence[Labelled], parses: Sequence[Parse], schema: Schema) -> Evaluation:
    """Score one parse per labelled text. A failed parse misses every label, and is never exact."""
    directed = any(
        stance in ("more", "less") for row in labelled for stance in row.stances.values()
    )
    masks, stances = _Tally(), _Tally()
    wrong = []
    directions = backwards = 0
    for row, parse in zip(labelled, parses, strict=True):
        parsed = stances_of(parse.mentions) if parse.status == "ok" else None
        same_mask = masks.add(_relevant(row.stances), None if parsed is None else _relevant(parsed))
        right = stances.add(row.stances, parsed) if directed and not row.only_mask else same_mask
        for name, stance in (parsed or {}).items():
            directions += stance in ("more", "less")
            backwards += {stance, row.stances.get(name)} == {"more", "less"}
        if not right:
            wrong.append(
                WrongRow(
                    id=row.id, text=row.text, labelled=row.stances, parsed=parsed, error=parse.error
                )
            )
    return Evaluation(
        rows=len(labelled),
        failed=sum(parse.status == "failed" for parse in parses),
        backends=Counter(parse.backend for parse in parses),
        mask=masks.scores(schema.names),
        stance=stances.scores(schema.names) if directed else None,
        exact_masks=masks.exact,
        exact_stances=stances.exact if directed else None,
        directions=directions,
        backwards=backwards,
        features={
            name: FeatureScores(
                mask=masks.scores([name]), stance=stances.scores([name]) if directed else None
            )
            for name in schema.names
        },
        wrong=wrong,
    )


def _relevant(stances: Stances) -> Stances:
    return {name: "matters" for name, stance in stances.items() if stance != "indifferent"}


class _Tally:
    """Per feature, how many stances were right, given and labelled."""

    def __init__(self) -> None:
        self.exact = 0
        self._right: Counter[str] = Counter()
        self._given: Counter[str] = Counter()
        self._labelled: Counter[str] = Counter()

    def add(self, labelled: Stances, parsed: Stances | None) -> bool:
        """Count a row, and say whether it was exactly right."""
        given = parsed or {}
        self._right.update(name for name, _ in labelled.items() & given.items())
        self._given.update(given.keys())
        self._labelled.update(labelled.keys())
        self.exact += labelled == parsed
        return labelled == parsed

    def scores(self, names: Sequence[str]) -> Scores:
        counters = (self._right, self._given, self._labelled)
        return Scores.of(*(sum(counts[name] for name in names) for counts in counters))


def read_labelled(
    source: Source, schema: SchemaSource, reading: ReadOptions | None = None
) -> list[Labelled]:
    """Read texts that each have `stances`, `mentions` or a `mask`, from any table.

    The output of `parse` is such a table. Its failed rows carry no label, and are left out.

    Args:
        source: A file, a DataFrame or mappings. Rows may have `options` and `chosen` too.
        schema: The schema that the labels speak of.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        The labelled rows, in order.

    Raises:
        InputError: There are none, or a row has no label or one that does not fit the schema.
    """
    schema = load_schema(schema)
    name = source if isinstance(source, str | PathLike) else None
    labelled = []
    failed = 0
    for row in read_texts(source, reading, schema):
        if row.columns.get("status") == "failed" and is_blank(row.columns.get("stances")):
            failed += 1
            continue
        try:
            labelled.append(_labelled(row, schema))
        except ValueError as error:
            raise InputError(explain(error), source=name, row=row.number) from None
    if failed:
        logger.warning("Failed parses are no labels, so %d of the rows are left out.", failed)
    if not labelled:
        raise InputError("there are no labelled rows", source=name)
    return labelled


def _labelled(row: TextRow, schema: Schema) -> Labelled:
    stances, mentions, mask = (
        row.columns.get(find_column(name, list(row.columns)) or name)
        for name in ("stances", "mentions", "mask")
    )
    bits = None if is_blank(mask) else as_mask(mask, schema)
    only_mask = False
    if not is_blank(stances):
        label = _checked_stances(stances, schema)
    elif not is_blank(mentions) and (mentions or not any(bits or ())):
        label = stances_of(each.checked(schema) for each in _MENTIONS.validate_python(mentions))
    elif bits:
        label, only_mask = dict.fromkeys(compress(schema.names, bits), "matters"), True
    else:
        raise ValueError("it has no label: give `stances`, `mentions` or `mask` ({} for nothing)")
    if label and not row.text.strip():
        raise ValueError("it has a label but no text")
    return Labelled(row.id, row.text, label, only_mask, row.options, row.chosen, row.labels)


def _checked_stances(cell: Any, schema: Schema) -> Stances:
    if not isinstance(cell, Mapping):
        raise ValueError(f'`stances` must be like {{"price": "less"}}, not {shown(cell)}')
    # Parquet and DataFrames give every row every key, with null for those it lacks.
    given = _STANCES.validate_python({name: each for name, each in cell.items() if each})
    return stances_of(
        Mention(feature=name, stance=stance).checked(schema) for name, stance in given.items()
    )
