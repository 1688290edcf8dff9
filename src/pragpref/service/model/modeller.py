"""Answers from the reward model: one person's at once, and everyone's renewed in the background."""

import asyncio
import logging
import time
from asyncio import to_thread
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from threadpoolctl import ThreadpoolController

from pragpref.core.errors import InputError
from pragpref.rewards.model import RewardModel
from pragpref.service.model.fit_process import Fit, FitProcess, Job
from pragpref.service.reasons.vectors import Embedder, with_reasons
from pragpref.service.storage.store import Store

logger = logging.getLogger(__name__)

Result = TypeVar("Result")
Work = Callable[[RewardModel], Result]

# A population of fewer answers changes much with each one, and is quick to fit again.
_FEW_ANSWERS = 50
_LEAST_REST_SECONDS = 2.0
_REST_PER_FIT = 2


class Modelled(NamedTuple, Generic[Result]):
    """A result, how many answers its population was fitted on, and whether that is all of them."""

    result: Result
    fitted: int
    current: bool


class Modeller:
    """Applies `work`, a picklable function of a model, to a model that is fresh enough."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder
        self._process = FitProcess(store.path, store.schema)
        # One thread, since more would only take turns at the GIL and all finish late.
        self._updates = ThreadPoolExecutor(1)
        self._libraries = ThreadpoolController()
        self._fit: Fit | None = None  # The latest, if it has answers enough to be used again.
        self._outdated = asyncio.Event()

    async def of_person(self, person: str | None, work: Work[Result]) -> Modelled[Result]:
        """From all of this person's answers, under the latest population."""
        if fit := self._fit:
            loop = asyncio.get_running_loop()
            if done := await loop.run_in_executor(self._updates, self._update, fit, person, work):
                if not done.current:
                    self._outdated.set()
                return done
        return await self.of_everyone(work)

    async def of_everyone(
        self, work: Work[Result], refit: bool = True, checked: bool = False
    ) -> Modelled[Result]:
        """From a fit of every answer so far or, unless `refit`, from the latest fit."""
        revision = wanted = await to_thread(self._store.revision)
        if not refit and self._fit:
            wanted = self._fit.revision
        columns = await to_thread(self._embedder.catch_up)
        fit, result = await self._process.run(Job(wanted, columns, work, checked))
        if self._fit is None or self._fit.revision < fit.revision:
            self._fit = fit if fit.answers >= _FEW_ANSWERS else None
        if fit.revision < revision:
            self._outdated.set()
        return Modelled(result, fit.answers, fit.revision >= revision)

    async def keep_renewing(self, stored_answers: int) -> None:
        """Fit again after an outdated model was used. It rests so as to leave the machine room."""
        rest = 0.0
        if stored_answers >= _FEW_ANSWERS:  # so that the first request needn't wait
            self._outdated.set()
        while True:
            await self._outdated.wait()
            await asyncio.sleep(rest)
            self._outdated.clear()
            started = time.monotonic()
            try:
                await self.of_everyone(_nothing)
            except Exception:
                logger.exception("the model could not be renewed")
            rest = max(_LEAST_REST_SECONDS, _REST_PER_FIT * (time.monotonic() - started))

    def forget(self) -> None:
        """Drop the answers in memory. The population, which holds none, serves until the next."""
        self._process.stop()
        if self._fit:
            self._outdated.set()

    def close(self) -> None:
        self._process.stop()
        self._updates.shutdown(cancel_futures=True)

    def _update(self, fit: Fit, person: str | None, work: Work[Result]) -> Modelled[Result] | None:
        """None if the person's answers have something that the population knows nothing of."""
        model = fit.population
        own = [choice for choice, _ in self._store.choices(person)] if person else []
        if not model.encoding.none and any(choice.chosen == "none" for choice in own):
            return None
        current = fit.revision >= self._store.revision()
        columns = self._embedder.catch_up(person) if own and model.encoder else None
        vectors = with_reasons(columns, self._store, person)
        # On matrices this small, BLAS's threads only take cores from other people's requests.
        one_thread = self._libraries.limit(limits=1, user_api="blas")
        with one_thread, suppress(InputError):  # a number with no range, far from those fitted
            return Modelled(work(model.update(*own, vectors=vectors)), fit.answers, current)
        return None


def _nothing(model: RewardModel) -> None:
    pass
