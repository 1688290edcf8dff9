"""Asking through a provider's batch API: half the price, and up to a day's wait."""

import hashlib
import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic, Self

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from pragpref.core.errors import InputError, RunStopped
from pragpref.parsing.llm.batches.account import BatchAccount
from pragpref.parsing.llm.batches.client import BatchState, provider_errors
from pragpref.parsing.llm.batches.collecting import Collection
from pragpref.parsing.llm.batches.submitting import Submitter
from pragpref.parsing.llm.call import Llm
from pragpref.parsing.llm.errors import BadReply, ProviderFailed, RowFailed, TryAgain
from pragpref.parsing.llm.journal import SubmittedBatch
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.task import Value

logger = logging.getLogger(__name__)

_FIRST_POLL_SECONDS, _LONGEST_POLL_SECONDS, _POLL_GROWTH = 0.5, 60.0, 1.2
_BACKOFF = wait_exponential(multiplier=1, max=120)
_LARGE_JOB, _TRIAL_ROWS = 1000, 8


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


class BatchRun(Generic[Value]):
    """`Llm.ask` through the batch API. `pragpref.BatchJob` is this for parsing, and says more.

    >>> with BatchRun(llm, questions) as run:
    ...     run.wait()
    ...     answers = list(run.answers(questions))
    """

    def __init__(
        self,
        llm: Llm[Value],
        questions: Iterable[str | Question | Value],
        *,
        batch_size: int | None = None,
    ) -> None:
        if batch_size is not None and batch_size < 1:
            raise InputError("bad setting: batch_size must be at least 1")
        self._llm, self._account = llm, BatchAccount(llm)
        self._journal = journal = self._account.journal
        self._submitter = Submitter(self._account, batch_size)
        self._states: dict[int, BatchState] = {}
        self._cancelled = self._answered = self._tried = False
        try:
            with journal.locked():
                journal.want(self._missing(questions))
                self._missed = sum(journal.counts())
                if others := journal.under_other_settings():
                    logger.warning("Batches under other settings are still to collect: %d.", others)
        except BaseException:
            self.close()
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
        """Cancel its running batches, and collect those that had ended. No paid answer is lost."""
        return self._persistently(self._cancel)

    def answers(
        self, questions: Iterable[str | Question | Value]
    ) -> Generator[Value | RowFailed, None, None]:
        """As `Llm.stream`, with no request. After the last, a new run tries the failed again."""
        llm, asked = self._llm, 0
        for item in llm.as_questions(questions):
            asked += isinstance(item, Question)
            yield self._answer(item) if isinstance(item, Question) else item
        llm.usage.cache_hits += max(0, asked - self._missed // llm.settings.samples)
        with self._journal.locked():
            if not self._journal.open_batches():
                self._journal.finish()

    def close(self) -> None:
        """Release its connections. Its batches go on."""
        self._account.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _missing(self, items: Iterable[object]) -> Iterator[tuple[str, Question]]:
        digest = hashlib.sha256()
        for item in self._llm.as_questions(items):
            for keys, entry in (
                self._llm.answers.look_up(item) if isinstance(item, Question) else ()
            ):
                digest.update(keys[0].encode())
                self._answered |= bool(entry)
                if not entry:
                    # An earlier release may have submitted it, under the key of that time.
                    yield next(filter(self._journal.has, keys), keys[0]), item
        self._journal.job = digest.hexdigest()

    def _answer(self, question: Question) -> Value | RowFailed:
        samples = self._llm.answers.look_up(question)
        if all(sample.entry for sample in samples):
            return self._llm.answers.value(samples)
        with self._journal.locked():
            causes = [self._journal.failure(key) for sample in samples for key in sample.keys]
        return RowFailed(next(filter(None, causes), "no batch has answered it"))

    def _persistently(self, step: Callable[[], BatchProgress]) -> BatchProgress:
        """Take a step through passing errors. Every step can be repeated from its start."""
        retrying = Retrying(
            retry=retry_if_exception_type(TryAgain),
            stop=stop_after_attempt(self._llm.settings.retries + 1),
            wait=_BACKOFF,
            reraise=True,
        )
        try:
            return retrying(self._journal.locked()(step))
        except ProviderFailed as error:
            raise RunStopped(
                f"the batch API failed: {error}. What was submitted goes on, and the same command "
                "takes it up again."
            ) from None

    def _look(self, *, give_up_unseen: bool = False) -> list[SubmittedBatch]:
        """The open batches, each with its state brought up to date."""
        known = (b if b.id else self._submitter.recover(b) for b in self._journal.open_batches())
        batches = []
        for batch in filter(None, known):
            with provider_errors(self._llm.settings):
                state = self._account.client.state(batch.id) if batch.id else None
            if state:
                # A cancel from before this run was made is no reason to hold back now.
                before = self._states.get(batch.number)
                self._cancelled |= bool(state.cancelled and before and not before.cancelled)
                self._states[batch.number] = state
                batches.append(batch)
            elif batch.guessed and batch.account == self._account.digest:
                self._journal.update(batch._replace(id=None))  # Its owner has deleted it.
            elif give_up_unseen:
                logger.warning("%s is not found under this key, and is given up.", batch.id)
                self._submitter.withdraw(batch)
            else:
                raise RunStopped(
                    f"the provider does not show {batch.id or 'a submitted batch'} to this key. "
                    "Use a key of the workspace that submitted it. If it is gone for good, "
                    "--batch-cancel gives it up, and its rows are then paid for again."
                )
        return batches

    def _advance(self) -> BatchProgress:
        try:
            self._collect(self._look())
            if self._cancelled:
                self._journal.give_up_unsent(
                    "its batch was cancelled; run again to go on from here"
                )
            else:
                self._submitter.check_cost()
                self._try_model()
                self._submitter.submit()
        finally:
            self._account.delete_collected()
        return self._progress(self._journal.open_batches())

    def _try_model(self) -> None:
        """Batches run side by side, so a useless model would show only after all were paid for."""
        journal, usage = self._journal, self._llm.usage
        unsent, submitted, _ = journal.counts()
        if self._tried or self._answered or submitted or unsent < _LARGE_JOB:
            return
        self._tried, before = True, usage.cost or 0.0
        try:
            answers = self._llm.ask(each.question for each in islice(journal.unsent(), _TRIAL_ROWS))
        except RunStopped:  # A wrong key or model costs nothing in a batch either.
            return
        failures = [answer for answer in answers if isinstance(answer, BadReply)]
        if len(failures) == len(answers):
            raise RunStopped(
                f"nothing was submitted, as {len(answers)} texts were tried first and got no "
                f"answer, the last because {failures[-1]}. {failures[-1].advice}."
            )
        journal.add_cost((usage.cost or 0.0) - before)

    def _collect(self, batches: list[SubmittedBatch]) -> None:
        ended = [batch for batch in batches if self._states[batch.number].ended]
        try:
            for batch in ended:
                collection = Collection(self._account, batch, self._states[batch.number])
                collection.run()
                self._answered |= collection.answered
                bad = collection.bad_replies
                if not self._answered and len(bad) >= self._llm.settings.max_failures:
                    raise bad[-1].stop(len(bad))
        except RunStopped:
            self._journal.finish()  # The rerun, with whatever is mended, starts these rows afresh.
            raise
        if rejected := [batch for batch in ended if self._states[batch.number].queue_was_full]:
            largest = max(rejected, key=lambda batch: batch.tokens)
            self._submitter.shrink_queue(largest, str(self._states[largest.number].error))
        elif ended:
            self._submitter.grow_queue()

    def _cancel(self) -> BatchProgress:
        self._cancelled = True
        batches = self._look(give_up_unseen=True)
        for batch in batches:
            if self._states[batch.number].ended or self._states[batch.number].cancelled:
                continue
            if batch.guessed:
                logger.warning(
                    "%s is left running: it was found by its size after a crash, and may be "
                    "another's. Cancel it in the provider's console if it is yours.",
                    batch.id,
                )
                continue
            with provider_errors(self._llm.settings):
                self._account.client.cancel(str(batch.id))
        self._collect(batches)
        self._account.delete_collected()
        return self._progress(self._look())

    def _progress(self, batches: list[SubmittedBatch]) -> BatchProgress:
        rows = []
        for batch in batches:
            state = self._states.setdefault(batch.number, BatchState("submitted"))
            rows.append((batch.id or "", state.status, state.done, batch.requests))
        return BatchProgress(*self._journal.counts(), tuple(rows))
