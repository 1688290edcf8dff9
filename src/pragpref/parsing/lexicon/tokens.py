"""From a text to tokens that know their place in it, and what each word means alone."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pragpref.parsing.lexicon.english import Cue
from pragpref.parsing.lexicon.features import Meaning
from pragpref.parsing.lexicon.words import TOKEN

REMEMBERED = 20_000
LONGEST_WORD = 60


class Token(NamedTuple):
    """A written word: its corrected spelling, its key in the trie, and what it means alone.

    `follows` holds the keys that could make it a longer phrase, and is None if any might. `start`
    and `end` count from the start of its chunk.
    """

    word: str
    key: str
    may_be_amount: bool
    follows: frozenset[str] | None
    cue: Cue
    meanings: tuple[Meaning, ...]
    comparative: bool
    start: int = 0
    end: int = 0


class Tokenizer:
    """Splits texts, and remembers the tokens of each chunk: a run between two spaces."""

    def __init__(self, read_word: Callable[[str], Token]) -> None:
        self.read_word = lru_cache(REMEMBERED)(read_word)
        self._remembered = lru_cache(REMEMBERED)(self._read_chunk)

    def tokenize(self, text: str) -> tuple[list[Token], list[int]]:
        """The tokens, and for each the offset of its chunk in the text."""
        tokens: list[Token] = []
        offsets: list[int] = []
        offset = 0
        # Only a token of markup can hold a space.
        for chunk in (text,) if "<" in text else text.split(" "):
            read = self._remembered if len(chunk) <= LONGEST_WORD else self._read_chunk
            for token in read(chunk):
                tokens.append(token)
                offsets.append(offset)
            offset += len(chunk) + 1
        return tokens, offsets

    def _read_chunk(self, chunk: str) -> list[Token]:
        return [
            Token._make(self.read_word(match[0][:LONGEST_WORD])[:-2] + match.span())
            for match in TOKEN.finditer(chunk)
        ]
