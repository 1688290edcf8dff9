"""One task's answers in the cache."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from pydantic import BaseModel

from pragpref.core.errors import explain
from pragpref.parsing.llm.cache import CacheEntry, Keys, ParseCache
from pragpref.parsing.llm.errors import RowFailed
from pragpref.parsing.llm.migration import rekey
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.settings import LlmSettings, StubSettings
from pragpref.parsing.llm.stub import StubModel
from pragpref.parsing.llm.task import Task, Value


class Sample(NamedTuple):
    """One of the replies that an answer is made from. `entry` is None until it is known.

    `keys` has its key, and for a missing one also those that earlier releases would have given it.
    """

    keys: list[str]
    entry: CacheEntry | None


class Answers(Generic[Value]):
    """The cache as one task sees it, under one set of settings. Threads may share it."""

    def __init__(self, task: Task[Value], settings: LlmSettings) -> None:
        self.task, self.settings = task, settings
        self.cache = ParseCache(settings.cache_dir)
        self.keys = Keys(task.prompt, task.identity(), settings)
        self.stub = StubModel(task, settings) if isinstance(settings, StubSettings) else None

    def look_up(self, question: Question) -> list[Sample]:
        scripted = repr(self.stub.replies(question)) if self.stub else None
        samples = []
        for number in range(self.settings.samples):
            keys = [self.keys.of(question, number, scripted)]
            if not (entry := self.get(keys[0])) and self.settings.old_answers and not self.stub:
                keys += self.task.old_keys(question, number)
                entry = rekey(self.cache, *keys)
            samples.append(Sample(keys, entry))
        return samples

    def get(self, key: str) -> CacheEntry | None:
        entry = self.cache.get(key)
        return entry if entry and (self.settings.old_answers or not entry.old) else None

    def put(self, key: str, text: str, reply: BaseModel) -> CacheEntry:
        source = {"backend": self.settings.backend, "model": self.settings.model}
        fields = {"mentions": [], **source, **self.task.dump(reply, text)}
        self.cache.put(
            entry := CacheEntry(key=key, schema_name=self.task.name, text=text, **fields)
        )
        return entry

    def value(self, samples: Sequence[Sample]) -> Value | RowFailed:
        """The answer, once every sample has its entry."""
        try:
            values = [self.task.load(entry) for _, entry in samples if entry]
        except ValueError as error:  # An import may hold anything.
            return RowFailed(f"its answer in the cache is not valid: {explain(error)}")
        return values[0] if len(values) == 1 else self.task.combine(values)
