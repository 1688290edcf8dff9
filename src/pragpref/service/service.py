"""The service's parts, and the steps that involve several of them."""

import asyncio
import threading
from asyncio import to_thread
from collections import ChainMap
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError, shown
from pragpref.core.parse import Mention
from pragpref.feedback.log import FeedbackEntry, FeedbackLog
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.choices import read_options
from pragpref.parsing.parser import Parser
from pragpref.rewards.random_options import random_question
from pragpref.service.cards import Picture
from pragpref.service.modelling import Modeller
from pragpref.service.reasons import ReasonQueue
from pragpref.service.recent import RecentParses
from pragpref.service.records import Selection
from pragpref.service.settings import ServiceSettings
from pragpref.service.store import Store


class Service:
    def __init__(self, parser: Parser, log: FeedbackLog, settings: ServiceSettings) -> None:
        # The one map inside is swapped whole, so a parse never sees half of a change.
        self._corrections: ChainMap[str, list[Mention]] = ChainMap()
        self.parser = parser = parser.with_corrections(self._corrections)
        self.schema = parser.schema
        self.picture = Picture(self.schema.picture) if self.schema.picture else None
        self.options = read_options(settings.options, self.schema) if settings.options else None
        if settings.options:
            try:
                self.check_questions()
            except InputError as error:
                raise InputError(str(error), source=settings.options) from None
        self.store = Store(settings.db, self.schema)
        self._check_answers(settings.db)
        self.reasons = ReasonQueue(parser, self.store)
        self.modeller = Modeller(self.store, settings.db, self.schema, self.options)
        self.recent = RecentParses()
        self._log = log
        self._correcting = threading.Lock()
        self._apply_corrections()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with closing(self.store), closing(self.modeller):
            retrying = asyncio.create_task(self.reasons.keep_retrying())
            yield
            retrying.cancel()

    def check_questions(self) -> None:
        """Raise if no question can be made or drawn, before a participant finds that out."""
        option, _ = random_question(self.schema, self.options)
        if self.picture:
            self.picture.draw(option)

    async def next_pair(self, person: str, selection: Selection, number: int) -> list[Option]:
        seed = f"{person}/{number}"
        if selection == "random":
            return list(await to_thread(random_question, self.schema, self.options, seed))
        await self.reasons.catch_up(person)
        return list(await self.modeller.question(person, seed))

    async def add_answer(self, choice: Choice, seconds: float | None) -> bool:
        """Store first and parse afterwards, so that no fault of the provider loses an answer."""
        new = await to_thread(self.store.add_answer, choice, seconds)
        if choice.person and choice.reason:
            await self.reasons.start(choice.person)
        return new

    def add_feedback(self, id: str, digest: str, entry: FeedbackEntry) -> bool:
        with self.store.adding_review(id, entry.text, digest) as new:
            if new:
                self._log.append(entry)
        if entry.corrections:
            self._apply_corrections()
        return new

    async def delete(self, person: str) -> None:
        await to_thread(self._erase, person)
        self.modeller.forget()

    def _check_answers(self, db: Path) -> None:
        """A schema's ranges may have changed, and one answer that misfits would stop every fit."""
        reader = OptionReader(self.schema)
        for choice, _ in self.store.choices():
            try:
                for option in choice.options:
                    reader.read(option)
            except ValueError as error:
                self.store.close()
                cause = f"the answer {shown(choice.id)} does not fit this schema: {error}"
                raise InputError(cause, source=db) from None

    def _erase(self, person: str) -> None:
        with self.store.deleting(person) as texts:
            self.parser.forget(texts)
            self._log.forget(texts)
        self._apply_corrections()

    def _apply_corrections(self) -> None:
        """Make the log's corrections hold for the parser, and for the reasons already parsed."""
        with self._correcting:
            corrections = self._corrections.maps[0] = self._log.corrections(self.schema)
            self.recent.clear()
            parses = self.parser.parse_many(corrections)
            self.store.set_parses(dict(zip(corrections, parses, strict=True)))
