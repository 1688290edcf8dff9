"""The reasons in a file, read without a schema."""

from typing import NamedTuple, Self

from pragpref.core.schema import Feature
from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.columns import find_roles
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.text_choices import find_layout, given_numbers, read_text_choices, texts_of
from pragpref.files.texts import read_texts
from pragpref.rating.measures import LENGTH, PROMPT_SIMILARITY, SPELLING


class Reasons(NamedTuple):
    """People's words. The last three fields are filled only where the options are texts.

    Attributes:
        source: The file's name, for messages.
        topics: For each reason, its prompt and options.
        chosen: For each, the option that won, if the order that the rater saw is known.
        own_features: What can be measured, and the numbers that the file gives.
    """

    source: str | None
    texts: list[str]
    topics: list[str] = []  # noqa: RUF012
    chosen: list[int | None] = []  # noqa: RUF012
    own_features: tuple[Feature, ...] = ()

    def sample(self, most: int) -> Self:
        """At most this many, evenly spread."""
        step = max(1, -(-len(self.texts) // most))
        texts, topics, chosen = self.texts[::step], self.topics[::step], self.chosen[::step]
        return self._replace(texts=texts, topics=topics, chosen=chosen)


def read_reasons(source: Source, reading: ReadOptions) -> Reasons:
    """Raises InputError if the source can't be read."""
    table = open_table(source, reading, repeats=True)
    if not (layout := find_layout(table)):
        person = find_roles(table.peek(bool), reading).get("person")
        # An account that stands on each of a person's rows was said once.
        said = {
            (as_text(row.columns.get(person)) if person else row.number, row.text): row.text
            for row in read_texts(table, reading)
        }
        return Reasons(table.name, [text for text in said.values() if text.strip()])
    choices = read_text_choices(table, layout, None, reading).choices
    measured = [LENGTH, SPELLING, PROMPT_SIMILARITY][: 2 + any(each.prompt for each in choices)]
    given = given_numbers(choices)
    own = [Feature(name=name, type="number") for name in given]
    spoken = [choice for choice in choices if choice.reason]
    return Reasons(
        table.name,
        [choice.reason or "" for choice in spoken],
        [" ".join([choice.prompt or "", *texts_of(choice)]) for choice in spoken],
        [
            None if layout.winner_first or not isinstance(c.chosen, int) else c.chosen
            for c in spoken
        ],
        (*own, *(feature for feature in measured if feature.name not in given)),
    )
