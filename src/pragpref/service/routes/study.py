"""What a participant's link opens: their own questions, and nothing else."""

import re
from asyncio import to_thread
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, StrictBool, StrictInt

from pragpref.core.errors import InputError, shown
from pragpref.files.surveys.choices import check_choice
from pragpref.service.errors import BadLink, Conflict, NoEntry
from pragpref.service.routes.parse import Words
from pragpref.service.routes.shared import STORED_ONCE, Problem, Receipt, TheService, receipt
from pragpref.service.service import Service
from pragpref.service.settings import MAX_QUESTIONS, MAX_SHOWN_OPTIONS
from pragpref.service.storage.progress import STATEMENT_ID, answer_id
from pragpref.service.storage.records import (
    Body,
    Id,
    PanelSettings,
    Person,
    Plan,
    Prose,
    Seconds,
    Survey,
)
from pragpref.service.study.steps import Progress, asked_facts, ending
from pragpref.service.web.bodies import JsonRoute

router = APIRouter(route_class=JsonRoute, prefix="/v1/study", tags=["Study"])
page_router = APIRouter(include_in_schema=False)

_LINK = HTTPBearer(scheme_name="link", description="What follows # or /join/ in a link.")
# A placeholder that the panel left unfilled, such as {{%PID%}}, must not pass for one person's id.
_PANEL_ID = re.compile(r"[\w.@+=:|/ -]{1,200}")

Key = Annotated[HTTPAuthorizationCredentials, Depends(_LINK)]
Side = Annotated[StrictInt, Field(ge=0, lt=MAX_SHOWN_OPTIONS)] | Literal["tie"]
# The number of the open question, or one of the other steps.
Step = int | Literal["consent", "statement", "survey", "done"]


class Answer(Body):
    number: int = Field(ge=1, le=MAX_QUESTIONS)
    chosen: Side | Literal["none"]
    feature_choices: dict[str, Side] | None = None
    reason: Words | None = None
    seconds: Seconds | None = None


class Consent(Body):
    agreed: StrictBool


class Facts(Body):
    facts: dict[str, StrictBool | float | str] = Field(description="Any may be left out.")


class Statement(Body):
    text: Prose
    seconds: Seconds | None = None


class Arrival(Body):
    query: dict[str, str] = Field(description="The query of the link that the panel opened.")
    browser: Id | None = Field(None, description="A secret. Only the same one resumes the place.")
    agreed: StrictBool | None = Field(None, description="Their answer to the study's `consent`.")


class Place(BaseModel):
    """Until a newcomer agrees to the `consent`, there is no `key`, and nothing of them is kept."""

    key: str | None = Field(description="The bearer token of the other routes of the study.")
    introduction: str | None
    consent: str | None


def _participant(key: Key, service: TheService) -> Person:
    if not (who := service.store.holder(key.credentials)):
        raise no_entry(key.credentials, service)
    if who.panel and who.status == "lapsed":
        service.panels.retake(who.panel, who.person)
    return who


def _panel(key: Key, service: TheService) -> PanelSettings:
    if not (panel := service.panels.at(key.credentials)):
        raise no_entry(key.credentials, service)
    return panel


def no_entry(key: str, service: Service) -> NoEntry:
    if service.links.ended_language(key):
        return NoEntry("this link was withdrawn by the researcher", "revoked")
    return NoEntry("this link is not valid", "unknown")


Participant = Annotated[Person, Depends(_participant)]


@router.post("/join", responses={409: {"model": Problem, "description": "There is no place."}})
def join(
    body: Arrival, panel: Annotated[PanelSettings, Depends(_panel)], service: TheService
) -> Place:
    """Enter by a panel's link. The same id and `browser` get the same place."""
    panel_id = body.query.get(panel.id_parameter, "").strip()
    if not _PANEL_ID.fullmatch(panel_id):
        cause = f"this link lacks your {panel.id_parameter}; open it from the panel's site"
        raise BadLink(cause, "no_id")
    if panel.consent and body.agreed is False:
        service.panels.count_refusal(panel.name)
        key = None
    else:
        key = service.panels.join(panel.name, panel_id, body.browser, bool(body.agreed))
    return Place(key=key, introduction=panel.introduction, consent=panel.consent)


@router.get("")
async def resume(who: Participant, service: TheService) -> Progress:
    """Where the participant stands. A question stays the same until it is answered."""
    plan, step = _plan(who, service), await to_thread(_step, who, service)
    wording = service.wording(plan)
    progress = Progress(plan=plan, consent=step == "consent", statement=step == "statement")
    if isinstance(step, int):
        questions = await to_thread(service.progress.questions, who.person)
        if not (options := questions.get(step)):
            asked = [[each.option for each in question] for question in questions.values()]
            new = await service.next_question(who.person, plan.selection, plan.options, asked)
            options = await to_thread(service.progress.ask, who.person, step, new)
        progress.question = wording.question(step, options)
        if who.facts is None and not who.answers:
            progress.facts = wording.facts(plan)
    elif step == "survey":
        progress.survey = wording.ratings()
    elif step == "done" and who.panel and who.panel_id:
        progress.completion = ending(await to_thread(service.panels.named, who.panel), who.panel_id)
    return progress


