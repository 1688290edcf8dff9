"""Parsing through a provider's batch API: half the price, and up to a day's wait."""

import hashlib
import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from pragpref.core.errors import InputError, RunStopped
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.parsing.llm.batches.client import State, provider_faults
from pragpref.parsing.llm.batches.collecting import Collection, lacked_room
from pragpref.parsing.llm.batches.journal import Batch
from pragpref.parsing.llm.batches.link import Link
from pragpref.parsing.llm.batches.submitting import Submitter
from pragpref.parsing.llm.chat import ProviderFailed, TryAgain
from pragpref.parsing.parser import Parser

logger = logging.getLogger(__name__)

_FIRST_POLL_SECONDS, _LONGEST_POLL_SECONDS, _POLL_GROWTH = 0.5, 60.0, 1.2
_BACKOFF = wait_exponential(multiplier=1, max=120)

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class BatchProgress:
    """How far a job is, in requests: one for each distinct text that was not cached.

    Attributes:
        unsent: Those that are yet to be submitted.
        submitted: Those in batches that have not been collected.
        failed: Those that were given up.
        batches: For each of those batches its id, status, and requests done and in all.
    """

    unsent: int
    submitted: int
    failed: int
    batches: tuple[tuple[str, str, int, int], ...]

    @property
    def finished(self) -> bool:
        return not (self.unsent or self.submitted)


class BatchJob:
    """Gets the answers for some texts from OpenAI's or Anthropic's batch API.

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
        if batch_size is not None and batch_size < 1:
            raise InputError("bad setting: batch_size must be at least 1")
        self._parser = parser
        self._link = link = Link.of(parser.backend)
        self._submitter = Submitter(link, batch_size)
        self._states: dict[int, State] = {}
        self._cancelled = self._answered = False
        try:
            with link.journal.locked():
                link.journal.want(self._missing(texts))
                self._missed = sum(link.journal.counts())
                if others := link.journal.under_other_settings():
                    logger.warning("Batches under other settings are still to collect: %d.", others)
        except BaseException:
            link.close()
            raise

    def advance(self) -> BatchProgress:
        """Collect the batches that have ended, submit what is unsent, and return at once."""
        return self._persistently(self._advance)

    def wait(self, report: Callable[[BatchProgress], object] | None = None) -> None:
        """Advance until every text has an answer or is given up, and `report` each step."""
        pause = _FIRST_POLL_SECONDS
        while not (progress := self.advance()).finished:
            if report:
                report(progress)
            time.sleep(pause)
            pause = min(pause * _POLL_GROWTH, _LONGEST_POLL_SECONDS)

    def progress(self) -> BatchProgress:
        """How far it is now. Nothing is submitted or collected."""
        return self._persistently(lambda: self._progress(self._look()))

    def cancel(self) -> BatchProgress:
        """Cancel its batches. What they had finished is paid for, and can still be collected."""
        return self._persistently(self._cancel)

    def parses(self, texts: Iterable[str | Query]) -> Generator[Parse, None, None]:
        """One parse per text, in order. After the last, a new job would try the failed again."""
        usage, journal = self._parser.usage, self._link.journal
        asked = 0
        for item in self._parser.prepare(texts):
            parse = item if isinstance(item, Parse) else self._parse(item)
            asked += isinstance(item, Query)
            usage.rows += 1
            usage.failures += parse.status == "failed"
            yield parse
        usage.cache_hits += max(0, asked - self._missed // self._link.settings.samples)
        with journal.locked():
            if not journal.open_batches():
                journal.finish()

    def __call__(
        self, queries: Iterable[Query], parser: Parser
    ) -> Generator[dict[str, Any], None, None]:
        """As `parses`, in the form of an engine."""
        return (parse.to_record() for parse in self.parses(queries))

    def close(self) -> None:
        """Release its connections. Its batches go on."""
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _missing(self, texts: Iterable[str | Query]) -> Iterator[tuple[str, Query]]:
        answers, digest = self._link.answers, hashlib.sha256()
        for query in self._parser.prepare(texts):
            if isinstance(query, Query):
                for keys, mentions in answers.look_up(query):
                    digest.update(keys[0].encode())
                    self._answered |= mentions is not None
                    if mentions is None:
                        yield keys[0], answers.prompt.shown(query)
        self._link.journal.job = digest.hexdigest()

    def _parse(self, query: Query) -> Parse:
        samples = self._link.answers.look_up(query)
        if parse := self._link.answers.voted(samples):
            return parse
        with self._link.journal.locked():
            causes = [self._link.journal.failure(sample.keys[0]) for sample in samples]
        return self._parser.backend.failure(next(filter(None, causes), "no batch has answered it"))

    def _persistently(self, step: Callable[[], Outcome]) -> Outcome:
        """Take a step through passing faults. Every step can be repeated from its start."""
        retrying = Retrying(
            retry=retry_if_exception_type(TryAgain),
            stop=stop_after_attempt(self._link.settings.retries + 1),
            wait=_BACKOFF,
            reraise=True,
        )
        try:
            return retrying(self._link.journal.locked()(step))
        except ProviderFailed as fault:
            raise RunStopped(
                f"the batch API failed: {fault}. What was submitted goes on, and the same command "
                "takes it up again."
            ) from None

    def _look(self) -> list[Batch]:
        """The open batches, each with its state brought up to date."""
        link = self._link
        known = (b if b.id else self._submitter.recover(b) for b in link.journal.open_batches())
        batches = list(filter(None, known))
        for batch in batches:
            with provider_faults(link.settings):
                state = link.client.state(str(batch.id))
            # A cancel from before this job was made is no reason to hold back now.
            before = self._states.get(batch.number)
            self._cancelled |= bool(state.cancelled and before and not before.cancelled)
            self._states[batch.number] = state
        return batches

    def _advance(self) -> BatchProgress:
        journal = self._link.journal
        ended = [batch for batch in self._look() if self._states[batch.number].ended]
        try:
            for batch in ended:
                self._collect(batch)
        except RunStopped:
            journal.finish()  # The rerun, with whatever is mended, starts these rows afresh.
            raise
        if crowded := [
            batch.requests for batch in ended if lacked_room(self._states[batch.number])
        ]:
            self._submitter.queue_was_full(max(crowded))
        if self._cancelled:
            journal.give_up_unsent("its batch was cancelled; run again to go on from here")
        else:
            self._submitter.check_cost()
            self._submitter.submit()
        return self._progress(journal.open_batches())

    def _collect(self, batch: Batch) -> None:
        collection = Collection(self._link, batch, self._states[batch.number])
        collection.run()
        self._answered |= collection.answered > 0
        bad = collection.bad_replies
        if not self._answered and len(bad) >= self._link.settings.max_failures:
            raise bad[-1].stop(len(bad))

    def _cancel(self) -> BatchProgress:
        self._cancelled = True
        for batch in self._look():
            if self._states[batch.number].ended or self._states[batch.number].cancelled:
                continue
            if batch.guessed:
                logger.warning(
                    "%s is left running: it was found by its size after a crash, and may be "
                    "another's. Cancel it in the provider's console if it is yours.",
                    batch.id,
                )
                continue
            with provider_faults(self._link.settings):
                self._link.client.cancel(str(batch.id))
        return self._progress(self._look())

    def _progress(self, batches: list[Batch]) -> BatchProgress:
        rows = []
        for batch in batches:
            state = self._states.setdefault(batch.number, State("submitted"))
            rows.append((batch.id or "", state.status, state.done, batch.requests))
        return BatchProgress(*self._link.journal.counts(), tuple(rows))
