"""Stated amounts: reading them, and what they say of a feature."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pragpref.parsing.lexicon.features import FeatureInfo
from pragpref.parsing.lexicon.measures import MULTIPLIERS, NUMBERS, UNITS, Unit

_NUMERAL = re.compile(r"\d*[.,]?\d+|\d+(,\d{3})+(\.\d+)?")
_THOUSANDS = re.compile(r",(?=\d{3})")
_EUROPEAN_THOUSANDS = re.compile(r"[,.](?=\d{3})")
_FIRST_WORDS = {*NUMBERS, *"$€£¥₹", "an"}
_SPANNING = ("to", "-", "–", "or")
# A target in the lowest or highest quarter of a feature's range reads as a direction.
_END_OF_RANGE = 0.25
_WIDEST_RATIO = 10_000


class Amount(NamedTuple):
    """`bound` is 1 for a floor, -1 for a ceiling and 0 for a target."""

    number: float
    unit: Unit | None
    bound: int = 0

    def in_units_of(self, info: FeatureInfo) -> float | None:
        """The number in the feature's display units, or None for another currency."""
        if not (self.unit and info.unit):
            return self.number
        if self.unit.base != info.unit.base:
            return None
        return round(self.number * self.unit.size / info.unit.size, 6)

    def position(self, info: FeatureInfo) -> float | None:
        """Where the amount lies in the feature's range, from 0 to 1, if that is known."""
        span, number = info.feature.display_range or info.feature.range, self.in_units_of(info)
        return (number - span[0]) / (span[1] - span[0]) if span and number is not None else None

    def direction(self, info: FeatureInfo) -> int:
        if self.bound:
            return self.bound
        position = self.position(info)
        if position is None:
            return -(self.number == 0)
        return (position >= 1 - _END_OF_RANGE) - (position <= _END_OF_RANGE)

    def fits(self, info: FeatureInfo) -> bool:
        position = self.position(info)
        return position is not None and 0 <= position <= 1

    def owner(self, infos: Sequence[FeatureInfo]) -> FeatureInfo | None:
        """The feature that an amount with no name beside it speaks of, if it is clear."""
        if not self.unit:
            fitting = list(filter(self.fits, infos))
            priced = [info for info in fitting if info.dimension == "money"]
            return next((found[0] for found in (fitting, priced) if len(found) == 1), None)
        alike = [info for info in infos if info.dimension == self.unit.dimension]
        alike = [info for info in alike if not info.unit or _is_comparable(info.unit, self.unit)]
        same_unit = [info for info in alike if info.unit == self.unit]
        for candidates in (alike, list(filter(self.fits, alike)), same_unit):
            if len(candidates) == 1:
                return candidates[0]
        return alike[0] if alike and self.unit.dimension == "money" else None


def _is_comparable(first: Unit, second: Unit) -> bool:
    """Whether one quantity could be given in both units: grams and kilos, not minutes and years."""
    return max(first.size, second.size) <= _WIDEST_RATIO * min(first.size, second.size)


def starts_amount(word: str) -> bool:
    """A quick test, which `read_amount` may still refuse."""
    return word in _FIRST_WORDS or word[-1:].isdigit()


def read_amount(words: Sequence[str], at: int) -> tuple[Amount | None, int]:
    """The amount that starts at a word, and where it ends. A span counts as its middle.

    `words` ends in a blank, which also stands before the first word.
    """
    low, end = _read_one(words, at)
    if low and (words[end] in _SPANNING or (words[end] == "and" and words[at - 1] == "between")):
        high, high_end = _read_one(words, end + 1)
        if high and high.number > low.number and low.unit in (None, high.unit or low.unit):
            return Amount((low.number + high.number) / 2, high.unit or low.unit), high_end
    return low, end


def _read_one(words: Sequence[str], start: int) -> tuple[Amount | None, int]:
    at = start
    word = words[at]
    if unit := None if word.isalpha() else UNITS.get(word):
        at += 1
        word = words[at]
    if word.isdecimal():
        number = float(word)
    elif _NUMERAL.fullmatch(word):
        in_euros = UNITS["€"] in (unit, UNITS.get(words[at + 1]))
        mark = _EUROPEAN_THOUSANDS if in_euros else _THOUSANDS
        number = float(mark.sub("", word).replace(",", "."))
    elif word in NUMBERS:
        number = NUMBERS[word]
        if number >= 20 and 1 <= NUMBERS.get(words[at + 1], 0) <= 9:
            at += 1
            number += NUMBERS[words[at]]
        at += word == "half" and words[at + 1] in ("a", "an")
    elif word == "an" and words[at + 1] in UNITS and not _is_rate(words, at):
        number = 1
    else:
        return None, start + 1
    at += 1
    if words[at] in MULTIPLIERS:
        number *= MULTIPLIERS[words[at]]
        at += 1
    for length, name in ((2, " ".join(words[at : at + 2])), (1, words[at])):
        if (named := UNITS.get(name)) and unit in (None, named):
            return Amount(number, named), at + length
    return (None, start + 1) if word == "half" else (Amount(number, unit), at)


def _is_rate(words: Sequence[str], at: int) -> bool:
    """Whether "an hour" follows an amount, as in "$20 an hour"."""
    return words[at - 1] in UNITS or words[at - 1][-1:].isdigit()