@router.post("/consent", status_code=201, responses=STORED_ONCE)
def consent(body: Consent, who: Participant, service: TheService, response: Response) -> Receipt:
    """Agree to the plan's `consent`, or decline it."""
    if not _plan(who, service).consent:
        raise InputError("this study asks for no consent")
    return receipt("consent", service.progress.add_consent(who.person, body.agreed), response)


@router.post("/facts", status_code=201, responses=STORED_ONCE)
def tell_facts(body: Facts, who: Participant, service: TheService, response: Response) -> Receipt:
    """Answer the questions about oneself. They then go with each of the person's answers."""
    if who.facts is None and (who.answers or _step(who, service) == "consent"):
        raise Conflict("facts come after the consent, and before the first answer")
    asked = {fact.name: fact for fact in asked_facts(_plan(who, service), service.schema)}
    for name in body.facts.keys() - asked.keys():
        raise InputError(f"this study does not ask for {shown(name)}")
    given = {
        name: asked[name].from_display(value) if isinstance(value, float) else value
        for name, value in body.facts.items()
    }
    facts = service.checked_facts(given)
    return receipt("facts", service.progress.add_form(who.person, "facts", facts), response)


@router.post("/answers", status_code=201, responses=STORED_ONCE)
async def answer(
    body: Answer, who: Participant, service: TheService, response: Response
) -> Receipt:
    """Answer a question with what the participant's condition asks for."""
    plan, id = _plan(who, service), answer_id(body.number)
    options = (await to_thread(service.progress.questions, who.person)).get(body.number)
    if options is None:
        raise Conflict(f"question {body.number} has not been asked")
    given = body.model_dump(include={"chosen", "feature_choices", "reason"})
    given["options"] = [each.option for each in options]
    choice = check_choice(
        {"id": id, "person": who.person, "facts": who.facts} | given, service.schema
    )
    if (plan.condition == "reason") != bool(choice.reason):
        raise InputError("this study takes no reason" if choice.reason else "give a reason")
    if plan.condition == "choice" and choice.feature_choices:
        raise InputError("this study takes no feature comparisons")
    if choice.chosen == "none" and not plan.none:
        raise InputError('this study does not offer "none of these"')
    new = await service.add_answer(choice, body.seconds)
    if body.number >= plan.questions:
        await to_thread(_step, who, service)
    return receipt(id, new, response)


@router.post("/statement", status_code=201, responses=STORED_ONCE)
async def state(
    body: Statement, who: Participant, service: TheService, response: Response
) -> Receipt:
    """Say how one decided, after the last question. It is stored as the person's statement."""
    if not _plan(who, service).statement:
        raise InputError("this study asks for no statement")
    if await to_thread(_step, who, service) not in ("statement", "survey", "done"):
        raise Conflict("the statement comes after the last question")
    record = {"id": STATEMENT_ID, "person": who.person, "facts": who.facts, "reason": body.text}
    new = await service.add_answer(check_choice(record, service.schema), body.seconds)
    await to_thread(_step, who, service)
    return receipt(STATEMENT_ID, new, response)


@router.post("/survey", status_code=201, responses=STORED_ONCE)
def rate(body: Survey, who: Participant, service: TheService, response: Response) -> Receipt:
    """End the study with the four ratings."""
    if not _plan(who, service).ratings:
        raise InputError("this study asks for no ratings")
    if _step(who, service) not in ("survey", "done"):
        raise Conflict("the survey comes after the last question")
    new = service.progress.add_form(who.person, "survey", body.model_dump())
    service.progress.finish(who.person)
    return receipt("survey", new, response)


@page_router.get("/study/language")
def page_language(
    service: TheService,
    authorization: Annotated[str, Header()] = "",
    accept_language: Annotated[str, Header()] = "",
) -> dict[str, object]:
    """The page's words: in the link's language or, if the link is unknown, in the browser's."""
    key = authorization.partition(" ")[2]
    holder = service.store.holder(key)
    plan = holder.plan if holder else service.panels.at(key) or service.previews.get(key)
    own = plan.language if plan else service.links.ended_language(key)
    accepted = re.findall(r"(?:^|,)\s*([a-zA-Z]{2,3})\b", accept_language)[:10]
    language = service.languages.first_of(own, *accepted)
    direction = language.locale.text_direction
    return {"tag": language.tag, "direction": direction, "texts": language.texts}


def _plan(who: Person, service: Service) -> Plan:
    assert who.plan
    return service.shortened(who.plan)


def _step(who: Person, service: Service) -> Step:
    """What they are to do next. If that is nothing, it records that they have finished."""
    plan = _plan(who, service)
    if who.finished:
        return "done"
    if plan.consent and not who.consented:
        return "consent"
    answered = service.store.answer_ids(who.person)
    for number in range(1, plan.questions + 1):
        if answer_id(number) not in answered:
            return number
    if plan.statement and STATEMENT_ID not in answered:
        return "statement"
    if plan.ratings and not who.survey:
        return "survey"
    service.progress.finish(who.person)
    return "done"
