"""Undoing what exports and keyboards do to a text, and telling an answer from none."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from pragpref.core.parse import Mention

Span = tuple[int, int]

# Texts are mended a chunk at a time, since aligning two strings takes quadratic time.
_CHUNK = re.compile(r"[^ \n]{1,80}(?: t\b)?|[ \n]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")
# Whatever stands for the apostrophe in "don't" must not hide the negation.
_CONTRACTION = re.compile(
    r"\b((?:do|does|did|is|are|was|were|has|have|had|ca|wo|would|could|should|ai)n)"
    r"(?!'t)\W{1,2}(?=t\b)",
    re.IGNORECASE,
)
_BROKEN_NT = re.compile(r"[nN](?!'[tT])\W{1,2}[tT]\b")  # A much quicker search for the same.
_NO_ANSWER = re.compile(
    r"""(?: (?: i | im | am | really | just | honestly | sorry | lol | tbh ) \ )*
    (?: n\ ?a | nan | nil | null | no | none | nope | nothing | idk | dk | dunno | unsure
      | (?: dont | do\ not ) \ know | not \ (?: sure | applicable )
      | no \ (?: particular\ )? (?: answer | clue | comments? | idea | reason ) )
    (?: \ (?: really | sorry | lol | tbh | why ) )*""",
    re.VERBOSE,
)
_PUNCTUATION = re.compile(r"""[\s.,;:!?/\\#*_()\[\]<>"…–—-]+""")
_LONGEST_NO_ANSWER = 40


class Cleaned(NamedTuple):
    """A text to parse, and the way back to the text as it was given.

    `origins` has the span in `given` of each character of `text`. It is empty if they are equal.
    """

    text: str
    given: str
    origins: Sequence[Span] = ()

    def restore(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Mentions of `text`, with their quotes and offsets moved into `given`."""
        return [self._restored(each) if self.origins else each for each in mentions]

    def _restored(self, mention: Mention) -> Mention:
        if mention.start is None or not mention.end:
            return mention
        start, end = self.origins[mention.start][0], self.origins[mention.end - 1][1]
        quote = self.given[start:end]
        return mention.model_copy(update={"quote": quote, "start": start, "end": end})


def clean(given: str) -> Cleaned:
    """Mend HTML escapes, mojibake, odd apostrophes, wide letters and invisible characters."""
    if given.isascii() and "&" not in given and not _BROKEN_NT.search(given):
        return Cleaned(given, given)
    pieces, origins = [], []
    for chunk in _CHUNK.finditer(given):
        piece, spans = _clean_chunk(chunk[0])
        pieces.append(piece)
        origins += [(chunk.start() + start, chunk.start() + end) for start, end in spans]
    text = "".join(pieces)
    return Cleaned(text, given, origins if text != given else ())


def is_no_answer(text: str) -> bool:
    """Whether a text is blank, mere punctuation, or a way to give no reason, such as "N/A"."""
    if len(text.strip()) > _LONGEST_NO_ANSWER:
        return False
    words = _PUNCTUATION.sub(" ", clean(text.strip()).text.lower().replace("'", "")).strip()
    return not words or bool(_NO_ANSWER.fullmatch(words))


@lru_cache(maxsize=5000)
def _clean_chunk(chunk: str) -> tuple[str, list[Span]]:
    text = chunk
    if "&" in chunk or not chunk.isascii():
        import ftfy  # It is slow to import, and most texts don't need it.

        text = _INVISIBLE.sub("", ftfy.fix_text(chunk, unescape_html=True))
    text = _CONTRACTION.sub(r"\1'", text)
    if text == chunk:
        return text, [(at, at + 1) for at in range(len(chunk))]
    spans: list[Span] = []
    for change, start, end, low, high in SequenceMatcher(None, chunk, text).get_opcodes():
        if change == "equal" or end - start == high - low:
            spans += [(at, at + 1) for at in range(start, end)]
        else:
            spans += [(start, end)] * (high - low)
    return text, spans
