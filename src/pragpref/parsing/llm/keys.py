"""Cache keys: a digest of all that can change an answer, and of nothing else."""

import hashlib
import json

from pragpref.parsing.llm.prompt import Prompt, Question
from pragpref.parsing.llm.settings import LlmSettings

# A finished reply is the same under any token limit, so this stands in the limit's place.
ANY_LIMIT = 2048


class Keys:
    """The keys of the answers to one prompt. `identity` is as `Task.identity` gives it."""

    def __init__(
        self, prompt: Prompt, identity: object, settings: LlmSettings, limit: int = ANY_LIMIT
    ) -> None:
        sampling = settings.model_dump(include={"backend", "model", "reply_mode", "temperature"})
        if settings.reasoning_effort:
            sampling["reasoning_effort"] = settings.reasoning_effort
        shared = [identity, sampling, [settings.endpoint, limit]]
        self._starts = [
            hashlib.sha256(json.dumps([prompt.opening(context), *shared], sort_keys=True).encode())
            for context in (False, True)
        ]

    def of(self, question: Question, sample: int, stub_replies: str | None = None) -> str:
        digest = self._starts[bool(question.context)].copy()
        digest.update(json.dumps([question.message, question.text, stub_replies, sample]).encode())
        return digest.hexdigest()
