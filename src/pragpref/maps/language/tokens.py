"""A query as the short sequence of tokens that the parser emits, and which token may follow which.

`query(area(keyval('name','X')),nwr(keyval('amenity','pub')),qtype(count))` is
`area tag:name=X nwr tag:amenity=pub count end`. A token with a colon is a value of the class before
the colon. Its value may be a placeholder, as in `tag:@KIND1`.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pragpref.maps.language.terms import HALVES, Term, keyval, normalised, term

END = "end"
NO_QUERY = "none"
START = "start"
QTYPES = ("count", "latlong", "least", "findkey", "nodup")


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
    table: dict[str, dict[str, str]] = {END: {END: END}, NO_QUERY: {END: END}}
    table |= {"unit": {"for": "for", END: END}, "for": {END: END}}
    closing = {"unit": "unit", "for": "for", END: END}
    last = _query_states(table, "last", closing)
    first = _query_states(table, "first", {"to": last}, closing)
    only = _query_states(table, "only", {END: END})
    table[START] = table[only] | {"dist": first, NO_QUERY: NO_QUERY}
    return table


Moves = dict[str, str]


def _query_states(
    table: dict[str, Moves], name: str, after: Moves, after_around: Moves | None = None
) -> str:
    """Add a query's states, and return the first. `after_around` may also follow an `around`."""
    plain = _qtype_moves(table, f"{name} plain", after)
    asked = _qtype_moves(table, f"{name} around", after | (after_around or {}))
    table[f"{name} topx"] = asked
    table[f"{name} maxdist"] = asked | {"topx": f"{name} topx"}
    search = _selection_moves(table, f"{name} search", {"maxdist": f"{name} maxdist"})
    table[f"{name} search"] = search
    to_search = {"search": f"{name} search"}
    table[f"{name} center"] = _selection_moves(table, f"{name} center", to_search, to_search)
    body = _selection_moves(table, name, plain) | {"around": f"{name} center"}
    table[f"{name} half"], table[name] = body, body | {"half": f"{name} half"}
    return name


def _selection_moves(
    table: dict[str, Moves], name: str, after: Moves, after_area: Moves | None = None
) -> Moves:
    to_nwr = {"nwr": f"{name} nwr"}
    for state, leaving in ((f"{name} area", to_nwr | (after_area or {})), (f"{name} nwr", after)):
        opening = {"tag": f"{state}+", "or": f"{state}(", "and": f"{state}("}
        table[state], table[f"{state}+"] = opening, opening | leaving
        table[f"{state}("], table[f"{state}(1"] = {"tag": f"{state}(1"}, {"tag": f"{state}(2"}
        table[f"{state}(2"] = {"tag": f"{state}(2", ")": f"{state}+"}
    return to_nwr | {"area": f"{name} area"}


def _qtype_moves(table: dict[str, Moves], name: str, after: Moves) -> Moves:
    done, listed, keyed = (f"{name} {each}" for each in ("done", "listed", "keyed"))
    opening = {"count": done, "latlong": listed, "least": f"{name} least"}
    opening |= {"findkey": f"{name} findkey", "nodup": f"{name} findkey"}
    table[f"{name} least"], table[f"{name} findkey"] = {"topx": done}, {"key": keyed}
    table[done] = opening | after
    table[listed] = table[done] | {"topx": done}
    table[keyed] = table[listed] | {"key": keyed}
    return opening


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
