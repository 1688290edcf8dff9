"""What the backends that ask a chat model share."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.backend import Backend
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage


class LlmBackend(Backend):
    Settings = LlmSettings
    metered = True

    def __init__(self, schema: Schema, settings: LlmSettings) -> None:
        # Every command imports this module for its flags, and few need more.
        from pragpref.parsing.llm.call import Llm
        from pragpref.parsing.llm.parse_task import ParseTask

        super().__init__(schema, settings)
        self.task = ParseTask(schema, settings)
        self.llm = Llm(self.task, settings, self.usage)

    def read(self, queries: Sequence[Query]) -> list[Parse]:
        return list(self.stream(iter(queries)))

    def stream(self, items: Iterator[Query | Parse]) -> Generator[Parse, None, None]:
        with closing(self.llm.stream(self.questions(items))) as answers:
            yield from map(self.as_parse, answers)

    async def aread(self, items: Sequence[Query | Parse]) -> list[Parse]:
        return list(map(self.as_parse, await self.llm.aask(self.questions(items))))

    def estimate(self, queries: Iterable[Query]) -> Usage:
        return self.llm.estimate(map(self.task.question, queries))

    def close(self) -> None:
        self.llm.close()

    def questions(self, items: Iterable[Query | Parse]) -> Iterator[Any]:
        return (self.task.question(item) if isinstance(item, Query) else item for item in items)

    def as_parse(self, answer: Parse | Exception) -> Parse:
        return answer if isinstance(answer, Parse) else self.failure(str(answer))
