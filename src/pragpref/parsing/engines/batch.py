"""Parsing through a provider's batch API: half the price, and up to a day's wait."""

from collections.abc import Generator, Iterable
from typing import Any

from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.batches.account import no_batch_api
from pragpref.parsing.llm.batches.run import BatchRun
from pragpref.parsing.parser import Parser


class BatchJob(BatchRun[Parse]):
    """Gets the parses of some texts from OpenAI's or Anthropic's batch API.

    >>> with BatchJob(parser, texts) as job:
    ...     job.wait()
    ...     parses = list(job.parses(texts))

    Its state is on disk beside the cache, so a job made later for the same texts and settings takes
    up the same batches. `max_cost` holds for the job, however often it is taken up.

    Args:
        parser: One whose backend is `openai`, or `litellm` with a model of OpenAI or Anthropic.
        texts: They are read once, here, and nothing is submitted yet.
        batch_size: The most requests in one batch, if fewer than the provider allows.

    Raises:
        InputError: The backend has no batch API.
        RunStopped: From any method, when the provider or the disk fails. No batch is lost by it.
    """

    def __init__(
        self, parser: Parser, texts: Iterable[str | Query], *, batch_size: int | None = None
    ) -> None:
        if not isinstance(parser.backend, LlmBackend):
            raise no_batch_api()
        self._parser, self._backend = parser, parser.backend
        questions = self._backend.questions(parser.prepare(texts))
        super().__init__(self._backend.llm, questions, batch_size=batch_size)

    def parses(self, texts: Iterable[str | Query]) -> Generator[Parse, None, None]:
        """One parse per text, in order. After the last, a new job would try the failed again."""
        answers = self.answers(self._backend.questions(self._parser.prepare(texts)))
        for parse in map(self._backend.as_parse, answers):
            self._parser.usage.rows += 1
            self._parser.usage.failures += parse.status == "failed"
            yield parse

    def __call__(
        self, queries: Iterable[Query], parser: Parser
    ) -> Generator[dict[str, Any], None, None]:
        """As `parses`, in the form of an engine."""
        return (parse.to_record() for parse in self.parses(queries))
