"""People's choices, and what they show."""

import secrets
from asyncio import to_thread
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Request, Response
from pydantic import BaseModel, Field, StrictInt

from pragpref.core.choice import Option
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.parse import Mention
from pragpref.core.ranking import Ranking
from pragpref.files.surveys.choices import check_choice
from pragpref.service.modelling import Preferences
from pragpref.service.records import Body, Id, Person, PersonName, Plan, Seconds, Selection
from pragpref.service.routes.parse import Words
from pragpref.service.routes.shared import (
    STORED_ONCE,
    Problem,
    Receipt,
    TheService,
    digest,
    receipt,
)

router = APIRouter(prefix="/v1", tags=["People"])

Name = Annotated[PersonName, Path()]
Pick = StrictInt | Literal["tie"]
_UNKNOWN: dict[int | str, dict[str, Any]] = {404: {"model": Problem}}


class Options(Body):
    id: Id | int | None = None
    person: PersonName | None = None
    options: list[dict[str, Any]] = Field(min_length=2, max_length=MAX_OPTIONS)


class NewChoice(Options):
    """A choice as in a choices file. Without an `id`, an equal choice counts as a repeat."""

    person: PersonName
    chosen: Pick | None = None
    reason: Words | None = None
    feature_choices: dict[str, Pick] | None = None
    mask: list[Literal[0, 1]] | None = None
    mentions: list[Mention] | None = None
    seconds: Seconds | None = None


class NewLink(Plan):
    person: PersonName | None = Field(None, description="Without one, a name is made up.")


class Link(BaseModel):
    person: str
    url: str


class People(BaseModel):
    revision: int = Field(description="It grows whenever the weights may have changed.")
    people: list[Person]
    parser_error: str | None = Field(description="Why a reason is still unparsed, if one failed.")


class PersonalPreferences(Preferences):
    person: str
    answers: int
    unparsed: int = Field(description="Answers counted without their reason, for now.")


class Pair(BaseModel):
    options: list[Option]


@router.post("/choices", status_code=201, responses=STORED_ONCE)
async def record_choice(body: NewChoice, service: TheService, response: Response) -> Receipt:
    """Store a choice. It is on disk when this answers, and its reason is parsed afterwards."""
    id = digest(body) if body.id is None else str(body.id)
    choice = check_choice(body.model_dump(exclude={"seconds"}) | {"id": id}, service.schema)
    return receipt(id, await service.add_answer(choice, body.seconds), response)


@router.post("/rank", response_model_exclude_none=True)
async def rank(body: Options, service: TheService) -> Ranking:
    """Score options for a person. A stranger gets what is expected of a newcomer."""
    choice = check_choice(body.model_dump(), service.schema)
    if body.person:
        await service.reasons.catch_up(body.person)
    return await service.modeller.rank(choice)


@router.post("/links", status_code=201, responses={409: {"model": Problem}})
async def create_link(
    body: NewLink, service: TheService, request: Request, response: Response
) -> Link:
    """A participant's link. Asking again for the same person and plan gives the same one."""
    await to_thread(service.check_questions)
    name = body.person or f"p-{secrets.token_hex(4)}"
    if not await to_thread(
        service.store.add_link, name, Plan(**body.model_dump(exclude={"person"}))
    ):
        response.status_code = 200
    person = await to_thread(service.store.person, name)
    return Link(person=name, url=f"{str(request.base_url).rstrip('/')}{person.link}")


@router.get("/people")
async def list_people(service: TheService) -> People:
    """Everyone's progress."""
    revision = await to_thread(service.store.revision)
    people = await to_thread(service.store.people)
    return People(revision=revision, people=people, parser_error=service.reasons.error)


@router.get("/weights")
async def overall_weights(service: TheService) -> Preferences:
    """The average person's weights, with 90% intervals."""
    return await service.modeller.preferences(None)


@router.get("/people/{person}/weights", responses=_UNKNOWN)
async def personal_weights(person: Name, service: TheService) -> PersonalPreferences:
    """A person's weights, with 90% intervals, from every answer acknowledged so far."""
    await service.reasons.catch_up(person)
    who = await to_thread(service.store.person, person)
    found = await service.modeller.preferences(person)
    return PersonalPreferences(
        **dict(found), person=person, answers=who.answers, unparsed=who.unparsed
    )


@router.get("/people/{person}/question")
async def next_question(person: Name, service: TheService, selection: Selection = "chosen") -> Pair:
    """The pair to ask about next. Record the answer with `POST /v1/choices`."""
    answered = await to_thread(service.store.answer_ids, person)
    return Pair(options=await service.next_pair(person, selection, len(answered) + 1))


@router.delete("/people/{person}", status_code=204, responses=_UNKNOWN)
async def delete_person(person: Name, service: TheService) -> None:
    """Erase a person's answers, link and survey, and the reasons that only they gave."""
    await service.delete(person)
