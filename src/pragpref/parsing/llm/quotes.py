"""Finding a model's quotes in the text. Models tidy case, spacing, punctuation and Unicode."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from pragpref.core.parse import Mention

Span = tuple[int, int]

_CHARACTER = re.compile(r"&#?\w{1,32};|.", re.DOTALL)  # An HTML escape stands for one.
_SAME = str.maketrans(dict.fromkeys('"‘’‚“”„«»`ʼ′', "'") | {"−": "-", "。": ".", "、": ","})
# Text from a PDF may have a CJK radical for the ideograph that it looks like, and Unicode's
# normal forms don't join those of this block.
_RADICALS = "\u2e80-\u2eff"


def find_quote(quote: str, text: str) -> list[Span]:
    """The places where a text has a quote."""
    first = text.find(quote) if quote.strip() else -1
    exact = [(first, first + len(quote))] if first >= 0 else []
    if exact and text.isascii() and text.lower().count(quote.lower()) == 1:
        return exact
    (wanted, _), (folded, spans) = _folded(quote), _folded(text)
    pattern = "".join(
        f"[{each}{_RADICALS}]" if "\u4e00" <= each <= "\u9fff" else re.escape(each)
        for each in wanted
    )
    matches = re.finditer(pattern, folded) if wanted else ()
    found = [(spans[match.start()][0], spans[match.end() - 1][1]) for match in matches]
    # "light" is meant, and not the end of "flight", if the text has both.
    whole = [
        (a, b) for a, b in found if not (text[a - 1 : a].isalnum() or text[b : b + 1].isalnum())
    ]
    return whole or found or exact


def placed(mentions: Iterable[Mention], text: str) -> list[Mention]:
    """The mentions in the text's order, each with its place and the text's own spelling.

    A repeated mention takes the next place that has its quote, and is dropped if there is none.
    """
    kept: dict[object, Mention] = {}
    previous = 0
    for mention in mentions:
        said = mention.feature, mention.stance, mention.value
        spans = find_quote(mention.quote, text)
        if free := [span for span in spans if (said, span) not in kept]:
            # The model's own spelling is likeliest, and then the first place from the last one on.
            unlike = [(text[a:b] != mention.quote, a < previous) for a, b in free]
            start, end = span = free[unlike.index(min(unlike))]
            place = {"quote": text[start:end], "start": start, "end": end}
            kept[said, span], previous = mention.model_copy(update=place), start
        elif not spans:  # An imported answer may have any quote.
            kept[mention] = mention
    return sorted(kept.values(), key=lambda mention: mention.start or 0)


@lru_cache(maxsize=16)
def _folded(text: str) -> tuple[str, list[Span]]:
    """A text without the differences that don't count, and where each character of that is from."""
    folded: list[str] = []
    spans: list[Span] = []
    for match in _CHARACTER.finditer(text):
        for each in unicodedata.normalize("NFKD", html.unescape(match[0]).casefold()).casefold():
            kind = unicodedata.category(each)
            if kind == "Mn" and spans:  # An accent belongs to the letter before it.
                spans[-1] = spans[-1][0], match.end()
            elif not (kind in ("Mn", "Cf") or each.isspace()):
                sign = "-" if kind == "Pd" else each.translate(_SAME)
                if sign == "-" and folded[-1:] == ["-"]:  # "--" is a dash too.
                    spans[-1] = spans[-1][0], match.end()
                else:
                    folded.append(sign)
                    spans.append(match.span())
    return "".join(folded), spans
