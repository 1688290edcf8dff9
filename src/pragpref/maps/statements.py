"""A parse as plain statements that a person can judge (Lawrence 2019), each tied to its tokens."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pragpref.maps.language.terms import NAMED_DISTANCES, Term
from pragpref.maps.language.tokens import END, NO_QUERY, QTYPES, class_of, conditions_of, value_of
from pragpref.maps.osm.building import ANY_VALUE, values_in
from pragpref.maps.osm.index import ID_KEY, Place
from pragpref.maps.osm.landmarks import defining_tag
from pragpref.maps.words.lexicon import labels
from pragpref.maps.words.names import NAME_KEYS
from pragpref.maps.words.tags import NOUN_KEYS
from pragpref.maps.words.text import squashed

# A statement begins at one of these. Any other token joins the one before, or else the next.
_OPENERS = ("area", "nwr", "half", "maxdist", "unit", "for", "dist", NO_QUERY, *QTYPES)
_MOST_MEMBERS = 6
_LEADING = ("around", "search", "to")


@dataclass(frozen=True)
class Statement:
    """A sentence, and the positions of the tokens that it speaks for. Every token has one."""

    text: str
    positions: tuple[int, ...]


def statements(
    tokens: Sequence[str], fills: Mapping[str, Sequence[str]] | None = None
) -> list[Statement]:
    """The statements of a valid sequence. `fills` are what its placeholders stand for."""
    found: list[Statement] = []
    is_distance = tokens[0] == "dist"
    is_start = is_distance and "around" not in tokens
    for positions in _groups(tokens):
        said = [each for at in positions for each in (fills or {}).get(tokens[at], [tokens[at]])]
        if said[0] in _LEADING:
            is_start = said[0] == "around"
        said = [each for each in said if each not in (*_LEADING, END)]
        if is_distance and said[0] in QTYPES:  # It says nothing of a distance.
            found[-1] = Statement(found[-1].text, (*found[-1].positions, *positions))
        else:
            found.append(Statement(_sentence(said, is_start), tuple(positions)))
    return found


def in_words(conditions: Sequence[Term]) -> str:
    """Conditions in everyday words, which for a rare tag are those of the tag itself."""
    words, rest = [], tuple(conditions)
    while rest:
        length = next((n for n in (3, 2) if len(rest) >= n and rest[:n] in labels()), 1)
        words.append(labels().get(rest[:length]) or _condition_in_words(rest[0]))
        rest = rest[length:]
    return ", ".join(filter(None, words))


def kind_in_words(place: Place) -> str:
    tag = defining_tag(place)
    return in_words([tag]) if tag else "place"


def key_in_words(key: str) -> str:
    return labels().get(key) or _spaced(key)


def value_in_words(key: str, value: str) -> str:
    """A code such as `fish_and_chips;pizza` as words. Any other value is left as it is."""
    is_code = re.fullmatch("[a-z_; ]+", value) and key not in NAME_KEYS
    return ", ".join(map(_spaced, values_in(value))) if is_code else value


def metres_in_words(metres: float) -> str:
    return f"{metres:,.0f} m" if metres < 1_000 else f"{round(metres / 1_000, 2):,g} km"


def _groups(tokens: Sequence[str]) -> Iterator[list[int]]:
    group: list[int] = []
    for position, token in enumerate(tokens):
        opens = class_of(token) in (*_OPENERS, *_LEADING)
        is_limit = class_of(token) == "topx" and class_of(tokens[position - 1]) == "maxdist"
        if (opens or is_limit) and any(tokens[at] not in _LEADING for at in group):
            yield group
            group = []
        group.append(position)
    yield group


def _sentence(said: list[str], is_start: bool) -> str:
    head, value = class_of(said[0]), value_of(said[0])
    if head in ("area", "nwr"):
        label = (("Inside", "Starting inside"), ("Looking for", "Measured from"))[head == "nwr"]
        return f"{label[is_start]}: {in_words(conditions_of(said))}"
    if head in QTYPES:
        return f"Asked: {_asked(said)}"
    if head == "maxdist":
        return f"Within: {metres_in_words(NAMED_DISTANCES.get(value) or int(value))}"
    return {
        "half": f"Only in the: {said[0]}",
        "topx": "Only: the nearest" if value == "1" else f"Only: the {value} nearest",
        "dist": "Asked: how far it is",
        "unit": f"In: {'miles' if value == 'mi' else 'kilometres'}",
        "for": f"Asked: whether it {'can be walked' if value == 'walk' else 'needs a car'}",
        NO_QUERY: "This is no question about the map",
    }[head]


def _asked(said: list[str]) -> str:
    keys = " and ".join(key_in_words(value_of(each)) for each in said if class_of(each) == "key")
    top = next((value_of(each) for each in said if class_of(each) == "topx"), None)
    if said[0] == "least":
        return "whether there is any" if top == "1" else f"whether there are at least {top}"
    wording = {"count": "how many", "latlong": "where", "nodup": f"each different {keys}"}
    return wording.get(said[0], f"the {keys}") + (f", for the first {top}" if top else "")


def _condition_in_words(condition: Term) -> str:
    if condition.head != "keyval":
        members = dict.fromkeys(in_words([each]) for each in condition.terms)
        said: list[str] = []
        for each in filter(None, members):  # A chain's branches add nothing to its name.
            if each[0] != "“" or not squashed(each).startswith(tuple(map(squashed, said))):
                said.append(each)
        more = [f"{len(said) - _MOST_MEMBERS} more"] if len(said) > _MOST_MEMBERS + 1 else []
        return f" {condition.head} ".join([*said[:_MOST_MEMBERS], *more] if more else said)
    key, value = condition.strings
    if value == ANY_VALUE:
        return f"places with any {key_in_words(key)}"
    if key in NAME_KEYS:
        return f"“{value}”"
    if key == "stars":
        return f"{value.removesuffix('S')}-star"
    if key == ID_KEY:
        return ""
    if value == "yes":
        return key_in_words(key)
    # A tag's key is left out where it is not needed to say what the place is.
    return _spaced(value) if key in NOUN_KEYS else f"{key_in_words(key)}: {_spaced(value)}"


def _spaced(code: str) -> str:
    return re.sub("[_:]", " ", code)
