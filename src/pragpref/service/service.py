"""The service's parts, and the steps that involve several of them."""

import asyncio
import time
from asyncio import to_thread
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from functools import partial
from typing import Any

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError, RunStopped, shown
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.feedback.log import FeedbackLog
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.option_lists import NamedOption
from pragpref.parsing.context import checked_context
from pragpref.parsing.parser import Parser
from pragpref.rewards.questions import next_question
from pragpref.rewards.random_options import random_question
from pragpref.service.errors import Refusal, Unavailable
from pragpref.service.model.modeller import Modeller
from pragpref.service.reasons.queue import ReasonQueue, delay_cause
from pragpref.service.reasons.reviews import Reading, Reviews
from pragpref.service.reasons.vectors import Embedder
from pragpref.service.settings import ServiceSettings
from pragpref.service.storage.records import Preview, Selection
from pragpref.service.storage.store import Store
from pragpref.service.study.catalogue import Catalogue
from pragpref.service.study.languages import Languages
from pragpref.service.study.steps import Study

_CHECKPOINT_SECONDS = 1.0


class Service:
    """What the routes work with. It holds the database until `running` ends.

    Raises:
        InputError: The database, the options, the languages or the schema's picture cannot be used.
    """

    def __init__(self, parser: Parser, log: FeedbackLog, settings: ServiceSettings) -> None:
        self.started = time.time()
        self.parser = parser
        self.schema = parser.schema
        self.previews: dict[str, Preview] = {}
        self._options = OptionReader(self.schema)
        options = Catalogue.read(self.schema, settings) if settings.options else None
        words = Languages.read(settings.languages).own if settings.languages else {}
        with ExitStack() as on_failure:
            self.store = store = on_failure.enter_context(closing(Store(settings.db, self.schema)))
            try:
                self._stored_answers = self._check_answers()
                # No language is ever dropped, as a link may be in it.
                languages = Languages(store.remembered("languages") | words)
                self.study = Study(self.schema, options or Catalogue.remembered(store), languages)
                if options:
                    self.study.check_questions()
                    store.remember("options", {"source": options.source, "rows": options.rows})
                store.remember("languages", languages.own)
                self.reviews = Reviews(store, log)
                embedder = Embedder(parser, store)
                self.reasons = ReasonQueue(parser, store, embedder)
            except Unavailable as error:
                raise InputError(str(error), source=settings.db) from None
            on_failure.pop_all()
        self.modeller = Modeller(store, embedder)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with closing(self):
            tasks = [
                asyncio.create_task(self.reasons.keep_retrying()),
                asyncio.create_task(self.modeller.keep_renewing(self._stored_answers)),
                asyncio.create_task(self._keep_file_whole()),
            ]
            yield
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def close(self) -> None:
        self.modeller.close()
        self.store.close()

    async def next_question(
        self, person: str, selection: Selection, size: int, asked: Sequence[Sequence[Option]]
    ) -> list[NamedOption]:
        """Options that the person has not been `asked` about together, while there are such."""
        seed, catalogue = f"{person}/{len(asked) + 1}", self.study.catalogue
        among: dict[str, Any] = {"candidates": catalogue.candidates(seed), "seed": seed}
        among |= {"size": size, "asked": asked}
        if selection == "random":
            return catalogue.named(await to_thread(random_question, self.schema, **among))
        await self.reasons.catch_up(person)
        choose = partial(next_question, person=person, **among)
        return catalogue.named((await self.modeller.of_person(person, choose)).result)

    async def add_answer(self, choice: Choice, seconds: float | None) -> bool:
        """Store first and parse afterwards, so that no fault of the provider loses an answer."""
        new = await to_thread(self.store.add_answer, choice, seconds)
        if choice.person and choice.reason:
            await self.reasons.start(choice.person)
        return new

    def checked_facts(self, facts: Option) -> Option:
        """The facts in the schema's spelling, or an InputError."""
        reader = OptionReader(self.schema)
        checked = reader.facts(facts) or {}
        for name, cause in reader.unread_facts.items():
            raise InputError(f"the fact {shown(name)} is {cause}")
        return checked

    def checked(self, query: Query) -> Query:
        """The query with its options in the schema's spelling, or an InputError."""
        if not query.options and query.chosen is None:
            return query
        try:
            return checked_context(query, self._options)
        except ValueError as error:
            raise InputError(str(error)) from None

    async def reviewed(self, query: Query, parse: Parse) -> Parse:
        """The parser's answer to a query, with any verdict on it applied."""
        if parse.status == "failed" or query.text not in self.reviews.texts:
            return parse
        return (await to_thread(self.reviews.judged, Reading(self.checked(query), parse))).parse

    async def reading(
        self, query: Query, version: str | None = None, wait: float | None = None
    ) -> Reading:
        """The parse of this query before any verdict: a stored answer's, or else the parser's.

        Raises:
            Conflict: `version` is of an answer that was deleted.
            RunStopped: The parse failed.
            Refusal: There is none after `wait` seconds.
        """
        query = self.checked(query)
        if stored := await to_thread(self.reviews.stored, query, version):
            return stored
        parsing = asyncio.create_task(self.parser.aparse(query))
        try:
            await asyncio.wait([parsing], timeout=wait)
            if not parsing.done():  # The cause is known only until the call is cancelled.
                raise Refusal(delay_cause(self.parser, query.text, wait or 0), status=504)
        finally:
            parsing.cancel()
        parse = parsing.result()
        if parse.error:
            raise RunStopped(parse.error)
        return Reading(query, parse)

    async def _keep_file_whole(self) -> None:
        while True:
            await to_thread(self.store.checkpoint)
            await asyncio.sleep(_CHECKPOINT_SECONDS)

    def _check_answers(self) -> int:
        """Ranges and facts may have changed, and one answer that misfits would stop every fit."""
        count, checked = 0, set()
        for choice, _ in self.store.choices():
            count += 1
            try:
                for option in choice.options:
                    self._options.read(option)
                if choice.facts and choice.person not in checked:
                    self.checked_facts(choice.facts)
                    checked.add(choice.person)
            except ValueError as error:
                cause = f"the answer {shown(choice.id)} does not fit this schema: {error}"
                raise InputError(cause, source=self.store.path) from None
        return count
