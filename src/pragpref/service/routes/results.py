"""What people's choices show."""

from asyncio import to_thread
from functools import partial
from operator import methodcaller
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Query
from pydantic import Field

from pragpref.core.ranking import Ranking
from pragpref.files.surveys.choices import check_choice
from pragpref.rewards.analysis import importances, shares, willingness
from pragpref.service.model import results
from pragpref.service.model.modeller import Work
from pragpref.service.model.results import Analysis, Preferences, Quality, Result, Worth
from pragpref.service.routes.people import Options
from pragpref.service.routes.shared import UNKNOWN, Name, Routes, TheService
from pragpref.service.service import Service
from pragpref.service.settings import MAX_SIMULATED_OPTIONS
from pragpref.service.storage.records import Body, PersonName

router = Routes("Results")

Against = Annotated[
    str | None, Query(description="The number to price things in. By default, one in a currency.")
]
Who = Annotated[PersonName | None, Query(description="One person, in place of everyone.")]
By = Annotated[str | None, Query(description="A fact, for everyone and then each segment.")]
Refit = Annotated[
    bool | None,
    Query(description="Wait for a fit of every answer so far? By default, not for one person."),
]
Found = TypeVar("Found", bound=Result)


class PersonalPreferences(Preferences):
    person: str
    answers: int = Field(description="With none, the weights are those expected of a newcomer.")


class Market(Body):
    options: list[dict[str, Any]] = Field(
        min_length=1,
        max_length=MAX_SIMULATED_OPTIONS,
        description="Each with every feature, in the data's units, and perhaps a `name`.",
    )
    none: bool = Field(True, description="Whether people may pick none, if they could before.")
    rule: Literal["logit", "first-choice"] = "logit"


@router.post("/rank", response_model_exclude_none=True)
async def rank(body: Options, service: TheService) -> Ranking:
    """Score options for a person. A stranger gets what is expected of a newcomer."""
    choice = check_choice(body.model_dump(), service.schema)
    if body.person:
        await service.reasons.catch_up(body.person)
    return (await service.modeller.of_person(body.person, methodcaller("rank", [choice]))).result[0]


@router.get("/weights")
async def overall_weights(
    service: TheService, against: Against = None, refit: Refit = None
) -> Preferences:
    """The average person's weights, with 90% intervals."""
    return await _read(service, partial(results.preferences, person=None, against=against), refit)


@router.get("/people/{person}/weights", responses=UNKNOWN)
async def personal_weights(
    person: Name, service: TheService, against: Against = None, refit: Refit = None
) -> PersonalPreferences:
    """A person's weights, with 90% intervals, from every answer that they have given."""
    answers = (await to_thread(service.store.person, person)).answers
    work = partial(results.preferences, person=person, against=against)
    found = await _read(service, work, refit, person)
    return PersonalPreferences(**dict(found), person=person, answers=answers)


@router.get("/importance", responses=UNKNOWN)
async def importance(
    service: TheService, person: Who = None, by: By = None, refit: Refit = None
) -> Analysis:
    """How much each feature can move a choice, as a share of what all can."""
    work = partial(results.analysis, command=importances.importance, person=person, by=by)
    return await _read(service, work, refit, person)


@router.get("/willingness-to-pay", responses=UNKNOWN)
async def willingness_to_pay(
    service: TheService,
    against: Against = None,
    person: Who = None,
    by: By = None,
    refit: Refit = None,
) -> Analysis:
    """What a unit of each feature is worth in one number, such as the price."""
    command = willingness.willingness_to_pay
    work = partial(results.analysis, command=command, person=person, by=by, against=against)
    return await _read(service, work, refit, person)


@router.post("/simulate", responses=UNKNOWN)
async def simulate(
    body: Market, service: TheService, person: Who = None, by: By = None, refit: Refit = None
) -> Analysis:
    """How people would divide among these options, as `pragpref simulate` gives it."""
    work = partial(results.analysis, command=shares.simulate, person=person, by=by, **dict(body))
    return await _read(service, work, refit, person)


@router.get("/quality")
async def quality(service: TheService, refit: Refit = None) -> Quality:
    """Who seems to have answered carelessly, and what else would make a figure mislead."""
    return await _read(service, results.quality, refit)


@router.get("/reasons")
async def worth_of_reasons(service: TheService, refit: Refit = None) -> Worth:
    """What the reasons were worth, as `pragpref fit` says it. It takes up to ten more fits."""
    return await _read(service, results.worth_of_reasons, refit, checked=True)


async def _read(
    service: Service,
    work: Work[Found],
    refit: bool | None,
    person: str | None = None,
    checked: bool = False,
) -> Found:
    """The result of `work`, with the fields that say what it rests on."""
    store, modeller = service.store, service.modeller
    if person:
        await service.reasons.catch_up(person)
    unparsed = await to_thread(
        lambda: (store.person(person) if person else store.counts()).unparsed
    )
    if person and not refit:
        found, fitted, current = await modeller.of_person(person, work)
    else:
        found, fitted, current = await modeller.of_everyone(work, refit is not False, checked)
    return found.model_copy(update={"unparsed": unparsed, "fitted": fitted, "current": current})
