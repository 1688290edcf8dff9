"""`pragpref feedback review`."""

import sys
from string import ascii_uppercase
from typing import Annotated

import typer

from pragpref.cli.console import counted, err
from pragpref.cli.flags import SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.feedback.log import FeedbackLog, feedback_entry
from pragpref.feedback.review import least_certain_first, typed_correction
from pragpref.feedback.statements import Statement, statements
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.texts import read_texts

_HELP = """\
Answer y (right), n (wrong) or Enter (can't say). To correct a statement, type what the text says:
more, less, matters, indifferent or none, and then the value if it is of a category: less red.
a: this and the rest are right.  s: skip the rest of this text.  q: save and quit."""
_TICKS = {"y": True, "yes": True, "n": False, "no": False}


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
        err.print(f"\n[{number}/{len(queue)}] {_printable(query.text)}", style="bold")
        _print_options(query)
        form = _Form(domain)
        finished = form.fill(parse)
        if form.ticks or form.corrections:
            verdict = (form.ticks, form.corrections)
            log.append(feedback_entry(domain, query, parse, *verdict, sampled=sample))
            saved += 1
        if not finished:
            break
    err.print(f"\nSaved {counted(saved, 'review')} in {log.path}")
    exit_if_any_failed(parser)


class _Form:
    """A person's answers about one parse."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.ticks: dict[str, bool] = {}
        self.corrections: dict[str, list[Mention]] = {}

    def fill(self, parse: Parse) -> bool:
        """Ask about each statement, mentions before silences. False if the person has quit."""
        left = sorted(statements(parse, self._schema), key=lambda each: not each.mentions)
        while left:
            answer = _ask(left[0])
            match answer.lower():
                case "q" | "s":
                    return answer.lower() == "s"
                case "a":
                    self.ticks |= {each.feature: True for each in left}
                    return True
            try:
                self._take(answer, left[0])
                del left[0]
            except ValueError as error:
                err.print(f"  Sorry, {_printable(str(error))}.\n{_HELP}")
        return True

    def _take(self, answer: str, statement: Statement) -> None:
        feature, said = statement.feature, statement.mentions
        if answer.lower() in _TICKS:
            self.ticks[feature] = _TICKS[answer.lower()]
        elif answer:
            self.corrections[feature] = typed_correction(answer, feature, self._schema, said)


def _print_options(query: Query) -> None:
    for position, (letter, option) in enumerate(zip(ascii_uppercase, query.options, strict=False)):
        values = (f"{k} {v:g}" if isinstance(v, float) else f"{k} {v}" for k, v in option.items())
        chosen = " (chosen)" * (position == query.chosen)
        err.print(f"  {letter}{chosen}: {_printable(', '.join(values))}", style="dim")


def _ask(statement: Statement) -> str:
    """The next answer. The end of input and Ctrl-C both quit."""
    try:
        err.print(f"  {_printable(statement.text)}? [y/n] ", end="")
        answer = input().strip()
    except (EOFError, KeyboardInterrupt):
        return "q"
    if not sys.stdin.isatty():
        err.print(_printable(answer))
    return answer


def _printable(text: str) -> str:
    """Control characters as escapes, so that a text cannot drive the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
