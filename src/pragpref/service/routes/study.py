"""What a participant's link opens: their own questions, and nothing else."""

import re
from asyncio import to_thread
from collections.abc import Awaitable
from contextlib import suppress
from typing import Annotated, Literal, NoReturn
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, StrictInt

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.files.surveys.choices import check_choice
from pragpref.service.errors import Conflict
from pragpref.service.routes.parse import Words
from pragpref.service.routes.shared import STORED_ONCE, Problem, Receipt, TheService, receipt
from pragpref.service.service import Service
from pragpref.service.settings import MAX_QUESTIONS, MAX_SHOWN_OPTIONS
from pragpref.service.storage.links import answer_id
from pragpref.service.storage.records import Body, PanelSettings, Person, Plan, Seconds, Survey
from pragpref.service.study.cards import Fact, facts
from pragpref.service.web.bodies import JsonRoute

router = APIRouter(route_class=JsonRoute, prefix="/v1/study", tags=["Study"])

_LINK = HTTPBearer(scheme_name="link", description="What follows # or /join/ in a link.")
# A placeholder that the panel left unfilled, such as {{%PID%}}, must not pass for one person's id.
_PANEL_ID = re.compile(r"[\w.@+=:|/ -]{1,200}")

Key = Annotated[HTTPAuthorizationCredentials, Depends(_LINK)]
Side = Annotated[StrictInt, Field(ge=0, lt=MAX_SHOWN_OPTIONS)] | Literal["tie"]


class Question(BaseModel):
    number: int
    options: list[Option]
    names: list[str | None]
    facts: list[Fact]
    pictures: list[str] | None


class Completion(BaseModel):
    code: str | None
    url: str | None


class Progress(BaseModel):
    """The open question, or else the survey's statements, or neither when all is done."""

    plan: Plan
    question: Question | None = None
    survey: dict[str, str] | None = None
    completion: Completion | None = None


class Answer(Body):
    number: int = Field(ge=1, le=MAX_QUESTIONS)
    chosen: Side | Literal["none"]
    feature_choices: dict[str, Side] | None = None
    reason: Words | None = None
    seconds: Seconds | None = None


class Arrival(Body):
    query: dict[str, str] = Field(description="The query of the link that the panel opened.")


class Place(BaseModel):
    key: str = Field(description="The bearer token of the other routes of the study.")


async def _participant(key: Key, service: TheService) -> Person:
    return await to_thread(service.store.holder, key.credentials) or _refuse()


async def _panel(key: Key, service: TheService) -> PanelSettings:
    return await to_thread(service.links.panel_at, key.credentials) or _refuse()


def _refuse() -> NoReturn:
    raise HTTPException(401, "this link is not valid", {"WWW-Authenticate": "Bearer"})


Participant = Annotated[Person, Depends(_participant)]


@router.post("/join", responses={409: {"model": Problem, "description": "Full or closed."}})
async def join(
    body: Arrival, panel: Annotated[PanelSettings, Depends(_panel)], service: TheService
) -> Place:
    """Enter by a panel's link. The same id gets the same place."""
    panel_id = body.query.get(panel.id_parameter, "").strip()
    if not _PANEL_ID.fullmatch(panel_id):
        raise InputError(
            f"this link lacks your {panel.id_parameter}; open it from the panel's site"
        )
    return Place(key=await to_thread(service.links.join, panel.name, panel_id))


@router.get("")
async def resume(who: Participant, service: TheService) -> Progress:
    """Where the participant stands. A question stays the same until it is answered."""
    plan = _plan(who, service)
    if who.survey:
        return Progress(plan=plan, completion=await to_thread(_completion, who, service))
    number = await _open_number(who, service)
    if number is None:
        wording = {name: str(field.description) for name, field in Survey.model_fields.items()}
        return Progress(plan=plan, survey=wording)
    questions = await to_thread(service.links.questions, who.person)
    if not (shown := questions.get(number)):
        asked = [[each.option for each in question] for question in questions.values()]
        new = await service.next_question(who.person, plan.selection, plan.options, asked)
        shown = await to_thread(service.links.ask, who.person, number, new)
    options = [each.option for each in shown]
    question = Question(
        number=number,
        options=options,
        names=[each.name for each in shown],
        facts=facts(options, service.schema),
        pictures=[service.picture.draw(each) for each in options] if service.picture else None,
    )
    return Progress(plan=plan, question=question)


@router.post("/answers", status_code=201, responses=STORED_ONCE)
async def answer(
    body: Answer, who: Participant, service: TheService, response: Response
) -> Receipt:
    """Answer a question with what the participant's condition asks for."""
    plan, id = _plan(who, service), answer_id(body.number)
    shown = (await to_thread(service.links.questions, who.person)).get(body.number)
    if shown is None:
        raise Conflict(f"question {body.number} has not been asked")
    given = body.model_dump(include={"chosen", "feature_choices", "reason"})
    record = {"id": id, "person": who.person, "options": [each.option for each in shown]}
    choice = check_choice(record | given, service.schema)
    if (plan.condition == "reason") != bool(choice.reason):
        raise InputError("this study takes no reason" if choice.reason else "give a reason")
    if plan.condition == "choice" and choice.feature_choices:
        raise InputError("this study takes no feature comparisons")
    if choice.chosen == "none" and not plan.none:
        raise InputError('this study does not offer "none of these"')
    return await _once(id, service.add_answer(choice, body.seconds), who, response)


@router.post("/survey", status_code=201, responses=STORED_ONCE)
async def rate(body: Survey, who: Participant, service: TheService, response: Response) -> Receipt:
    """End the study with the four ratings."""
    if not who.survey and await _open_number(who, service):
        raise Conflict("the survey comes after the last question")
    adding = to_thread(service.links.add_survey, who.person, body)
    return await _once("survey", adding, who, response)


async def _once(id: str, adding: Awaitable[bool], who: Person, response: Response) -> Receipt:
    """The receipt of a submission. In a panel, a repeat is refused like any second answer.

    Anyone who knows a panel id can resume as its owner, and could otherwise guess their answers.
    """
    if not who.panel:
        return receipt(id, await adding, response)
    with suppress(Conflict):
        if await adding:
            return receipt(id, True, response)
    raise Conflict("this was already answered")


def _plan(who: Person, service: Service) -> Plan:
    """The study ends early rather than ask anything twice."""
    assert who.plan
    count = min(who.plan.questions, service.catalogue.most_questions(who.plan.options))
    return who.plan.model_copy(update={"questions": count})


async def _open_number(who: Person, service: Service) -> int | None:
    answered = await to_thread(service.store.answer_ids, who.person)
    numbers = range(1, _plan(who, service).questions + 1)
    return next((number for number in numbers if answer_id(number) not in answered), None)


def _completion(who: Person, service: Service) -> Completion | None:
    if not (who.panel and who.panel_id):
        return None
    panel = service.links.panel(who.panel)
    url = panel.completion_url and panel.completion_url.replace("{id}", quote(who.panel_id, ""))
    return Completion(code=panel.completion_code, url=url)
