"""`pragpref feedback review`."""

import sys
from string import ascii_uppercase
from typing import Annotated

import typer

from pragpref.cli.console import err
from pragpref.cli.flags import SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError, counted
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.feedback.log import FeedbackLog, feedback_entry
from pragpref.feedback.review import least_certain_first, printable, typed_correction
from pragpref.feedback.statements import Statement, statements
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.texts import read_texts

_HELP = """\
Answer y (right), n (wrong) or Enter (can't say). To correct a statement, type what the text says:
more, less, matters, indifferent or none, and then the value if it is of a category: less red.
a: this and the rest are right.  s: skip the rest of this text.  q: save and quit."""
_TICKS = {"y": True, "yes": True, "n": False, "no": False}
_Corrections = dict[str, list[Mention]]


def review(
    texts: Annotated[str, typer.Argument(metavar="INPUT", help="Texts, or choices with reasons.")],
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    sample: Annotated[
        bool,
        typer.Option(
            "--sample", help="Draw parses from the learned parser, so that more can be estimated."
        ),
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Also show the texts that were reviewed before.")
    ] = False,
) -> None:
    """Tick the statements of each parse, least certain first, into the feedback log.

    Answers come from standard input, one a line. Each text is saved as soon as it is done.
    """
    if texts == "-":
        raise InputError("review reads your answers from standard input, so give the texts' file")
    domain, log = load_schema(schema), FeedbackLog(flags.feedback_log)
    with flags.open(domain, corrected=not sample) as parser:
        if sample:
            parser.backend.sample([])  # A backend that can't says so before anything is paid for.
        done = {entry.reach for entry in log.entries(domain) if not again}
        # The same words about other options may mean something else, so they are shown again.
        waiting: dict[str, Query] = {}
        for row in read_texts(texts, reading, domain):
            query = row.query if parser.settings.context else Query(row.text)
            if row.text.strip() and done.isdisjoint([row.text, query.answer_key]):
                waiting.setdefault(query.answer_key, query)
        with watching(parser, len(waiting)):
            parses = parser.parse_many(waiting.values())
        # The order is that of the usual parses: it must not depend on what is drawn.
        queue = least_certain_first(waiting.values(), parses)
        if sample:
            queries = [query for query, _ in queue]
            queue = list(zip(queries, parser.backend.sample(queries), strict=True))

    err.print(_HELP if queue else "Nothing is left to review; --again shows the reviewed texts.")
    saved = 0
    for number, (query, parse) in enumerate(queue, start=1):
        err.print(f"\n[{number}/{len(queue)}] {printable(query.text)}", style="bold")
        _print_options(query)
        ticks, corrections, has_quit = _fill_in(parse, domain)
        if ticks or corrections:
            log.append(feedback_entry(domain, query, parse, ticks, corrections, sampled=sample))
            saved += 1
        if has_quit:
            break
    err.print(f"\nSaved {counted(saved, 'review')} in {log.path}")
    exit_if_any_failed(parser)


def _fill_in(parse: Parse, schema: Schema) -> tuple[dict[str, bool], _Corrections, bool]:
    """Ask about each statement, mentions before silences. The last result is true on quitting."""
    left = sorted(statements(parse, schema), key=lambda each: not each.mentions)
    ticks, corrections, answer = {}, {}, ""
    while left and (answer := _ask(left[0])).lower() not in ("a", "s", "q"):
        feature, said = left[0].feature, left[0].mentions
        try:
            if answer.lower() in _TICKS:
                ticks[feature] = _TICKS[answer.lower()]
            elif answer:
                corrections[feature] = typed_correction(answer, feature, schema, said)
            del left[0]
        except ValueError as error:
            err.print(f"  Sorry, {printable(str(error))}.\n{_HELP}")
    if answer.lower() == "a":
        ticks |= {each.feature: True for each in left}
    return ticks, corrections, answer.lower() == "q"


def _print_options(query: Query) -> None:
    for position, (letter, option) in enumerate(zip(ascii_uppercase, query.options, strict=False)):
        values = (f"{k} {v:g}" if isinstance(v, float) else f"{k} {v}" for k, v in option.items())
        chosen = " (chosen)" * (position == query.chosen)
        err.print(f"  {letter}{chosen}: {printable(', '.join(values))}", style="dim")


def _ask(statement: Statement) -> str:
    """The next answer. The end of input and Ctrl-C both quit."""
    try:
        err.print(f"  {printable(statement.text)}? [y/n] ", end="")
        answer = input().strip()
    except (EOFError, KeyboardInterrupt):
        return "q"
    if not sys.stdin.isatty():
        err.print(printable(answer))
    return answer
