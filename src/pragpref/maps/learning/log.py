"""The log of ticks on the statements of map queries. The file is handled as `feedback`'s is."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from pragpref.core.errors import InputError
from pragpref.feedback.log_file import LogFile
from pragpref.maps.language.tokens import NO_QUERY, is_valid
from pragpref.maps.parser.reading import Reading
from pragpref.maps.statements import statements


class MapEntry(BaseModel):
    """One person's verdict on one parse: for each token, whether its statement was ticked right."""

    format: Literal[1] = 1
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))
    text: str
    query: str
    tokens: list[str]
    ticks: list[bool | None]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not is_valid(self.tokens) or len(self.ticks) != len(self.tokens):
            raise ValueError("the tokens must make a query, and each needs a tick or null")
        statements(self.tokens)  # A limit that is no number raises ValueError.
        return self

    @property
    def statement_ticks(self) -> list[tuple[str, bool | None]]:
        return [(each.text, self.ticks[each.positions[0]]) for each in statements(self.tokens)]

    def verdict(self, tokens: Sequence[str]) -> bool | None:
        """Whether another parse is right in what was judged. None if nobody can say.

        What replaces a wrong statement was never shown, so it is not known to be right.
        """
        said = {each.text for each in statements(tokens)}
        judged = [(text in said, tick) for text, tick in self.statement_ticks if tick is not None]
        if tokens[0] == NO_QUERY or any(is_kept != tick for is_kept, tick in judged):
            return False
        return all(tick for _, tick in judged) or None


class MapLog(LogFile[MapEntry]):
    """Ticks on map queries, which `pragpref maps serve` collects."""

    entry_type = MapEntry


def map_entry(text: str, reading: Reading, ticks: Sequence[bool | None]) -> MapEntry:
    """Map a tick for each of a reading's statements back to its tokens.

    Raises:
        InputError: There is not one tick for each statement, or all are None.
    """
    shown = statements(reading.filled)
    if len(ticks) != len(shown) or all(tick is None for tick in ticks):
        raise InputError(f"give {len(shown)} ticks, one for each statement, and not all null")
    by_token = [tick for each, tick in zip(shown, ticks, strict=True) for _ in each.positions]
    return MapEntry(text=text, query=str(reading.query), tokens=reading.filled, ticks=by_token)
