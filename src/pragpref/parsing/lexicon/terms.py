"""A term: a stretch of the text, and the part that it plays."""

from dataclasses import dataclass

from pragpref.parsing.lexicon.amounts import Amount
from pragpref.parsing.lexicon.english import UNKNOWN, Cue, Role
from pragpref.parsing.lexicon.features import FeatureInfo, Meaning
from pragpref.parsing.references import Reference


@dataclass(slots=True)
class Term:
    """A feature's term grows to take in the words that modify it, which then become filler.

    `word` is its first word. `previous_word` tells "the rent" from "rent".
    Of its `meanings`, the first is the one in force.
    """

    role: Role
    cue: Cue
    start: int
    end: int
    meanings: tuple[Meaning, ...] = ()
    amount: Amount | None = None
    word: str = ""
    previous_word: str = ""
    several_words: bool = False
    comparative: bool = False
    direction: int = 0
    midrange: bool = False
    reference: Reference | None = None

    @property
    def info(self) -> FeatureInfo:
        return self.meanings[0].info

    @property
    def is_unknown(self) -> bool:
        """Whether it is a word that could mean anything, unlike "phone" among phones."""
        return self.cue is UNKNOWN and self.role == "word" and self.word.isalpha()

    @property
    def is_level(self) -> bool:
        """Whether it names a value of an ordered category."""
        return self.role == "feature" and self.info.feature.ordered and bool(self.meanings[0].value)

    @property
    def is_settled(self) -> bool:
        """Whether only one feature has the best claim to it."""
        first = self.meanings[0]
        return all(each.info is first.info or each.rank > first.rank for each in self.meanings)

    @property
    def specific(self) -> bool:
        """Whether it says which way, which value or how much, beyond naming a feature."""
        valued = self.meanings and self.meanings[0].value
        return bool(self.direction or self.amount or self.midrange or valued)
