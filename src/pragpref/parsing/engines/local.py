"""What an engine is, and the one that parses in this process."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import Any

from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.parsing.parser import Parser

# Gives each query's parse as a record, lazily and in order, and counts them in the parser's usage.
Engine = Callable[[Iterable[Query], Parser], Generator[dict[str, Any], None, None]]


def in_process(queries: Iterable[Query], parser: Parser) -> Generator[dict[str, Any], None, None]:
    with closing(parser.stream(queries)) as parses:
        yield from map(Parse.to_record, parses)
