"""A first schema for any file of choices: from its columns and answers, or from its reasons."""

import logging
from typing import NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.schema import Feature, Schema
from pragpref.core.units import with_unit
from pragpref.discovery.discover import Discovery, discover_schema
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.draft import draft as draft_columns
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.text_choices import find_layout
from pragpref.rewards.analysis.shapes import better_shapes

logger = logging.getLogger(__name__)


class Draft(NamedTuple):
    """A schema, with the choices that it reads or, for options that are texts, its discovery."""

    schema: Schema
    choices: list[Choice]
    discovery: Discovery | None = None


def draft_schema(source: Source, reading: ReadOptions | None = None) -> Schema:
    """Draft a schema from a table's structure, and warn of what it had to guess.

    Args:
        source: Choices in any format and layout, or a list of options with a row each.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        The features and facts and, for a wide or a long table, each column's role in `survey`.
        For options that are texts, the features that `discover_schema` finds.

    Raises:
        InputError: The source can't be read, has no features, or can be read in several ways, or
            the draft would lose most of its choices. The message names what to decide.
    """
    return draft(source, reading or ReadOptions()).schema


def draft(source: Source, reading: ReadOptions) -> Draft:
    """As `draft_schema`, with what it was drafted from."""
    table = open_table(source, reading, otherwise="csv", repeats=True)
    if find_layout(table):
        discovery = discover_schema(table, reading=reading, backend="lexicon")
        return Draft(discovery.schema, [], discovery)
    schema, choices = draft_columns(table, reading)
    return Draft(_with_shapes(schema, choices), choices)


def _with_shapes(schema: Schema, choices: list[Choice]) -> Schema:
    """The schema, with a curve or levels for each number that the answers clearly call for."""
    features = dict(schema.by_name)
    for name, shape, _ in better_shapes(choices, schema) if choices else ():
        if shape == "levels":
            numbers = sorted({option[name] for choice in choices for option in choice.options})
            values = tuple(with_unit(as_text(number), features[name].unit) for number in numbers)
            features[name] = Feature(name=name, type="category", values=values, ordered=True)
        else:
            features[name] = features[name].model_copy(update={"shape": shape})
        logger.warning(
            "%s is drafted as %s, which predicts clearly better than a line.", name, shape
        )
    return schema.model_copy(update={"features": tuple(features.values())})
