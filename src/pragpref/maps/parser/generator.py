"""Drawing questions, with their queries, from the grammar in `data/maps/questions.txt`."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from pragpref.maps.language.terms import HALVES
from pragpref.maps.language.tokens import END, NO_QUERY, is_valid
from pragpref.maps.parser.model import HERE, Example
from pragpref.maps.words.masking import USES, Masked, placeholders
from pragpref.maps.words.spans import PLAIN, WORD
from pragpref.maps.words.text import data_lines, folded_words

_INNERMOST = re.compile(r"([(\[{])([^()\[\]{}]*)[)\]}]")
_CHANCES = {"(": 1.0, "[": 0.5, "{": 0.15}
_KEYS = ["phone", "website", "opening_hours", "cuisine", "operator", "height", "population"]
_KEYS += ["start_date", "charge", "address"]
_REACHES = {"near": "WALKING_DIST", "town": "DIST_INTOWN", "drive": "DIST_OUTTOWN"}
_REACHES |= {"day": "DIST_DAYTRIP", "nearest": "DIST_DAYTRIP"}
_NOISY_SHARE = 0.5
_NOISE_PER_WORD = 0.09

# A plain word and its text, or a placeholder's type and its role.
Piece = tuple[str, str]


@cache
def rules() -> dict[str, list[str]]:
    """By name, each rule's alternatives, as often as their weights say."""
    found: dict[str, list[str]] = {}
    for line in data_lines("questions.txt"):
        if match := re.fullmatch(r"  (?:(\d+)\* )?(.*)", line):
            found[next(reversed(found))] += [match[2]] * int(match[1] or 1)
        else:
            found[line.removesuffix(":")] = []
    return found


@cache
def plain_words() -> list[str]:
    """Every word that the grammar spells out."""
    text = " ".join(line for lines in rules().values() for line in set(lines))
    return sorted(set(folded_words(re.sub(r"<\w+>|=\w+|[A-Z]+\.\w+", " ", text))))


def generate(seed: int = 0) -> Iterator[Example]:
    """Endless examples. Half have words dropped, added or made unknown, as other people's have."""
    rng = random.Random(seed)
    while True:
        pieces, flags = _pieces(expand("<question>", rng))
        if rng.random() < _NOISY_SHARE and "none" not in flags:
            pieces = _with_noise(pieces, rng)
        if example := _example(pieces, flags):
            yield example


def expand(template: str, rng: random.Random) -> str:
    def choose(group: re.Match[str]) -> str:
        return rng.choice(group[2].split("|")) if rng.random() < _CHANCES[group[1]] else ""

    changed = 1
    while changed:
        template, changed = _INNERMOST.subn(choose, template)
    return re.sub(r"<(\w+)>", lambda rule: expand(rng.choice(rules()[rule[1]]), rng), template)


def _pieces(text: str) -> tuple[list[Piece], set[str]]:
    pieces, flags = [], set()
    for item in text.split():
        if item.startswith("="):
            flags.add(item[1:])
        elif item[0].isupper():
            kind, _, role = item.partition(".")
            pieces.append((kind, role))
        else:
            pieces += [(PLAIN, word) for word in folded_words(item)]
    return pieces, flags


def _with_noise(pieces: list[Piece], rng: random.Random) -> list[Piece]:
    noisy: list[Piece] = []
    for piece, following in zip(pieces, [*pieces[1:], (PLAIN, "")], strict=False):
        if rng.random() > _NOISE_PER_WORD:
            noisy.append(piece)
            continue
        # An unknown word before a kind narrows it, as in "Martian restaurants", so it is no noise.
        unknown = [] if following[1] in ("what", "both", "either") else [(WORD, "aside")]
        changes = [[piece, *unknown], [piece, (PLAIN, rng.choice(plain_words()))]]
        noisy += rng.choice([*changes, [], unknown] if piece[0] == PLAIN else changes)
    return noisy


def _example(pieces: list[Piece], flags: set[str]) -> Example | None:
    words = []
    roles: dict[str, list[str]] = defaultdict(list)
    fills: dict[str, tuple[str, ...]] = {}
    for (kind, role), placeholder in zip(pieces, placeholders(k for k, _ in pieces), strict=True):
        words.append(role if kind == PLAIN else placeholder)
        if kind != PLAIN:
            roles[role].append(placeholder)
            fills |= {f"{use}:{placeholder}": () for use in USES[kind]}
    tokens = [NO_QUERY, END] if "none" in flags else [*_tokens(roles, flags), END]
    return Example(Masked(tuple(words), fills), tokens) if words and is_valid(tokens) else None


def _tokens(roles: dict[str, list[str]], flags: set[str]) -> list[str]:
    def used(role: str, use: str = "tag") -> list[str]:
        return [f"{use}:{placeholder}" for placeholder in roles[role]]

    def selection(area: list[str], conditions: list[str]) -> list[str]:
        return [*(["area", *area] if area else []), "nwr", *conditions]

    what = used("what") or ([f"tag:{roles['key'][0]}"] if "any" in flags else [])
    for role, group in (("either", "or"), ("both", "and")):
        what += [group, *used(role), ")"] if roles[role] else []
    area, centre = used("area"), used("centre")
    if "nearest" in flags and not centre:
        area, centre = [], area
    is_around = bool(roles["reach"] or flags & _REACHES.keys())
    start = selection(used("centre_area"), centre or [HERE])
    body = selection(area, what)
    if is_around:
        reach = [f"maxdist:{name}" for flag, name in _REACHES.items() if flag in flags]
        top = used("top", "topx") or ["topx:1"] if "nearest" in flags else []
        body = ["around", *start, "search", *body, (used("reach", "maxdist") or reach)[0], *top]
    body = [*sorted(flags.intersection(HALVES)), *body]
    if "dist" not in flags:
        keys = [f"key:{key}" for key in _KEYS if key in flags] or used("key", "key")
        return [*body, *_qtype(flags, keys, used("least", "topx"), used("first", "topx"))]
    closing = ["unit:mi"] * ("miles" in flags) + [f"for:{by}" for by in flags & {"walk", "car"}]
    return ["dist", *([] if is_around else [*start, "latlong", "to"]), *body, "latlong", *closing]


def _qtype(flags: set[str], keys: list[str], least: list[str], first: list[str]) -> list[str]:
    if "least" in flags:
        return ["least", *(least or ["topx:1"])]
    if keys:
        return ["nodup" if "nodup" in flags else "findkey", *keys]
    return sorted(flags & {"count", "latlong"}) or ["findkey", "key:name", *first]
