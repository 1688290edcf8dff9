"""What a participant's link opens: their own questions, and nothing else."""

from asyncio import to_thread
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, StrictInt

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.files.surveys.choices import check_choice
from pragpref.service.cards import Fact, facts
from pragpref.service.records import Body, Person, Plan, Seconds, Survey
from pragpref.service.routes.parse import Words
from pragpref.service.routes.shared import STORED_ONCE, Receipt, TheService, receipt
from pragpref.service.service import Service
from pragpref.service.settings import MAX_QUESTIONS
from pragpref.service.store import Conflict

router = APIRouter(prefix="/v1/study", tags=["Study"])

_LINK = HTTPBearer(scheme_name="link", description="What follows # in a participant's link.")
Side = Annotated[StrictInt, Field(ge=0, le=1)] | Literal["tie"]


class Question(BaseModel):
    number: int
    options: list[Option]
    facts: list[Fact]
    pictures: list[str] | None


class Progress(BaseModel):
    """The open question, or else the survey's statements, or neither when all is done."""

    plan: Plan
    question: Question | None = None
    survey: dict[str, str] | None = None


class Answer(Body):
    number: int = Field(ge=1, le=MAX_QUESTIONS)
    chosen: Side
    feature_choices: dict[str, Side] | None = None
    reason: Words | None = None
    seconds: Seconds | None = None


async def _participant(
    link: Annotated[HTTPAuthorizationCredentials, Depends(_LINK)], service: TheService
) -> Person:
    if person := await to_thread(service.store.holder, link.credentials):
        return person
    raise HTTPException(401, "this link is not valid", {"WWW-Authenticate": "Bearer"})


Participant = Annotated[Person, Depends(_participant)]


@router.get("")
async def resume(who: Participant, service: TheService) -> Progress:
    """Where the participant stands. A question stays the same until it is answered."""
    assert who.plan
    number = await _open_number(who, service)
    if number is None:
        wording = {name: str(field.description) for name, field in Survey.model_fields.items()}
        return Progress(plan=who.plan, survey=None if who.survey else wording)
    options = await to_thread(service.store.question, who.person, number)
    if options is None:
        pair = await service.next_pair(who.person, who.plan.selection, number)
        options = await to_thread(service.store.ask, who.person, number, pair)
    question = Question(
        number=number,
        options=options,
        facts=facts(options, service.schema),
        pictures=[service.picture.draw(each) for each in options] if service.picture else None,
    )
    return Progress(plan=who.plan, question=question)


@router.post("/answers", status_code=201, responses=STORED_ONCE)
async def answer(
    body: Answer, who: Participant, service: TheService, response: Response
) -> Receipt:
    """Answer a question with what the participant's condition asks for."""
    assert who.plan
    options = await to_thread(service.store.question, who.person, body.number)
    if options is None:
        raise Conflict(f"question {body.number} has not been asked")
    id = _answer_id(body.number)
    given = body.model_dump(include={"chosen", "feature_choices", "reason"})
    choice = check_choice(
        {"id": id, "person": who.person, "options": options, **given}, service.schema
    )
    if (who.plan.condition == "reason") != bool(choice.reason):
        raise InputError("this study takes no reason" if choice.reason else "give a reason")
    if who.plan.condition == "choice" and choice.feature_choices:
        raise InputError("this study takes no feature comparisons")
    return receipt(id, await service.add_answer(choice, body.seconds), response)


@router.post("/survey", status_code=201, responses=STORED_ONCE)
async def rate(body: Survey, who: Participant, service: TheService, response: Response) -> Receipt:
    """End the study with the four ratings."""
    if await _open_number(who, service):
        raise Conflict("the survey comes after the last question")
    return receipt("survey", await to_thread(service.store.add_survey, who.person, body), response)


def _answer_id(number: int) -> str:
    return f"question-{number}"


async def _open_number(who: Person, service: Service) -> int | None:
    assert who.plan
    answered = await to_thread(service.store.answer_ids, who.person)
    numbers = range(1, who.plan.questions + 1)
    return next((number for number in numbers if _answer_id(number) not in answered), None)
