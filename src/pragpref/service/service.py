"""The service's parts, and the steps that involve several of them."""

import asyncio
import time
from asyncio import to_thread
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing
from functools import partial
from typing import TypeVar

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError, RunStopped, shown
from pragpref.core.parse import Parse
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
from pragpref.service.storage.panels import Panels
from pragpref.service.storage.progress import ProgressStore
from pragpref.service.storage.records import Plan, Preview, Questionnaire, Selection
from pragpref.service.storage.store import Store
from pragpref.service.study.cards import Picture
from pragpref.service.study.catalogue import Catalogue
from pragpref.service.study.languages import Languages
from pragpref.service.study.steps import Wording

_CHECKPOINT_SECONDS = 1.0

Asked = TypeVar("Asked", bound=Questionnaire)


class Service:
    """It holds the database from when it is made until `running` ends.

    Raises:
        InputError: The database, the options, the languages or the schema's picture cannot be used.
    """

    def __init__(self, parser: Parser, log: FeedbackLog, settings: ServiceSettings) -> None:
        self.started = time.time()
        self.parser = parser
        self.schema = parser.schema
        self.previews: dict[str, Preview] = {}
        self._picture = Picture(self.schema.picture) if self.schema.picture else None
        self._options = OptionReader(self.schema)
        options = Catalogue.read(self.schema, settings) if settings.options else None
        languages = Languages.read(settings.languages) if settings.languages else None
        with ExitStack() as on_failure:
            self.store = on_failure.enter_context(closing(Store(settings.db, self.schema)))
            try:
                self._stored_answers = self._check_answers()
                self.catalogue = options or Catalogue.remembered(self.store)
                if options:
                    self._check_questions()
                    options.remember(self.store)
                if languages:
                    languages.remember(self.store)
                self.languages = Languages.remembered(self.store)
                self.reviews = Reviews(self.store, log)
                embedder = Embedder(parser, self.store)
                self.reasons = ReasonQueue(parser, self.store, embedder)
            except Unavailable as error:
                raise InputError(str(error), source=settings.db) from None
            on_failure.pop_all()
        self.links = Links(self.store)
        self.panels = Panels(self.store)
        self.progress = ProgressStore(self.store)
        self.modeller = Modeller(self.store, embedder)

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

    def checked_plan(self, plan: Asked) -> Asked:
        """The plan with its prompt filled in. It raises now what a participant would run into."""
        self._check_questions()
        language, known = self.languages.get(plan.language), self.schema.facts
        for name in set(plan.facts or ()) - {fact.name for fact in known}:
            raise InputError(f"the schema has no fact {shown(name)}")
        prompt = plan.prompt or language.texts["prompt"]
        return plan.model_copy(update={"prompt": prompt, "language": language.tag})

    def shortened(self, plan: Plan) -> Plan:
        """A study ends early rather than ask anything twice."""
        count = min(plan.questions, self.catalogue.most_questions(plan.options))
        return plan.model_copy(update={"questions": count})

    def wording(self, plan: Plan) -> Wording:
        return Wording(self.schema, self._picture, self.languages.get(plan.language))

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
            TooSlow: There is none after `wait` seconds.
        """
        query = self.checked(query)
        if stored := await to_thread(self.reviews.stored, query, version):
            return stored
        parsing = asyncio.create_task(self.parser.aparse(query))
        try:
            await asyncio.wait([parsing], timeout=wait)
            if not parsing.done():  # The cause is known only until the call is cancelled.
                raise TooSlow(delay_cause(self.parser, query.text, wait or 0))
        finally:
            parsing.cancel()
        parse = parsing.result()
        if parse.error:
            raise RunStopped(parse.error)
        return Reading(query, parse)

    async def delete(self, person: str) -> None:
        await to_thread(self.reviews.delete, person, self.reasons.forget)
        self.modeller.forget()

    async def _keep_file_whole(self) -> None:
        while True:
            await to_thread(self.store.checkpoint)
            await asyncio.sleep(_CHECKPOINT_SECONDS)

    def _check_questions(self) -> None:
        option, *_ = random_question(self.schema, self.catalogue.options)
        if self._picture:
            self._picture.draw(option)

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
