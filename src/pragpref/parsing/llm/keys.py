"""Cache keys: a digest of all that can change an answer, and of nothing else."""

import hashlib
import json
from collections.abc import Iterator, Sequence

from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.files.resources import PROMPTS
from pragpref.parsing.llm.chat import Provider
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.settings import LlmSettings

# Never sent. It is kept, to the byte, to find the answers that version 0.1 cached.
_OLD_TEMPLATE = PROMPTS / "parse-0.1.j2"
# Any other field counts only as far as the prompt shows it.
_FEATURE_FIELDS = {"name", "type", "description", "range", "unit", "display_range", "values"}
_FEATURE_FIELDS |= {"synonyms", "more", "less", "value_synonyms"}
_SCHEMA_FIELDS = dict.fromkeys(["name", "description", "exclusive"], True)
# A finished reply is the same under any token limit. Version 0.1 put the limit in its keys, so its
# default stands in that place.
_ANY_LIMIT = 2048


class Keys:
    """The keys of one parser's answers. Each query has one for each of its samples."""

    def __init__(
        self, schema: Schema, settings: LlmSettings, prompt: Prompt, provider: Provider
    ) -> None:
        self._settings = settings
        self._prompt = prompt
        self._provider = provider
        self._old_prompt = prompt if settings.prompt else Prompt(schema, _OLD_TEMPLATE)
        described = schema.model_dump(
            include={**_SCHEMA_FIELDS, "features": {"__all__": _FEATURE_FIELDS}},
            exclude_defaults=True,
        )
        sampling = settings.model_dump(include={"backend", "model", "reply_mode", "temperature"})
        if settings.reasoning_effort:
            sampling["reasoning_effort"] = settings.reasoning_effort

        def start(prompt: Prompt, with_context: bool, limit: int) -> "hashlib._Hash":
            shared = [prompt.opening(with_context), described, sampling, [settings.endpoint, limit]]
            return hashlib.sha256(json.dumps(shared, sort_keys=True).encode())

        self._starts = [start(prompt, with_context, _ANY_LIMIT) for with_context in (False, True)]
        limits = dict.fromkeys([settings.max_tokens, _ANY_LIMIT])
        self._old_starts = [start(self._old_prompt, False, limit) for limit in limits]

    @property
    def scope(self) -> str:
        """What parsers have in common exactly when they share their answers."""
        return _finish(self._starts[0], [self._prompt.question(Query(""))])

    def of(self, query: Query) -> list[list[str]]:
        """For each sample of a query as the prompt shows it, its key and then its old keys."""
        question = self._prompt.question(query)["content"]
        parts = [question, query.text, self._provider.variant(query)]
        start = self._starts[bool(query.options)]
        return [
            [_finish(start, [*parts, sample]), *self._old(query, sample)]
            for sample in range(self._settings.samples)
        ]

    def _old(self, query: Query, sample: int) -> Iterator[str]:
        """The keys under which version 0.1 may have stored a sample, read without context."""
        # A user's template that is given context is newer than that version.
        if self._settings.old_answers and not (self._settings.prompt and query.options):
            question = self._old_prompt.question(Query(query.text))["content"]
            parts = [question, query.text, self._provider.old_variant(query.text), sample]
            yield from (_finish(start, parts) for start in self._old_starts)


def _finish(start: "hashlib._Hash", parts: Sequence[object]) -> str:
    digest = start.copy()
    digest.update(json.dumps(parts).encode())
    return digest.hexdigest()
