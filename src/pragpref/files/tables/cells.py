"""Single values, as people and spreadsheets write them."""

import json
import re
import unicodedata
from typing import Any

from pragpref.core.errors import shown
from pragpref.core.schema import Schema, fold

_BOOLEANS = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "t", "yes", "y", "x", "✓", "wahr", "vrai"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "faux"], False),
    **dict.fromkeys(["ja", "oui", "sí", "verdadero", "checked"], True),
    **dict.fromkeys(["nein", "non", "falso", "unchecked"], False),
}
NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "#null!", "none", "-", "–", "—", "?", "."}
_NO_ANSWER = re.compile(
    r"(i_)?(do_not|don.?t)_know|not_sure|unsure|no_answer|skipped|refused|missing|unanswered"
    r"|(i_)?prefer_not_to_(say|answer)"
)
# In a table, these columns hold JSON.
JSON_COLUMNS = {
    *("options", "chosen", "rejected", "feature_choices", "ranking", "facts", "labels"),
    *("mask", "mentions", "confidence", "stances", "scores", "probabilities"),
}

_SURROGATE = re.compile("[\ud800-\udfff]")
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@](?![\d.,]*\Z))")


def as_text(value: Any) -> str:
    """A cell as text that can be stored: nothing is "", and the number 7.0 is "7"."""
    if value is None:
        return ""
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    nested = isinstance(value, list | dict | bool)
    text = json.dumps(value, ensure_ascii=False, default=str) if nested else str(value)
    return _SURROGATE.sub("\ufffd", text)


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_missing(value: Any) -> bool:
    """Blank, or a mark such as N/A that stands for no value."""
    return value is None or (isinstance(value, str) and value.strip().lower() in NO_VALUE)


def is_no_answer(cell: Any) -> bool:
    """Whether a cell says that the person didn't know, or wouldn't say."""
    return isinstance(cell, str) and bool(_NO_ANSWER.fullmatch(value_key(cell)))


def as_boolean(value: Any) -> bool | None:
    """None for a value that is neither true nor false."""
    return _BOOLEANS.get(str(value).strip().lower())


def as_mask(cell: Any, schema: Schema) -> list[int]:
    """A 0 or 1 for each feature, or a ValueError."""
    bits = list(map(as_boolean, cell)) if isinstance(cell, list | tuple) else [None]
    if None in bits:
        raise ValueError(f"`mask` must be a list of 0s and 1s, not {shown(cell)}")
    if len(bits) != len(schema.features):
        raise ValueError(
            f"`mask` has {len(bits)} entries, but the schema has {len(schema.features)} features"
        )
    return [1 if bit else 0 for bit in bits]


def value_key(text: str) -> str:
    """The same for every way to type one category value."""
    return fold(unicodedata.normalize("NFKC", text).replace("\u200b", "").strip().rstrip("."))


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
