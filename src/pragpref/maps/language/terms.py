"""A query as a tree of terms, read from text and printed back."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput

from pragpref.core.errors import InputError, shown

MAX_QUERY_CHARACTERS = 20_000
HALVES = ("north", "east", "south", "west")
NAMED_DISTANCES = {
    "WALKING_DIST": 1_000,
    "WALKDING_DIST": 1_000,  # As version 1 of the corpus spells it.
    "DIST_INTOWN": 5_000,
    "DIST_OUTTOWN": 20_000,
    "DIST_DAYTRIP": 80_000,
}


@dataclass(frozen=True)
class Term:
    """`head(args)`. A `str` argument is a quoted string. A number or constant is a bare head."""

    head: str
    args: tuple["Term | str", ...] = ()

    def __str__(self) -> str:
        printed = (_quoted(each) if isinstance(each, str) else str(each) for each in self.args)
        return f"{self.head}({','.join(printed)})" if self.args else self.head

    @property
    def terms(self) -> list["Term"]:
        """The arguments that are terms."""
        return [each for each in self.args if isinstance(each, Term)]

    @property
    def strings(self) -> list[str]:
        """The arguments that are strings."""
        return [each for each in self.args if isinstance(each, str)]

    def get(self, head: str) -> "Term | None":
        """The first argument with this head."""
        return next((each for each in self.terms if each.head == head), None)

    def __getitem__(self, head: str) -> "Term":
        if found := self.get(head):
            return found
        raise KeyError(head)

    def walk(self) -> Iterator["Term"]:
        """This term and all below it, in the order in which they are printed."""
        yield self
        for each in self.terms:
            yield from each.walk()

    def rewritten(self, rewrite: Callable[["Term"], "Term"]) -> "Term":
        """With `rewrite` applied to every term, from the leaves up."""
        args = (each if isinstance(each, str) else each.rewritten(rewrite) for each in self.args)
        return rewrite(Term(self.head, tuple(args)))

    def replaced(self, old: "Term", new: "Term | str") -> "Term":
        """With `new` wherever `old` is an argument, at any depth."""
        return self.rewritten(lambda t: term(t.head, *(new if a == old else a for a in t.args)))


def term(head: str, *args: Term | str | None) -> Term:
    """A term, without the arguments that are None."""
    return Term(head, tuple(each for each in args if each is not None))


def keyval(key: str, value: str) -> Term:
    return Term("keyval", (key, value))


def any_of(conditions: Iterable[Term]) -> Term:
    first, *others = conditions
    return term("or", first, *others) if others else first


def number_in(holder: Term) -> int:
    """The number of a `topx`, or the metres of a `maxdist`."""
    written = holder.terms[0].head
    return NAMED_DISTANCES.get(written) or int(written)


def parse_query(text: str) -> Term:
    """Read a query. `str` of the result prints it back, without spaces between its parts.

    Raises:
        InputError: It is not in the language, or is too long.
    """
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"a query holds at most {MAX_QUERY_CHARACTERS:,} characters")
    try:
        query = _built(_grammar().parse(text))
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = "it ends too soon" if at_end else f"look at {shown(text[error.pos_in_stream :])}"
        raise InputError(f"not a valid query: {place}") from None
    assert isinstance(query, Term)
    if query.head == "dist" and sum(t.head in ("query", "around") for t in query.walk()) < 2:
        raise InputError("not a valid query: dist needs two queries, or one with around")
    return query


def half_and_body(query: Term) -> tuple[str | None, Term]:
    """The half that a query keeps to, if any, and the term that holds its selection or `around`."""
    first = query.terms[0]
    return (first.head, first) if first.head in HALVES else (None, query)


def normalised(query: Term) -> Term:
    """One spelling for each meaning: `or` and `and` over whole tags, and version 2's constants."""

    def rewrite(each: Term) -> Term:
        if each.head == "keyval" and each.terms:
            key, values = each.strings[0], each.terms[0]
            each = term(values.head, *(keyval(key, value) for value in values.strings))
        if each.head in ("or", "and") and len(each.args) == 1 and each.terms:
            return each.terms[0]
        if each.head == "findkey" and (keys := each.get("and")) and len(keys.args) == 1:
            return term("findkey", *keys.args, each.get("topx"))
        return Term("WALKING_DIST") if each.head == "WALKDING_DIST" else each

    return query.rewritten(rewrite)


@cache
def _grammar() -> Lark:
    return Lark.open("query.lark", rel_to=__file__, parser="lalr", maybe_placeholders=False)


def _built(node: Tree[Token] | Token) -> Term | str:
    if isinstance(node, Token):
        is_string = node.startswith("'")
        return re.sub(r"\\(.)", r"\1", node[1:-1], flags=re.S) if is_string else Term(str(node))
    if node.data == "half":
        return term(str(node.children[0]), *map(_built, node.children[1:]))
    return term(str(node.data), *map(_built, node.children))


def _quoted(text: str) -> str:
    return "'" + re.sub(r"(\\|'(?=\s*[,)]))", r"\\\1", text) + "'"
