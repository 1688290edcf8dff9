"""A term: a stretch of the text, and the part that it plays."""

from dataclasses import dataclass
from operator import attrgetter

from pragpref.core.schema import Feature
from pragpref.parsing.lexicon.amounts import Amount
from pragpref.parsing.lexicon.english import UNKNOWN, Cue, Role
from pragpref.parsing.lexicon.features import DESCRIBED, FeatureInfo, Meaning
from pragpref.parsing.references import Reference

# What a term that names no feature means: it has no value, group or usual direction.
_NO_MEANING = Meaning(FeatureInfo.of(Feature(name="nothing", type="number"), None), DESCRIBED)


@dataclass(slots=True)
class Term:
    """A feature's term grows to take in the words that modify it, which then become filler.

    `word` is its first word. `previous_word` tells "the rent" from "rent".
    Of its `meanings`, the first is the `meaning` in force, and `info` is that one's feature.
    """

    role: Role
    cue: Cue
    start: int
    end: int
    word: str = ""
    previous_word: str = ""
    several_words: bool = False
    comparative: bool = False
    amount: Amount | None = None
    meanings: tuple[Meaning, ...] = ()
    meaning: Meaning = _NO_MEANING
    info: FeatureInfo = _NO_MEANING.info
    direction: int = 0
    midrange: bool = False
    reference: Reference | None = None

    def set_meanings(self, meanings: tuple[Meaning, ...]) -> None:
        self.meanings, self.meaning = meanings, meanings[0] if meanings else _NO_MEANING
        self.info = self.meaning.info

    def copy(self) -> "Term":
        return Term(*_FIELDS(self))

    @property
    def is_unknown(self) -> bool:
        """Whether it is a word that could mean anything, unlike "phone" among phones."""
        return self.cue is UNKNOWN and self.role == "word" and self.word.isalpha()

    @property
    def is_level(self) -> bool:
        """Whether it names a value of an ordered category."""
        return self.role == "feature" and bool(self.meaning.value) and self.info.graded

    @property
    def is_settled(self) -> bool:
        """Whether only one feature has the best claim to it."""
        meanings, rank = self.meanings, self.meaning.rank
        return len(meanings) == 1 or all(m.info is self.info or m.rank > rank for m in meanings)

    @property
    def specific(self) -> bool:
        """Whether it says which way, which value or how much, beyond naming a feature."""
        return bool(self.direction or self.amount or self.midrange or self.meaning.value)


_FIELDS = attrgetter(*Term.__slots__)
