"""The service's parts, and the steps that involve several of them."""

import asyncio
from asyncio import to_thread
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from functools import partial

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError, RunStopped, shown
from pragpref.core.query import Query
from pragpref.feedback.log import FeedbackLog
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.option_lists import NamedOption
from pragpref.parsing.context import checked_context
from pragpref.parsing.parser import Parser
from pragpref.rewards.random_options import random_question
from pragpref.service.errors import TooSlow, Unavailable
from pragpref.service.model import results
from pragpref.service.model.modeller import Modeller
from pragpref.service.reasons.queue import ReasonQueue, delay_cause
from pragpref.service.reasons.reviews import Reading, Reviews
from pragpref.service.reasons.vectors import Embedder
from pragpref.service.settings import ServiceSettings
from pragpref.service.storage.links import Links
from pragpref.service.storage.records import Selection
from pragpref.service.storage.store import Store
from pragpref.service.study.cards import Picture
from pragpref.service.study.catalogue import Catalogue


class Service:
    """It holds the database from when it is made until `running` ends.

    Raises:
        InputError: The database, the options or the schema's picture cannot be used.
    """

    def __init__(self, parser: Parser, log: FeedbackLog, settings: ServiceSettings) -> None:
        self.schema = parser.schema
        self.picture = Picture(self.schema.picture) if self.schema.picture else None
        self._options = OptionReader(self.schema)
        given = Catalogue.read(self.schema, settings) if settings.options else None
        with ExitStack() as on_failure:
            self.store = on_failure.enter_context(closing(Store(settings.db, self.schema)))
            try:
                self._stored_answers = self._check_answers()
                self.catalogue = given or Catalogue.remembered(self.store)
                if given:
                    self.check_questions()
                    given.remember(self.store)
                self.reviews = Reviews(self.store, log)
                embedder = Embedder(parser, self.store)
            except Unavailable as error:
                raise InputError(str(error), source=settings.db) from None
            on_failure.pop_all()
        self.parser = parser.with_corrections(self.reviews.corrections)
        self.links = Links(self.store)
        self.reasons = ReasonQueue(self.parser, self.store, embedder)
        self.modeller = Modeller(self.store, embedder)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with closing(self.store), closing(self.modeller):
            upkeep = self.reasons.keep_retrying(), self.modeller.keep_renewing(self._stored_answers)
            tasks = list(map(asyncio.create_task, upkeep))
            yield
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def check_questions(self) -> None:
        """Raise if no question can be made or drawn, before a participant finds that out."""
        option, *_ = random_question(self.schema, self.catalogue.options)
        if self.picture:
            self.picture.draw(option)

    async def next_question(
        self, person: str, selection: Selection, size: int, asked: Sequence[Sequence[Option]]
    ) -> list[NamedOption]:
        """Options that the person has not been `asked` about together, while there are such."""
        seed = f"{person}/{len(asked) + 1}"
        candidates = self.catalogue.candidates(seed)
        if selection == "random":
            draw = partial(random_question, self.schema, candidates, seed, size=size, asked=asked)
            return self.catalogue.named(await to_thread(draw))
        await self.reasons.catch_up(person)
        choose = partial(
            results.question,
            person=person,
            candidates=candidates,
            seed=seed,
            size=size,
            asked=asked,
        )
        return self.catalogue.named((await self.modeller.of_person(person, choose)).result)

    async def add_answer(self, choice: Choice, seconds: float | None) -> bool:
        """Store first and parse afterwards, so that no fault of the provider loses an answer."""
        new = await to_thread(self.store.add_answer, choice, seconds)
        if choice.person and choice.reason:
            await self.reasons.start(choice.person)
        return new

    def checked(self, query: Query) -> Query:
        """The query with its options in the schema's spelling, or an InputError."""
        if not query.options and query.chosen is None:
            return query
        try:
            return checked_context(query, self._options)
        except ValueError as error:
            raise InputError(str(error)) from None

    async def reading(
        self, query: Query, version: str | None = None, wait: float | None = None
    ) -> Reading:
        """The parse that feedback on this query judges: a stored answer's, or else the parser's.

        Raises:
            Conflict: `version` is of an answer that was deleted.
            RunStopped: The parse failed.
            TooSlow: There is none after `wait` seconds.
        """
        query = self.checked(query)
        if stored := await to_thread(self.reviews.stored, query, version):
            return stored
        try:
            parse = await asyncio.wait_for(self.parser.aparse(query), wait)
        except TimeoutError:
            raise TooSlow(delay_cause(self.parser, wait or 0)) from None
        if parse.error:
            raise RunStopped(parse.error)
        return Reading(query, parse)

    async def delete(self, person: str) -> None:
        await to_thread(self.reviews.delete, person, self.reasons.forget)
        self.modeller.forget()

    def _check_answers(self) -> int:
        """A schema's ranges may have changed, and one answer that misfits would stop every fit."""
        count = 0
        for choice, _ in self.store.choices():
            count += 1
            try:
                for option in choice.options:
                    self._options.read(option)
            except ValueError as error:
                cause = f"the answer {shown(choice.id)} does not fit this schema: {error}"
                raise InputError(cause, source=self.store.path) from None
        return count
