"""The messages that an LLM is sent, rendered from a Jinja template and a schema."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import SandboxedEnvironment

from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.files.resources import PROMPTS

Message = dict[str, str]

PARSE_TEMPLATE = PROMPTS / "parse.j2"
MAX_CONTEXT_CHARACTERS = 6000

_JINJA = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
# A system message holds no user's data, so there `context` only points to it.
_CONTEXT_FOLLOWS = 'the "options" and "chosen" of the next message'


class Prompt:
    """A template that sees `schema`. It is the system message, and the text follows it.

    A template that uses `text` places it itself, and is sent as the one user message. Either way
    the text is a JSON string, which nothing in it can close. Only a template that uses `context`
    is given the options and the choice; the variable is empty for a text that has none.

    Raises:
        InputError: The template cannot be read or rendered.
    """

    def __init__(self, schema: Schema, template: Path | None = None) -> None:
        self._schema = schema
        self._path = template or PARSE_TEMPLATE
        with self._blaming_template():
            syntax = _JINJA.parse(self._path.read_text(encoding="utf-8-sig"))
            self._template = _JINJA.from_string(syntax)
        variables = meta.find_undeclared_variables(syntax)
        self._places_text = "text" in variables
        self._uses_context = "context" in variables
        self._system = [self._render('""', context) for context in ("", _CONTEXT_FOLLOWS)]

    def shown(self, query: Query) -> Query:
        """As much of a query as the model gets to see."""
        return query if self._uses_context or not query.options else Query(query.text)

    def opening(self, with_context: bool = False) -> list[Message]:
        """The messages that are the same for every text."""
        content = self._system[with_context]
        return [] if self._places_text else [{"role": "system", "content": content}]

    def question(self, query: Query) -> Message:
        """The message that follows `opening`."""
        context = _context(query, self._schema) if self._uses_context and query.options else {}
        if self._places_text:
            content = self._render(_json(query.text), _json(context) if context else "")
        else:
            content = _json({"text": query.text} | context)
        return {"role": "user", "content": content}

    def messages(self, query: Query) -> list[Message]:
        """Every message for a query."""
        return [*self.opening(bool(query.options)), self.question(query)]

    def _render(self, quoted: str, context: str) -> str:
        with self._blaming_template():
            return self._template.render(schema=self._schema, text=quoted, context=context)

    @contextmanager
    def _blaming_template(self) -> Iterator[None]:
        try:
            yield
        except TemplateSyntaxError as error:
            raise InputError(str(error.message), source=self._path, row=error.lineno) from None
        except Exception as error:  # A template's expressions can raise anything.
            raise InputError(f"the prompt template failed: {error}", source=self._path) from None


def _context(query: Query, schema: Schema) -> dict[str, Any]:
    """The options by letter, in display units. Of too many, the chosen and the first ones stay."""
    kept, room = {}, MAX_CONTEXT_CHARACTERS
    for position in sorted(range(len(query.options)), key=lambda each: each != query.chosen):
        option = query.options[position]
        spoken = {name: _spoken(option[name], name, schema) for name in option}
        room -= len(_json({_label(position): spoken}))
        if room < 0:
            break
        kept[position] = spoken
    context: dict[str, Any] = {"options": {_label(each): kept[each] for each in sorted(kept)}}
    if left_out := len(query.options) - len(kept):
        context["options_not_shown"] = left_out
    if query.chosen is not None:
        context["chosen"] = _label(query.chosen)
    return context


def _spoken(value: Any, name: str, schema: Schema) -> Any:
    feature = schema.by_name[name]
    if feature.type != "number" or value is None:
        return value
    number = float(
        f"{feature.to_display(value):.10g}"
    )  # Rescaling leaves noise in the last digits.
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _label(position: int) -> str:
    return ascii_uppercase[position] if position < len(ascii_uppercase) else str(position + 1)


_json = json.JSONEncoder(ensure_ascii=False).encode
