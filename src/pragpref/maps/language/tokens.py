"""A query as the short sequence of tokens that the parser emits, and which token may follow which.

`query(area(keyval('name','X')),nwr(keyval('amenity','pub')),qtype(count))` is
`area tag:name=X nwr tag:amenity=pub count end`. A token with a colon is a value of the class before
the colon. Its value may be a placeholder, as in `tag:@KIND1`.
"""

from collections import ChainMap, deque
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from pragpref.maps.language.terms import HALVES, Term, keyval, normalised, term

END = "end"
NO_QUERY = "none"
START = "start"
QTYPES = ("count", "latlong", "least", "findkey", "nodup")

Moves = MutableMapping[str, str]  # By class of token, the next state.


class _OneOrMore(NamedTuple):
    pattern: Any


# The language as a regular expression over classes of token. A tuple is a sequence, and a list is
# a choice among patterns that begin differently. So [x, ()] is an optional x.
_CONDITIONS = _OneOrMore(["tag", (["or", "and"], "tag", _OneOrMore("tag"), ")")])
_AREA, _NWR, _TOPX = ("area", _CONDITIONS), ("nwr", _CONDITIONS), ["topx", ()]
_SELECTION = ([_AREA, ()], _NWR)
_AROUND = ("around", [(_AREA, [_NWR, ()]), _NWR], "search", _SELECTION, "maxdist", _TOPX)
_KEYS = (["findkey", "nodup"], _OneOrMore("key"), _TOPX)
_ASKED = _OneOrMore(["count", ("latlong", _TOPX), ("least", "topx"), _KEYS])
_QUERY = (["half", ()], [_SELECTION, _AROUND], _ASKED)
# A distance needs a second query, unless the first has a centre to measure from.
_ENDS = [(_SELECTION, _ASKED, "to", _QUERY), (_AROUND, _ASKED, [("to", _QUERY), ()])]
_LANGUAGE = [_QUERY, ("dist", ["half", ()], _ENDS, ["unit", ()], ["for", ()]), NO_QUERY]


def class_of(token: str) -> str:
    return "half" if token in HALVES else token.partition(":")[0]


def value_of(token: str) -> str:
    return token.partition(":")[2]


def tokens_of(query: Term | None) -> list[str]:
    """The tokens of a query, or those that say that the question has none."""
    return [*(linearised(normalised(query)) if query else [NO_QUERY]), END]


def tag_token(tag: Term) -> str:
    key, value = tag.strings
    return f"tag:{key}={value}"


def tag_in(token: str) -> Term:
    key, _, value = value_of(token).partition("=")
    return keyval(key, value)


def query_of(tokens: Iterable[str]) -> Term | None:
    """The query of a valid sequence that has no placeholders."""
    rest = deque(tokens)
    if rest[0] == NO_QUERY:
        return None
    if not _skip(rest, "dist"):
        return _query(rest)
    ends = [_query(rest), _query(rest) if _skip(rest, "to") else None]
    unit = _bare(rest, "unit")
    means = term("for", value_of(rest.popleft())) if class_of(rest[0]) == "for" else None
    return term("dist", *ends, unit, means)


def conditions_of(tokens: Iterable[str]) -> list[Term]:
    """The conditions in the tokens of one `area` or `nwr`."""
    return _selection(deque([*tokens, END]))[0].terms


def is_valid(tokens: Iterable[str]) -> bool:
    state = START
    for token in tokens:
        state = transitions().get(state, {}).get(class_of(token), "")
    return state == END


@cache
def transitions() -> dict[str, dict[str, str]]:
    """The language as a finite automaton: by state and class of token, the next state."""
    table: dict[str, Moves] = {END: {END: END}}
    table[START] = _moves(_LANGUAGE, table[END], table)
    return {state: dict(moves) for state, moves in table.items()}


def _moves(pattern: Any, after: Moves, table: dict[str, Moves]) -> Moves:
    """The moves that begin a pattern which `after` follows. Each token adds a state to `table`."""
    if isinstance(pattern, str):
        table[state := str(len(table))] = after
        return {pattern: state}
    if isinstance(pattern, list):
        return ChainMap(*(_moves(each, after, table) for each in pattern))
    if isinstance(pattern, _OneOrMore):
        first: Moves = {}
        first.update(_moves(pattern.pattern, ChainMap(first, after), table))
        return first
    for each in reversed(pattern):
        after = _moves(each, after, table)
    return after


def linearised(part: Term) -> Iterator[str]:
    """The tokens of any part of a normalised query."""
    head, inner = part.head, (token for each in part.terms for token in linearised(each))
    if head == "keyval":
        yield tag_token(part)
    elif head in ("maxdist", "topx", "unit", "for"):
        yield f"{head}:{part.args[0]}"
    elif head in ("findkey", "nodup"):
        findkey = part.get("findkey") or part
        yield from (head, *(f"key:{key}" for key in (findkey.get("and") or findkey).strings))
        yield from linearised(findkey["topx"]) if findkey.get("topx") else ()
    elif head == "dist":
        for position, each in enumerate(part.terms):
            yield from ["to" if position else "dist"] if each.head == "query" else ()
            yield from linearised(each)
    elif head in ("query", "qtype", "center"):
        yield from inner
    else:
        yield from (head, *inner, *([")"] if head in ("or", "and") else []))


def _skip(rest: deque[str], token: str) -> bool:
    return rest[0] == token and bool(rest.popleft())


def _bare(rest: deque[str], head: str) -> Term | None:
    return term(head, Term(value_of(rest.popleft()))) if class_of(rest[0]) == head else None


def _many(rest: deque[str], classes: Sequence[str]) -> Iterator[str]:
    while class_of(rest[0]) in classes:
        yield rest.popleft()


def _query(rest: deque[str]) -> Term:
    half = rest.popleft() if rest[0] in HALVES else None
    if _skip(rest, "around"):
        center = term("center", *_selection(rest))
        search = term(rest.popleft(), *_selection(rest))
        body = [term("around", center, search, _bare(rest, "maxdist"), _bare(rest, "topx"))]
    else:
        body = _selection(rest)

    def asked(head: str) -> Term:
        if not (keys := list(map(value_of, _many(rest, ["key"])))):
            return term(head, _bare(rest, "topx"))
        findkey = term("findkey", term("and", *keys) if keys[1:] else keys[0], _bare(rest, "topx"))
        return term("nodup", findkey) if head == "nodup" else findkey

    qtype = term("qtype", *map(asked, _many(rest, QTYPES)))
    return term("query", *([term(half, *body)] if half else body), qtype)


def _selection(rest: deque[str]) -> list[Term]:
    def condition(token: str) -> Term:
        if class_of(token) == "tag":
            return tag_in(token)
        group = term(token, *map(tag_in, _many(rest, ["tag"])))
        rest.popleft()
        return group

    return [
        term(head, *map(condition, _many(rest, ("tag", "or", "and"))))
        for head in ("area", "nwr")
        if _skip(rest, head)
    ]
