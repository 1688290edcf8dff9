"""Noticing a server that cuts a prompt down to its context and answers anyway, as Ollama does."""

import math
from collections.abc import Awaitable, Callable

from pragpref.parsing.llm.errors import BadReply
from pragpref.parsing.llm.prices import listing, prompt_tokens
from pragpref.parsing.llm.prompt import Message, Prompt, Question
from pragpref.parsing.llm.settings import LlmSettings

_SLACK = 8  # Servers keep a few tokens of their context for themselves.
_PADDING = [
    {"role": "assistant", "content": "I have read the instructions and the text. " * 4},
    {"role": "user", "content": "Then reply as the instructions say."},
]


class TruncationCheck:
    """The only sign is the reply's count of prompt tokens, and we lack the server's tokenizer.

    So a count that looks like a cut is put to the test: a longer prompt must count for more.
    """

    def __init__(self, prompt: Prompt, settings: LlmSettings) -> None:
        self._prompt, self._model = prompt, settings.model or ""
        # The providers' own servers refuse a prompt that is too long.
        self._may_cut = bool(settings.endpoint) or settings.provider.startswith("ollama")
        self._longest, self._cut_at = 0, 0

    async def check(
        self,
        question: Question,
        reply: object,
        send_with: Callable[[list[Message]], Awaitable[object]],
    ) -> None:
        """Raises BadReply if the reply's prompt was cut. `send_with` asks with further messages."""
        count = prompt_tokens(reply)
        self._longest = max(self._longest, count)
        if self._may_cut and count not in (0, self._cut_at) and self._looks_cut(question, count):
            longer = prompt_tokens(await send_with(_PADDING))
            self._longest = max(self._longest, longer)
            self._cut_at = count if longer <= count + _SLACK else self._cut_at
        if self._cut_at == count > 0:
            raise BadReply(
                f"the server cut the prompt short, to {count:,} tokens; give it a longer context "
                "(for Ollama, set OLLAMA_CONTEXT_LENGTH)",
                "Do that, or use a shorter schema",
            )

    def _looks_cut(self, question: Question, count: int) -> bool:
        characters = sum(len(each["content"]) for each in self._prompt.messages(question))
        if 1024 <= count < characters / 6:  # A token has about four.
            return True
        # A context's size is usually a power of two. A model with a list price is hosted, though.
        size = 2 ** max(9, round(math.log2(count)))
        fills_context = size - _SLACK <= count and self._longest <= size + _SLACK
        return fills_context and not listing(self._model).get("input_cost_per_token")
