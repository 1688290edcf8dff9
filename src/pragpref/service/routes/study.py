"""What a participant's link opens: their own questions, and nothing else."""

import re
from asyncio import to_thread
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, StrictBool, StrictInt

from pragpref.core.errors import InputError, shown
from pragpref.files.surveys.choices import check_choice
from pragpref.service.errors import Conflict, Refusal
from pragpref.service.routes.parse import Words
from pragpref.service.routes.shared import Problem, Routes, TheService, receipt
from pragpref.service.service import Service
from pragpref.service.settings import MAX_QUESTIONS, MAX_SHOWN_OPTIONS
from pragpref.service.storage import links, panels, progress
from pragpref.service.storage.records import (
    Body,
    Id,
    PanelSettings,
    Prose,
    Seconds,
    Step,
    Survey,
)
from pragpref.service.study.steps import Progress, ending

router = Routes("Study", "/study")
page_router = APIRouter(include_in_schema=False)

_LINK = HTTPBearer(scheme_name="link", description="What follows # or /join/ in a link.")
# A placeholder that the panel left unfilled, such as {{%PID%}}, must not pass for one person's id.
_PANEL_ID = re.compile(r"[\w.@+=:|/ -]{1,200}")

Key = Annotated[HTTPAuthorizationCredentials, Depends(_LINK)]
Side = Annotated[StrictInt, Field(ge=0, lt=MAX_SHOWN_OPTIONS)] | Literal["tie"]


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


class Participant:
    """The holder of a link, and their plan. As a dependency, it refuses any other key."""

    def __init__(self, key: Key, service: TheService) -> None:
        if not ((who := service.store.holder(key.credentials)) and who.plan):
            raise _no_entry(key.credentials, service)
        if who.panel and who.status == "lapsed":
            panels.retake(service.store, who.panel, who.person)
        self.record, self.name, self._store = who, who.person, service.store
        self.plan = service.study.shortened(who.plan)

    def open_step(self) -> Step | None:
        """What they are to do next. If that is nothing, it records that they have finished."""
        if self.record.finished:
            return None
        done = self._store.answer_ids(self.name) - {"consent", "survey"}
        done |= {"consent"} if self.record.consented else set()
        done |= {"survey"} if self.record.survey else set()
        for step in self.plan.steps():
            if progress.answer_id(step) not in done:
                return step
        progress.finish(self._store, self.name)
        return None

    def check_turn(self, step: Step) -> None:
        """Refuse a step that the plan lacks, or that comes after the one that is open."""
        if step not in (steps := self.plan.steps()):
            raise InputError(f"this study asks for no {'ratings' if step == 'survey' else step}")
        if self.open_step() in steps[: steps.index(step)]:
            raise Conflict(f"the {step} comes after the last question")


def _panel(key: Key, service: TheService) -> PanelSettings:
    if not (panel := panels.at(service.store, key.credentials)):
        raise _no_entry(key.credentials, service)
    return panel


def _no_entry(key: str, service: Service) -> Refusal:
    if links.ended_language(service.store, key):
        return Refusal("this link was withdrawn by the researcher", "revoked", 401)
    return Refusal("this link is not valid", "unknown", 401)


Who = Annotated[Participant, Depends()]


@router.post("/join", responses={409: {"model": Problem, "description": "There is no place."}})
def join(
    body: Arrival, panel: Annotated[PanelSettings, Depends(_panel)], service: TheService
) -> Place:
    """Enter by a panel's link. The same id and `browser` get the same place."""
    panel_id = body.query.get(panel.id_parameter, "").strip()
    if not _PANEL_ID.fullmatch(panel_id):
        cause = f"this link lacks your {panel.id_parameter}; open it from the panel's site"
        raise Refusal(cause, "no_id")
    key = panels.join(service.store, panel.name, panel_id, body.browser, body.agreed)
    return Place(key=key, introduction=panel.introduction, consent=panel.consent)


