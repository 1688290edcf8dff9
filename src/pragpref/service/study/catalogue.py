"""The options that questions are made of: the operator's table, or else made-up ones."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Feature, Schema, Span
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.option_lists import NamedOption, read_named_options
from pragpref.rewards.random_options import every_option, option_key, random_options
from pragpref.service.settings import MAX_QUESTIONS, ServiceSettings
from pragpref.service.storage.store import Store

# A number may lie this share of its range outside it, and still be on that scale.
_SLACK = 0.25
# With more possible options than this, no study can run out of questions.
_FEW_OPTIONS = 64
_CANDIDATES, _MADE_UP = 300, 3_000


class Catalogue:
    """Options with their names.

    Args:
        schema: Their features.
        named: The options. Without any, they are made up from the schema.
        source: The name of their file.
    """

    def __init__(
        self, schema: Schema, named: Sequence[NamedOption] = (), source: str | None = None
    ) -> None:
        self.source = source
        self._schema = schema
        self.rows = list(named)
        self._named: dict[object, NamedOption] = {}
        for each in named:
            self._named.setdefault(option_key(each.option), each)

    @classmethod
    def read(cls, schema: Schema, settings: ServiceSettings) -> "Catalogue":
        """The options of `--options`, in the data's units.

        Raises:
            InputError: The file can't be read, or has no two different options.
        """
        assert settings.options
        named = read_named_options(settings.options, schema, ReadOptions(decimal=settings.decimal))
        options = [each.option for each in named]
        for feature in displayed_features(options, schema, settings.option_units):
            for option in options:
                amount = feature.from_display(float(option[feature.name]))
                option[feature.name] = float(f"{amount:.12g}")
        catalogue = cls(schema, named, settings.options.name)
        if len(catalogue._named) < 2:
            raise InputError("a question needs two different options", source=settings.options)
        return catalogue

    @classmethod
    def remembered(cls, store: Store) -> "Catalogue":
        """The options that were last given for this database, if any were.

        Raises:
            InputError: They no longer fit the schema's ranges.
        """
        stored, reader = store.remembered("options"), OptionReader(store.schema)
        try:
            named = [NamedOption(name, reader.read(each)) for name, each in stored.get("rows", ())]
        except ValueError as error:
            cause = f"the options of {stored['source']} no longer fit ({error}); give --options"
            raise InputError(cause, source=store.path) from None
        return cls(store.schema, named, stored.get("source"))

    @cached_property
    def options(self) -> list[Option] | None:
        """Every option that may be asked about, or None if they are made up from very many."""
        given = [each.option for each in self._named.values()]
        return given or every_option(self._schema, _FEW_OPTIONS)

    def candidates(self, seed: str) -> list[Option] | None:
        """A sample for one question, whose cost then doesn't grow with the table.

        None if options are to be made up, and a number has no range.
        """
        options = self.options or self._made_up
        return options and random.Random(seed).sample(options, min(len(options), _CANDIDATES))

    @cached_property
    def _made_up(self) -> list[Option] | None:
        """Making them up anew would take a third of each chosen question's time."""
        with suppress(InputError):
            return random_options(self._schema, _MADE_UP)
        return None

    def named(self, options: Sequence[Option]) -> list[NamedOption]:
        return [self._named.get(option_key(each), NamedOption(None, each)) for each in options]

    def listed(self) -> list[NamedOption]:
        """The options of the operator's table."""
        return list(self._named.values())

    def left_out(self) -> list[str]:
        """The names that are never shown, since an earlier row has the very same features."""
        kept = self.named([each.option for each in self.rows])
        pairs = zip(self.rows, kept, strict=True)
        return [row.name for row, first in pairs if row.name and row.name != first.name]

    def most_questions(self, size: int) -> int:
        """How many different questions of this many options there are, up to a study's limit."""
        if self.options is None:
            return MAX_QUESTIONS
        return min(math.comb(len(self.options), min(size, len(self.options))), MAX_QUESTIONS)


def displayed_features(
    options: Sequence[Option], schema: Schema, units: str | None = None
) -> list[Feature]:
    """The features whose numbers are written on their `display_range`, as people speak of them.

    Unless `units` says, those are the columns that lie off the `range`, and nearer to the
    `display_range`. Beside such a column, so are the whole numbers that fit both.
    """
    scaled = [each for each in schema.features if each.display_range]
    if units or not options:
        return scaled if units == "display" else []
    evident, possible = [], []
    for feature in scaled:
        assert feature.range
        assert feature.display_range
        numbers = [float(option[feature.name]) for option in options]
        off_data = _overshoot(numbers, feature.range)
        off_display = _overshoot(numbers, feature.display_range)
        if off_data > _SLACK and off_display < off_data:
            evident.append(feature)
        elif off_display <= _SLACK and all(number.is_integer() for number in numbers):
            possible.append(feature)
    return evident + possible if evident else []


def _overshoot(numbers: Sequence[float], span: Span) -> float:
    """How far the numbers reach outside a span, in units of its width."""
    low, high = span
    return max(low - min(numbers), max(numbers) - high, 0) / (high - low)
