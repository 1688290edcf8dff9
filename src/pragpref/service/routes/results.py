"""What people's choices show."""

from asyncio import to_thread
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from pragpref.core.ranking import Ranking
from pragpref.files.surveys.choices import check_choice
from pragpref.service import results
from pragpref.service.routes.people import Options
from pragpref.service.routes.shared import UNKNOWN, Name, TheService

router = APIRouter(prefix="/v1", tags=["Results"])

Against = Annotated[
    str | None, Query(description="The number to price things in. By default, one in a currency.")
]
Refit = Annotated[bool, Query(description="Whether to wait for a fit of every answer so far.")]


class Preferences(results.Estimates):
    unparsed: int = Field(description="Answers counted without their reason, for now.")
    fitted: int = Field(description="How many answers the population was fitted on.")
    current: bool = Field(description="Whether that is all, so that this equals `pragpref fit`.")


class PersonalPreferences(Preferences):
    person: str
    answers: int = Field(description="With none, the weights are those expected of a newcomer.")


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
    service: TheService, against: Against = None, refit: Refit = True
) -> Preferences:
    """The average person's weights, with 90% intervals."""
    unparsed = await to_thread(service.store.unparsed)
    work = partial(results.estimates, person=None, against=against)
    found, fitted, current = await service.modeller.of_everyone(work, refit=refit)
    return Preferences(**dict(found), unparsed=len(unparsed), fitted=fitted, current=current)


@router.get("/people/{person}/weights", responses=UNKNOWN)
async def personal_weights(
    person: Name, service: TheService, against: Against = None, refit: Refit = False
) -> PersonalPreferences:
    """A person's weights, with 90% intervals, from every answer that they have given."""
    await service.reasons.catch_up(person)
    who = await to_thread(service.store.person, person)
    work, modeller = partial(results.estimates, person=person, against=against), service.modeller
    found, fitted, current = await (
        modeller.of_everyone(work) if refit else modeller.of_person(person, work)
    )
    return PersonalPreferences(
        **dict(found),
        **who.model_dump(include={"person", "answers", "unparsed"}),
        fitted=fitted,
        current=current,
    )
