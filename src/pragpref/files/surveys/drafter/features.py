"""The features that columns of cells suggest."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pragpref.core.errors import listed, shown
from pragpref.core.limits import MAX_CATEGORY_VALUES
from pragpref.core.schema import Feature
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.drafter.scales import find_scale
from pragpref.files.tables.cells import as_boolean, as_text, is_missing, value_key
from pragpref.files.tables.columns import unit_of, words_of
from pragpref.files.tables.numbers import CURRENCIES, as_quantity, unit_key
from pragpref.files.tables.table import Table

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}")
_MONEY = re.compile(
    r"[A-Z]{3}|\w{0,2}[$¢-¥₠-₿]|(?i:kč|zł|kr\.?|lei|лв|руб\.?|円|元|euros?|dollars?)"
)
_METRIC = {"kg", "g", "km", "m", "cm", "l", "ml", "°c", "sqm"}
_IMPERIAL = {"lb", "oz", "mi", "mile", "ft", "inch", "gal", "°f", "sqft", "sq ft"}
_LONGEST_VALUE, _LONGEST_LEVEL = 60, 200
_FEW_VALUES = 20
_MOST_CODES = 12
_MOST_SEGMENTS = 60
# Words in this share of a column of numbers, or in one of many cells, are no level of it.
_STRAYS, _MANY_CELLS = 0.005, 20

# The cells of each column, by its name.
Cells = dict[str, list[Any]]


def draft_features(
    cells: Cells, units: Mapping[str, str | None], table: Table, items: Collection[str] = ()
) -> tuple[list[Feature], dict[str, tuple[str, ...]]]:
    """The features of these columns, and their exclusive groups. `items` name what was shown."""
    drafts = {
        key: as_category(key, _texts(each), len(each))
        if key in items
        else _feature(words_of(key), each, units.get(key) or unit_of(key))
        for key, each in cells.items()
    }
    features = {key: feature for key, feature in drafts.items() if feature}
    if left_out := [key for key in cells if key not in features]:
        table.warn(f"left out as ids, dates or free text: {listed(left_out)}")
    numbers = [key for key, each in features.items() if each.type == "number" and not each.unit]
    coded = {key: codes for key in numbers if (codes := _level_codes(cells[key]))}
    if len(coded) == len(features) > 1:
        table.warn("every feature has the values 1, 2, …, so they are drafted as codes of levels")
        features = {
            key: Feature(name=features[key].name, type="category", values=tuple(codes))
            for key, codes in coded.items()
        }
    elif doubtful := [key for key, codes in coded.items() if len(codes) > 2]:
        table.warn(
            f"drafted as numbers, but may be codes of levels: {listed(doubtful)}; if so, give each "
            f"`type: category` and its values, as `values: [{', '.join(coded[doubtful[0]])}]`"
        )
    booleans = {f.name: cells[key] for key, f in features.items() if f.type == "boolean"}
    return list(features.values()), dict(_one_hot_groups(booleans))


def draft_facts(cells: Cells) -> dict[str, Feature]:
    """The facts about people that these columns hold, by column."""
    facts = {}
    for key, own in cells.items():
        with suppress(ValueError):  # An income in two currencies is no reason to stop.
            facts[key] = _feature(words_of(key), own, unit_of(key))
    return {key: fact for key, fact in facts.items() if fact and len(fact.values) <= _MOST_SEGMENTS}


def _texts(cells: Sequence[Any]) -> list[str]:
    """The distinct cells, the commonest first."""
    written = Counter(cell if type(cell) is str else as_text(cell) for cell in cells)
    return list(dict.fromkeys(filter(None, (text.strip() for text, _ in written.most_common()))))


def _feature(name: str, cells: Sequence[Any], unit: str | None = None) -> Feature | None:
    """The feature that a column's cells suggest. None for ids, dates and free text."""
    if any(isinstance(cell, list | dict) for cell in cells):
        return None
    texts = _texts(cells)
    # A `name` or a `start_time` that has a few levels, shown again and again, is a feature.
    designed = 1 < len(texts) <= min(_FEW_VALUES, len(cells) / 10) and not hints_at(name, "id")
    if hints_at(name, "bookkeeping") and not designed:
        return None
    given = [text for text in texts if not is_missing(text)]
    if not given or all(map(_DATE.match, given)):
        return None
    # "None" is often a real value, as in `parking: none`.
    levels = [text for text in texts if not is_missing(text) or text.lower() == "none"]
    is_level = len(levels) > len(given) and len(cells) >= 10 * len(levels)
    measure = None if is_level else _measure(name, given, cells, unit)
    return measure or as_category(name, levels, len(cells))


