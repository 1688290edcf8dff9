"""The messages that an LLM is sent, rendered from a Jinja template and a schema."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import SandboxedEnvironment

from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.files.resources import PROMPTS

Message = dict[str, str]

PARSE_TEMPLATE = PROMPTS / "parse.j2"

_JINJA = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)


class Prompt:
    """A template that sees `schema`. It is the system message, and the text follows it.

    A template that uses `text` places it itself, and is sent as the one user message. Either way
    the text is a JSON string, which nothing in it can close.
    """

    def __init__(self, schema: Schema, template: Path | None = None) -> None:
        self._schema = schema
        self._path = template or PARSE_TEMPLATE
        with self._blaming_template():
            syntax = _JINJA.parse(self._path.read_text(encoding="utf-8-sig"))
            self._template = _JINJA.from_string(syntax)
        places_text = "text" in meta.find_undeclared_variables(syntax)
        rendered = self._render('""')
        self.opening: list[Message] = (
            [] if places_text else [{"role": "system", "content": rendered}]
        )

    def question(self, text: str) -> Message:
        """The message that follows `opening`."""
        quoted = json.dumps(text, ensure_ascii=False)
        content = f'{{"text": {quoted}}}' if self.opening else self._render(quoted)
        return {"role": "user", "content": content}

    def _render(self, quoted: str) -> str:
        with self._blaming_template():
            return self._template.render(schema=self._schema, text=quoted)

    @contextmanager
    def _blaming_template(self) -> Iterator[None]:
        try:
            yield
        except TemplateSyntaxError as error:
            raise InputError(str(error.message), source=self._path, row=error.lineno) from None
        except Exception as error:  # A template's expressions can raise anything.
            raise InputError(f"the prompt template failed: {error}", source=self._path) from None
