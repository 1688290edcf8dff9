"""What an LLM is asked to do. A new task needs a template in `prompts/` and a pydantic type.

>>> class Tone(BaseModel):
...     polite: bool
>>> task = Task("tone", Prompt(PROMPTS / "tone.j2"), Tone)
>>> with closing(Llm(task, llm_settings({"backend": "openai", "model": "MODEL"}))) as llm:
...     answers = llm.ask(["Thank you!", "Go away."])  # Each is a Tone, or a RowFailed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel

from pragpref.parsing.llm.cache import CacheEntry
from pragpref.parsing.llm.prompt import Prompt, Question

Value = TypeVar("Value")


@dataclass
class Task(Generic[Value]):
    """A prompt, and the type of its answers. Few tasks need to override a method.

    Attributes:
        name: What `pragpref cache show` lists its answers under.
        prompt: What the model is told.
        reply: A pydantic model. Its validators get the question's text as `context["text"]`, and
            a ValueError from one goes back to the model, which then tries again.
        stub_reply: The JSON that the `stub` backend replies when its script has nothing.
        old_keys: For a question and a sample's number, where earlier releases kept the answer.
    """

    name: str
    prompt: Prompt
    reply: type[Value]
    stub_reply: Callable[[Question], str] | None = None
    old_keys: Callable[[Question, int], Iterable[str]] = lambda question, sample: ()

    @property
    def model(self) -> type[BaseModel]:
        return cast(type[BaseModel], self.reply)

    def identity(self) -> object:
        """What decides the answers besides the prompt and the settings, for their cache keys."""
        return self.model.model_json_schema()

    def dump(self, reply: BaseModel, text: str) -> dict[str, Any]:
        """The fields of the cache entry that holds a valid reply."""
        return {"reply": reply.model_dump_json(by_alias=True)}

    def load(self, entry: CacheEntry) -> Value:
        """The answer in a cache entry."""
        reply = self.model.model_validate_json(entry.reply or "", context={"text": entry.text})
        return cast(Value, reply)

    def combine(self, samples: Sequence[Value]) -> Value:
        """One answer from those of `--samples`: the commonest."""
        return max(samples, key=samples.count)
