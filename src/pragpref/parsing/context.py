"""Checking the options and the choice that come with a text."""

from pragpref.core.errors import shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.query import Query
from pragpref.files.surveys.attributes import OptionReader


def checked_context(query: Query, reader: OptionReader) -> Query:
    """The query with its options in the schema's spelling, so that equal choices are equal.

    With no labels given, an option's `name` is its label.

    Raises:
        ValueError: The options don't fit the schema, `chosen` or the labels.
    """
    count, chosen = len(query.options), query.chosen
    if count > MAX_OPTIONS:
        raise ValueError(f"there are {count:,} options; the limit is {MAX_OPTIONS:,}")
    if chosen is not None and chosen not in range(count):
        raise ValueError(f"chosen is {shown(chosen)}, but the {count} options are counted from 0")
    if len(query.labels) not in (0, count):
        raise ValueError(f"there are {len(query.labels)} labels for {count} options")
    options = []
    for position, option in enumerate(query.options):
        try:
            options.append(reader.read(option, exclusive=False))
        except ValueError as error:
            raise ValueError(f"option {position}: {error}") from None
    names = [option.get("name") for option in query.options]
    labels = query.labels or (names if all(isinstance(name, str) for name in names) else ())
    return Query(query.text, options, None if chosen is None else int(chosen), (*map(str, labels),))