@router.get("")
async def resume(who: Who, service: TheService) -> Progress:
    """Where the participant stands. A question stays the same until it is answered."""
    plan, record, store = who.plan, who.record, service.store
    if (step := await to_thread(who.open_step)) is None:
        panel = await to_thread(panels.settings_of, store, record.panel) if record.panel else None
        return Progress(plan=plan, completion=panel and ending(panel, record.panel_id or ""))
    asked = await to_thread(progress.questions, store, who.name)
    if isinstance(step, int) and step not in asked:
        earlier = [[each.option for each in question] for question in asked.values()]
        new = await service.next_question(who.name, plan.selection, plan.options, earlier)
        asked[step] = await to_thread(progress.ask, store, who.name, step, new)
    return service.study.progress(plan, step, asked, record.facts is None and not record.answers)


@router.post_once("/consent")
def consent(body: Consent, who: Who, service: TheService) -> Response:
    """Agree to the plan's `consent`, or decline it."""
    who.check_turn("consent")
    return receipt("consent", progress.add_consent(service.store, who.name, body.agreed))


@router.post_once("/facts")
def tell_facts(body: Facts, who: Who, service: TheService) -> Response:
    """Answer the questions about oneself. They then go with each of the person's answers."""
    if who.record.facts is None and (who.record.answers or who.open_step() == "consent"):
        raise Conflict("facts come after the consent, and before the first answer")
    asked = {fact.name: fact for fact in service.study.facts(who.plan)}
    for name in body.facts.keys() - asked.keys():
        raise InputError(f"this study does not ask for {shown(name)}")
    given = {
        name: asked[name].from_display(value) if isinstance(value, float) else value
        for name, value in body.facts.items()
    }
    facts = service.checked_facts(given)
    return receipt("facts", progress.add_form(service.store, who.name, "facts", facts))


@router.post_once("/answers")
async def answer(body: Answer, who: Who, service: TheService) -> Response:
    """Answer a question with what the participant's condition asks for."""
    plan, id = who.plan, progress.answer_id(body.number)
    options = (await to_thread(progress.questions, service.store, who.name)).get(body.number)
    if options is None:
        raise Conflict(f"question {body.number} has not been asked")
    record = body.model_dump(include={"chosen", "feature_choices", "reason"})
    record |= {"id": id, "person": who.name, "facts": who.record.facts}
    choice = check_choice(record | {"options": [each.option for each in options]}, service.schema)
    if (plan.condition == "reason") != bool(choice.reason):
        raise InputError("this study takes no reason" if choice.reason else "give a reason")
    if plan.condition == "choice" and choice.feature_choices:
        raise InputError("this study takes no feature comparisons")
    if choice.chosen == "none" and not plan.none:
        raise InputError('this study does not offer "none of these"')
    new = await service.add_answer(choice, body.seconds)
    if body.number >= plan.questions:
        await to_thread(who.open_step)
    return receipt(id, new)


@router.post_once("/statement")
async def state(body: Statement, who: Who, service: TheService) -> Response:
    """Say how one decided, after the last question. It is stored as the person's statement."""
    await to_thread(who.check_turn, "statement")
    record = {"id": "statement", "person": who.name, "facts": who.record.facts, "reason": body.text}
    new = await service.add_answer(check_choice(record, service.schema), body.seconds)
    await to_thread(who.open_step)
    return receipt("statement", new)


@router.post_once("/survey")
def rate(body: Survey, who: Who, service: TheService) -> Response:
    """End the study with the four ratings."""
    who.check_turn("survey")
    new = progress.add_form(service.store, who.name, "survey", body.model_dump())
    progress.finish(service.store, who.name)
    return receipt("survey", new)


@page_router.get("/study/language")
def page_language(
    service: TheService,
    authorization: Annotated[str, Header()] = "",
    accept_language: Annotated[str, Header()] = "",
) -> dict[str, object]:
    """The page's words: in the link's language or, if the link is unknown, in the browser's."""
    key = authorization.partition(" ")[2]
    holder = service.store.holder(key)
    plan = holder.plan if holder else panels.at(service.store, key) or service.previews.get(key)
    own = plan.language if plan else links.ended_language(service.store, key)
    accepted = re.findall(r"(?:^|,)\s*([a-zA-Z]{2,3})\b", accept_language)[:10]
    language = service.study.languages.first_of(own, *accepted)
    direction = language.locale.text_direction
    return {"tag": language.tag, "direction": direction, "texts": language.texts}
