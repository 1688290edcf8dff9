"""A term: a stretch of the text, and the part that it plays."""

from dataclasses import dataclass

from pragpref.parsing.lexicon.amounts import Amount
from pragpref.parsing.lexicon.english import Cue, Role
from pragpref.parsing.lexicon.senses import Sense, Topic


@dataclass(slots=True)
class Term:
    """A feature's term grows to take in the words that modify it, which then become filler.

    `word` is its first word. `after` is the word before that, which tells "the rent" from "rent".
    Of its `senses`, the first is the one in force.
    """

    role: Role
    cue: Cue
    start: int
    end: int
    senses: tuple[Sense, ...] = ()
    amount: Amount | None = None
    word: str = ""
    after: str = ""
    several_words: bool = False
    direction: int = 0
    middling: bool = False

    @property
    def topic(self) -> Topic:
        return self.senses[0].topic

    @property
    def pointed(self) -> bool:
        """Whether it says which way, which value or how much, beyond naming a feature."""
        valued = self.senses and self.senses[0].value
        return bool(self.direction or self.amount or self.middling or valued)
