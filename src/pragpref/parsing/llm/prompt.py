"""The messages that an LLM is sent, rendered from a Jinja template."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import SandboxedEnvironment

from pragpref.core.errors import InputError
from pragpref.core.query import Query

Message = dict[str, Any]

to_json = json.JSONEncoder(ensure_ascii=False).encode

_JINJA = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
# A system message holds no user's data, so there `context` only points to it.
_CONTEXT_FOLLOWS = 'the "options" and "chosen" of the next message'


@dataclass(slots=True)
class Question:
    """One thing to ask. Make it with `Prompt.question`.

    Attributes:
        text: The words that it is about.
        message: The user's message, which holds them as data.
        context: What else the message holds.
        query: What a parser made it from, for the stub's reply.
    """

    text: str
    message: str
    context: Mapping[str, Any] = field(default_factory=dict)
    query: Query | None = None


class Prompt:
    """A template that sees `variables`. It is the system message, and the text follows as JSON.

    A template that uses `text` places it itself, and is sent as the one user message. Either way
    the text is a JSON string, which nothing in it can close. The variable `context` is empty for a
    question that has none.

    Raises:
        InputError: The template cannot be read or rendered.
    """

    def __init__(self, template: Path, **variables: Any) -> None:
        self._path, self._variables = template, variables
        with self._blaming_template():
            syntax = _JINJA.parse(template.read_text(encoding="utf-8-sig"))
            self._template = _JINJA.from_string(syntax)
        used = meta.find_undeclared_variables(syntax)
        self._places_text, self.uses_context = "text" in used, "context" in used
        self._system = [self._render('""', context) for context in ("", _CONTEXT_FOLLOWS)]

    def question(self, text: str, context: Mapping[str, Any] | None = None) -> Question:
        """The question about a text. The fields of `context` go beside `"text"` in its JSON."""
        if self._places_text:
            message = self._render(to_json(text), to_json(context) if context else "")
        else:
            message = to_json({"text": text, **(context or {})})
        return Question(text, message, context or {})

    def opening(self, has_context: bool = False) -> list[Message]:
        """The messages that are the same for every question."""
        content = self._system[has_context]
        return [] if self._places_text else [{"role": "system", "content": content}]

    def messages(self, question: Question) -> list[Message]:
        opening = self.opening(bool(question.context))
        return [*opening, {"role": "user", "content": question.message}]

    def _render(self, quoted: str, context: str) -> str:
        with self._blaming_template():
            return self._template.render(self._variables, text=quoted, context=context)

    @contextmanager
    def _blaming_template(self) -> Iterator[None]:
        try:
            yield
        except TemplateSyntaxError as error:
            raise InputError(str(error.message), source=self._path, row=error.lineno) from None
        except Exception as error:  # A template's expressions can raise anything.
            raise InputError(f"the prompt template failed: {error}", source=self._path) from None
