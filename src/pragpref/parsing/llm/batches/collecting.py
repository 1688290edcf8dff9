"""Putting a batch's results through the validation and into the cache, like any other reply."""

from collections.abc import Iterator

from openai.types.chat import ChatCompletion

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.batches.account import BatchAccount
from pragpref.parsing.llm.batches.client import BatchState, Result, provider_errors
from pragpref.parsing.llm.classify import classify_body
from pragpref.parsing.llm.errors import BadReply, InvalidReply, TryAgain, Unsupported
from pragpref.parsing.llm.journal import Request, SubmittedBatch
from pragpref.parsing.llm.prices import Tokens, add_tokens, billed_tokens
from pragpref.parsing.llm.prompt import Question


class Collection:
    """The collecting of one batch that has ended. Run it with the journal locked.

    Attributes:
        answered: Whether any request got its answer.
        bad_replies: The replies that were paid for and gave no answer.
    """

    def __init__(self, account: BatchAccount, batch: SubmittedBatch, state: BatchState) -> None:
        self._account, self._batch, self._state = account, batch, state
        self._sent = account.format.request(Question("", ""))
        self._unanswered = account.journal.requests_in(batch)
        self._billed: list[Tokens] = []
        self._stop: RunStopped | None = None
        self.answered = False
        self.bad_replies: list[BadReply] = []

    def run(self) -> None:
        """Cache the valid answers, and leave each other request to be sent again or given up.

        Raises:
            RunStopped: A further batch would fare no better. This one is collected all the same.
        """
        account, batch, state = self._account, self._batch, self._state
        unheard, others, made = set(self._unanswered), 0, 0
        for result in self._results():
            if result.key not in unheard:
                others += 1
                continue
            unheard.remove(result.key)
            request = self._unanswered[result.key]
            if result.completion:
                self._read(request, result.completion)
            elif state.cancelled:
                continue  # It was never run, and counts when it is sent again.
            else:
                text = request.question.text
                self._fail(
                    request, classify_body(result.error, account.settings, text, result.status)
                )
            made += 1
        if batch.guessed and len(unheard) == batch.requests:
            if others:  # It is another's, and ours is a later one.
                account.journal.update(batch._replace(marker=str(batch.id), id=None))
                return
            batch = batch._replace(id=None)  # It may be another's, so it must not be deleted.
        if not (state.cancelled or state.queue_was_full):
            missing: Exception = TryAgain(f"its batch ended without it: {state.status}")
            if state.error:
                missing = classify_body(state.error, account.settings, status=400)
            for key in unheard:
                self._fail(self._unanswered[key], missing)
        cost = sum(map(account.price.of, self._billed)) if account.price else 0.0
        account.journal.close_batch(batch, self._unanswered.values(), cost)
        account.usage.requests += made
        for tokens in self._billed:
            add_tokens(account.usage, tokens, account.price)
        if self._stop:
            raise self._stop

    def _results(self) -> Iterator[Result]:
        with provider_errors(self._account.settings):
            yield from self._account.client.results(str(self._batch.id))

    def _read(self, request: Request, completion: ChatCompletion) -> None:
        account, text = self._account, request.question.text
        size = account.format.size(request.question, request.follow_ups)
        self._billed.append(billed_tokens(completion, size.tokens))
        try:
            reply = account.format.read(completion, text)
        except BadReply as failure:
            self.bad_replies.append(failure)
            request.reasks += 1
            if not isinstance(failure, InvalidReply):
                request.failure = str(failure)
            elif request.reasks > account.settings.reasks:
                request.failure = str(failure.after(request.reasks))
            else:
                request.follow_ups += failure.follow_ups
        else:
            account.answers.put(request.key, text, reply)
            del self._unanswered[request.key]
            self.answered = True

    def _fail(self, request: Request, error: Exception) -> None:
        adapted = isinstance(error, Unsupported) and self._account.format.adapt(error, self._sent)
        if isinstance(error, RunStopped) and not adapted:
            self._stop = error
        request.errors += 1
        # An error costs nothing, but a try may take a day: one that should not pass gets one more.
        retries = self._account.settings.retries
        if request.errors > (retries if isinstance(error, TryAgain) else min(retries, 1)):
            request.failure = f"{error} (tried {request.errors} times)"
