"""Checking the options and the choice that come with a text."""

from pragpref.core.errors import shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.query import Query
from pragpref.files.surveys.attributes import OptionReader


def checked_context(query: Query, reader: OptionReader) -> Query:
    """The query with its options in the schema's spelling, so that equal choices are equal.

    Raises:
        ValueError: An option does not fit the schema, or `chosen` is not one of them.
    """
    count, chosen = len(query.options), query.chosen
    if count > MAX_OPTIONS:
        raise ValueError(f"there are {count:,} options; the limit is {MAX_OPTIONS:,}")
    if chosen is not None and chosen not in range(count):
        raise ValueError(f"chosen is {shown(chosen)}, but the {count} options are counted from 0")
    options = []
    for position, option in enumerate(query.options):
        try:
            options.append(reader.read(option, exclusive=False))
        except ValueError as error:
            raise ValueError(f"option {position}: {error}") from None
    return Query(query.text, options, None if chosen is None else int(chosen))