def _measure(name: str, given: list[str], cells: Sequence[Any], unit: str | None) -> Feature | None:
    quantities = {text: quantity for text in given if (quantity := as_quantity(text))}
    # A design has few prices, so one `#DIV/0!` is a large share of its values, if not of its cells.
    if len(quantities) > 1 and _are_strays(set(given).difference(quantities), cells):
        given = list(quantities)
    counts = re.match(r"(number|num|n|count)_|.+_count$", name)
    if all(as_boolean(text) is not None for text in given) and not counts:
        return Feature(name=name, type="boolean")
    units = {unit_key(each.unit): each.unit for each in quantities.values() if each.unit}
    if len(units) > 1 and len(quantities) == len(given):
        _refuse_mixed_units(name, units)
    # A stray "about 3" among many numbers is a cell to mend, not a category.
    if len(quantities) < 0.85 * len(given) or len(units) > 1:
        return None
    unit = units.popitem()[1] if units else unit
    return Feature(name=name, type="number", unit=unit and CURRENCIES.get(unit, unit))


def _refuse_mixed_units(name: str, units: Mapping[str, str]) -> None:
    """`500 MB` and `1 GB` are levels of one design, but two currencies or systems are two."""
    two_systems = not (_METRIC.isdisjoint(units) or _IMPERIAL.isdisjoint(units))
    if two_systems or any(map(_MONEY.fullmatch, units.values())):
        first, second, *_ = map(shown, units.values())
        raise ValueError(
            f"{name} is in {first} and in {second}; convert it to one unit, or give each market "
            "a file of its own"
        )


def _are_strays(words: set[str], cells: Sequence[Any]) -> bool:
    most = max(_STRAYS * len(cells), len(cells) >= _MANY_CELLS)
    return bool(words) and sum(as_text(cell).strip() in words for cell in cells) <= most


def as_category(name: str, spellings: Sequence[str], count: int) -> Feature | None:
    """A category with these values, unless they are too many or too long for `count` cells."""
    values = list({value_key(text): _tidy(text) for text in reversed(spellings)}.values())
    longest = _LONGEST_LEVEL if count >= 10 * len(values) else _LONGEST_VALUE
    most = min(MAX_CATEGORY_VALUES, max(_FEW_VALUES, count // 2))
    if len(values) > most or max(map(len, values)) > longest:
        return None
    values.sort(key=lambda value: value_key(value).zfill(9 * value.isdecimal()))
    if scale := find_scale(name, values):
        return Feature(name=name, type="category", ordered=True, **scale._asdict())
    return Feature(name=name, type="category", values=tuple(values))


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _level_codes(cells: Sequence[Any]) -> list[str] | None:
    """The values of a column that has 1, 2, 3 and so on, as a design's codes for its levels are."""
    texts = {text.removesuffix(".0") for text in _texts(cells) if not is_missing(text)}
    codes = [str(code) for code in range(1, len(texts) + 1)]
    often = len(cells) >= 5 * len(codes)
    return codes if often and 1 < len(codes) <= _MOST_CODES and texts == set(codes) else None


def _one_hot_groups(booleans: dict[str, list[Any]]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Runs of neighbouring booleans of which exactly one is true in every option."""
    names = list(booleans)
    start = 0
    while start < len(names):
        count = len(booleans[names[start]])
        covered: set[int] = set()
        members: list[str] = []
        for name in names[start:]:
            true = {n for n, cell in enumerate(booleans[name]) if as_boolean(cell)}
            if not true or true & covered:
                break
            covered |= true
            members.append(name)
        stems = {name.rpartition("_")[0] for name in members}
        stem = stems.pop() if len(stems) == 1 else ""
        # In a handful of options, unrelated booleans may complement each other by chance.
        if len(members) > 1 and len(covered) == count and (stem or count >= 12):
            yield stem or f"{members[0]}_group", tuple(members)
            start += len(members)
        else:
            start += 1
