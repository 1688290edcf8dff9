"""What any parser makes of a question, and how it says that it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from pragpref.maps.language.terms import Term
from pragpref.maps.words.masking import Masked

NOT_UNDERSTOOD = (
    "That is not a question that the map can answer. It can count or list places, find the "
    "nearest or those within a distance, and give a place's details, such as its phone number."
)


class Unanswerable(Exception):
    """One question has no answer. The message tells the person why.

    Attributes:
        choices: The questions that the person may have meant.
    """

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


@dataclass(frozen=True)
class Reading:
    """A question's query, with names as the person gave them.

    Attributes:
        query: The parse.
        question: What the parser read.
        tokens: What it emitted, with the question's placeholders.
        ignored: Opinions and asides, which the query makes no use of.
    """

    query: Term
    question: Masked
    tokens: tuple[str, ...]
    ignored: tuple[str, ...] = ()

    @property
    def filled(self) -> list[str]:
        """The tokens, with no placeholders."""
        return self.question.filled(self.tokens)


class Reader(Protocol):
    def read(self, questions: Sequence[str]) -> Sequence[Reading | Unanswerable]: ...

    def close(self) -> None: ...
