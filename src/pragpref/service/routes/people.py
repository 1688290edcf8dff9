"""People and their choices."""

from asyncio import to_thread
from typing import Annotated, Any, Literal

from fastapi import Query, Response
from pydantic import BaseModel, Field, StrictInt

from pragpref.core.choice import Option
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.parse import Mention
from pragpref.files.surveys.choices import check_choice
from pragpref.service.routes.parse import Words
from pragpref.service.routes.shared import UNKNOWN, Name, Routes, TheService, digest, receipt
from pragpref.service.settings import MAX_SHOWN_OPTIONS
from pragpref.service.storage.records import (
    Body,
    Chosen,
    Counts,
    Id,
    Person,
    PersonName,
    Pick,
    Seconds,
    Selection,
)

router = Routes("People")


class Options(Body):
    id: Id | int | None = None
    person: PersonName | None = None
    options: list[dict[str, Any]] = Field(min_length=2, max_length=MAX_OPTIONS)
    facts: dict[str, Any] | None = Field(None, description="Those of the schema, of the person.")


class NewChoice(Options):
    """A choice as in a choices file, or a statement: a `reason` with no options.

    Without an `id`, an equal one counts as a repeat.
    """

    person: PersonName
    options: list[dict[str, Any]] = Field([], max_length=MAX_OPTIONS)
    chosen: Chosen | None = None
    ranking: list[StrictInt] | None = None
    worst: StrictInt | None = None
    reason: Words | None = None
    feature_choices: dict[str, Pick] | None = None
    mask: list[Literal[0, 1]] | None = None
    mentions: list[Mention] | None = None
    weight: float | None = Field(None, ge=0, le=1e9, description="The person's survey weight.")
    seconds: Seconds | None = None


class People(BaseModel):
    revision: int = Field(description="It grows whenever the weights may have changed.")
    started: float = Field(description="When the service did, in seconds since 1970.")
    people: list[Person]
    counts: Counts = Field(description="Of everyone, whoever is listed.")
    parser_error: str | None = Field(
        description="Why a reason is still unparsed, if that is known."
    )
    parser_notes: list[str] = Field(description="The backend's warnings about the reasons.")


class NextQuestion(BaseModel):
    options: list[Option]
    names: list[str | None] | None = Field(None, description="If `--options` gave them any.")


@router.post_once("/choices")
async def record_choice(body: NewChoice, service: TheService) -> Response:
    """Store a choice or statement. It is on disk when this answers, and is parsed afterwards."""
    id = digest(body) if body.id is None else str(body.id)
    record = body.model_dump(exclude={"seconds"}) | {"id": id, "options": body.options or None}
    choice = check_choice(record, service.schema)
    return receipt(id, await service.add_answer(choice, body.seconds))


@router.get("/people")
async def list_people(
    service: TheService,
    search: Annotated[str, Query(description="Part of a name, or a whole panel id.")] = "",
    invited: Annotated[bool, Query(description="Only those who were given a link.")] = False,
    last: Annotated[int | None, Query(ge=0, le=10**9, description="Only the newest few.")] = None,
    answered_first: Annotated[
        bool, Query(description="Fill `last` with those who have answered, before any other.")
    ] = False,
) -> People:
    """Everyone's progress."""
    store = service.store
    revision, counts = await to_thread(store.revision), await to_thread(store.counts)
    return People(
        revision=revision,
        started=service.started,
        people=await to_thread(store.newest, search, invited, last, answered_first),
        counts=counts,
        parser_error=service.reasons.error if counts.unparsed else None,
        parser_notes=service.reasons.notes(service.reviews.texts),
    )


@router.get("/people/{person}", responses=UNKNOWN)
def read_person(person: Name, service: TheService) -> Person:
    """One person's progress."""
    return service.store.person(person)


@router.get("/people/{person}/question", response_model_exclude_unset=True)
async def next_question(
    person: Name,
    service: TheService,
    selection: Selection = "chosen",
    options: Annotated[int, Query(ge=2, le=MAX_SHOWN_OPTIONS)] = 2,
) -> NextQuestion:
    """The options to ask about next. Record the answer with `POST /v1/choices`."""
    answers = await to_thread(lambda: list(service.store.choices(person)))
    asked = [each.options for each, _ in answers if each.options]
    question = await service.next_question(person, selection, options, asked)
    found = NextQuestion(options=[each.option for each in question])
    if any(each.name for each in question):
        found.names = [each.name for each in question]
    return found


@router.delete("/people/{person}", status_code=204, responses=UNKNOWN)
async def delete_person(person: Name, service: TheService) -> None:
    """Erase a person's answers, link and survey, and the reasons that only they gave."""
    await to_thread(service.reviews.delete, person, service.reasons.forget)
    service.modeller.forget()
