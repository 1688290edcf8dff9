"""What people's choices show."""

from asyncio import to_thread
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from pragpref.core.ranking import Ranking
from pragpref.files.surveys.choices import check_choice
from pragpref.service.model import analyses, results
from pragpref.service.routes.people import Options
from pragpref.service.routes.shared import UNKNOWN, Name, TheService
from pragpref.service.service import Service
from pragpref.service.settings import MAX_SIMULATED_OPTIONS
from pragpref.service.storage.records import Body, PersonName
from pragpref.service.web.bodies import JsonRoute

router = APIRouter(route_class=JsonRoute, prefix="/v1", tags=["Results"])

Against = Annotated[
    str | None, Query(description="The number to price things in. By default, one in a currency.")
]
Who = Annotated[PersonName | None, Query(description="One person, in place of everyone.")]
By = Annotated[str | None, Query(description="A fact, for everyone and then each segment.")]
Refit = Annotated[
    bool | None,
    Query(description="Wait for a fit of every answer so far? By default, not for one person."),
]


class Freshness(BaseModel):
    unparsed: int = Field(description="Answers counted without their reason, for now.")
    fitted: int = Field(description="How many answers the population was fitted on.")
    current: bool = Field(description="Whether that is all, so that this equals `pragpref fit`.")


class Preferences(Freshness, results.Estimates):
    pass


class PersonalPreferences(Preferences):
    person: str
    answers: int = Field(description="With none, the weights are those expected of a newcomer.")


class Analysis(Freshness, analyses.Table):
    pass


class Quality(Freshness, analyses.Quality):
    pass


class Worth(Freshness, analyses.Worth):
    pass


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
    work = partial(results.ranking, choice=choice)
    return (await service.modeller.of_person(body.person, work)).result


@router.get("/weights")
async def overall_weights(
    service: TheService, against: Against = None, refit: Refit = None
) -> Preferences:
    """The average person's weights, with 90% intervals."""
    work = partial(results.estimates, against=against)
    return Preferences(**await _modelled(work, None, refit, service))


@router.get("/people/{person}/weights", responses=UNKNOWN)
async def personal_weights(
    person: Name, service: TheService, against: Against = None, refit: Refit = None
) -> PersonalPreferences:
    """A person's weights, with 90% intervals, from every answer that they have given."""
    work = partial(results.estimates, against=against)
    return PersonalPreferences(**await _modelled(work, person, refit, service))


@router.get("/importance", responses=UNKNOWN)
async def importance(
    service: TheService, person: Who = None, by: By = None, refit: Refit = None
) -> Analysis:
    """How much each feature can move a choice, as a share of what all can."""
    return Analysis(**await _modelled(partial(analyses.importance, by=by), person, refit, service))


@router.get("/willingness-to-pay", responses=UNKNOWN)
async def willingness_to_pay(
    service: TheService,
    against: Against = None,
    person: Who = None,
    by: By = None,
    refit: Refit = None,
) -> Analysis:
    """What a unit of each feature is worth in one number, such as the price."""
    work = partial(analyses.willingness_to_pay, against=against, by=by)
    return Analysis(**await _modelled(work, person, refit, service))


@router.post("/simulate", responses=UNKNOWN)
async def simulate(
    body: Market, service: TheService, person: Who = None, by: By = None, refit: Refit = None
) -> Analysis:
    """How people would divide among these options, as `pragpref simulate` gives it."""
    return Analysis(
        **await _modelled(partial(analyses.shares, **dict(body), by=by), person, refit, service)
    )


@router.get("/quality")
async def quality(service: TheService, refit: Refit = None) -> Quality:
    """Who seems to have answered carelessly, and what else would make a figure mislead."""
    return Quality(**await _of_everyone(analyses.quality, refit, service))


@router.get("/reasons")
async def worth_of_reasons(service: TheService, refit: Refit = None) -> Worth:
    """What the reasons were worth, as `pragpref fit` says it. It takes up to ten more fits."""
    return Worth(**await _of_everyone(analyses.worth_of_reasons, refit, service, checked=True))


async def _modelled(
    work: Callable[..., BaseModel], person: str | None, refit: bool | None, service: Service
) -> dict[str, Any]:
    """The fields of `work(model, person=person)`, and those that say what it rests on."""
    work, modeller = partial(work, person=person), service.modeller
    if person is None:
        return await _of_everyone(work, refit, service)
    await service.reasons.catch_up(person)
    about = dict(await to_thread(service.store.person, person))
    done = await (modeller.of_everyone(work) if refit else modeller.of_person(person, work))
    return dict(done.result) | about | {"fitted": done.fitted, "current": done.current}


async def _of_everyone(
    work: Callable[..., BaseModel], refit: bool | None, service: Service, *, checked: bool = False
) -> dict[str, Any]:
    about = {"unparsed": (await to_thread(service.store.counts)).unparsed}
    done = await service.modeller.of_everyone(work, refit=refit is not False, checked=checked)
    return dict(done.result) | about | {"fitted": done.fitted, "current": done.current}
