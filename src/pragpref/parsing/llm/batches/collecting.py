"""Putting a batch's results through the validation and into the cache, like any other reply."""

from collections.abc import Iterator

from openai.types.chat import ChatCompletion

from pragpref.core.errors import RunStopped
from pragpref.core.query import Query
from pragpref.parsing.llm.batches.client import Result, State, provider_faults
from pragpref.parsing.llm.batches.journal import Batch, Request
from pragpref.parsing.llm.batches.link import Link
from pragpref.parsing.llm.chat import BadReply, InvalidReply, TryAgain, Unsupported
from pragpref.parsing.llm.faults import classify_body
from pragpref.parsing.llm.prices import Tokens, add_tokens, billed_tokens, estimate_tokens


def lacked_room(state: State) -> bool:
    """Whether the batch was rejected because the account had too many tokens enqueued."""
    return (state.error or {}).get("code") == "token_limit_exceeded"


class Collection:
    """The collecting of one batch that has ended. Run it with the journal locked.

    Attributes:
        bad_replies: The replies that were paid for and gave no answer.
    """

    def __init__(self, link: Link, batch: Batch, state: State) -> None:
        self._link, self._batch, self._state = link, batch, state
        self._sent = link.format.request(Query(""))
        self._unanswered = link.journal.requests_in(batch)
        self._unheard = set(self._unanswered)
        self._withdrawn = 0
        self._billed: list[Tokens] = []
        self.bad_replies: list[BadReply] = []
        self._stop: RunStopped | None = None

    def run(self) -> None:
        """Cache the valid answers, and leave each other request to be sent again or given up.

        Raises:
            RunStopped: A further batch would fare no better. This one is collected all the same.
        """
        link, batch, state = self._link, self._batch, self._state
        others = 0
        for result in self._results():
            if result.key in self._unheard:
                self._unheard.remove(result.key)
                self._take(self._unanswered[result.key], result)
            else:
                others += 1
        if batch.guessed and batch.id and others and len(self._unheard) == batch.requests:
            link.journal.update(batch._replace(marker=batch.id, id=None))  # Ours is a later one.
            return
        if not (state.cancelled or lacked_room(state)):
            missing: Exception = TryAgain(f"its batch ended without it: {state.status}")
            if state.error:
                missing = classify_body(state.error, link.settings, status=400)
            for key in self._unheard:
                self._fault(self._unanswered[key], missing)
        self._settle()

    def _results(self) -> Iterator[Result]:
        assert self._batch.id
        with provider_faults(self._link.settings):
            yield from self._link.client.results(self._batch.id)

    def _take(self, request: Request, result: Result) -> None:
        if result.completion:
            self._read(request, result.completion)
        elif self._state.cancelled:
            self._withdrawn += 1  # It was never run, and counts when it is sent again.
        else:
            settings, text = self._link.settings, request.query.text
            self._fault(request, classify_body(result.error, settings, text, result.status))

    def _read(self, request: Request, completion: ChatCompletion) -> None:
        link, text = self._link, request.query.text
        estimate = estimate_tokens(link.format.request(request.query, request.follow_ups))
        self._billed.append(billed_tokens(completion, estimate))
        try:
            reply = link.format.read(completion, text)
        except BadReply as failure:
            self.bad_replies.append(failure)
            request.reasks += 1
            if not isinstance(failure, InvalidReply):
                request.failure = str(failure)
            elif request.reasks > link.settings.reasks:
                request.failure = str(failure.after(request.reasks))
            else:
                request.follow_ups += failure.follow_ups
        else:
            link.cache.put(link.answers.entry(request.key, text, reply))
            del self._unanswered[request.key]

    def _fault(self, request: Request, fault: Exception) -> None:
        link = self._link
        adapted = isinstance(fault, Unsupported) and link.format.adapt(fault, self._sent)
        if isinstance(fault, RunStopped) and not adapted:
            self._stop = fault
        request.faults += 1
        # A fault costs nothing, but a try may take a day: one that should not pass gets one more.
        retries = link.settings.retries
        if request.faults > (retries if isinstance(fault, TryAgain) else min(retries, 1)):
            request.failure = f"{fault} (tried {request.faults} times)"

    def _settle(self) -> None:
        link, price = self._link, self._link.price
        cost = sum(price.of(*tokens) for tokens in self._billed) if price else 0.0
        link.journal.close_batch(self._batch, self._unanswered.values(), cost)
        link.client.discard(self._batch.marker)
        link.usage.requests += self._batch.requests - len(self._unheard) - self._withdrawn
        for tokens in self._billed:
            add_tokens(link.usage, tokens, price)
        if self._stop:
            raise self._stop

    @property
    def answered(self) -> int:
        return self._batch.requests - len(self._unanswered)
