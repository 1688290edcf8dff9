"""Going through a study as a participant would, with nothing stored."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from pragpref.core.choice import Option
from pragpref.service.errors import NoEntry
from pragpref.service.routes.shared import TheService, url_of
from pragpref.service.routes.study import Key
from pragpref.service.storage.links import new_key
from pragpref.service.storage.records import Preview
from pragpref.service.study.steps import Progress, ending
from pragpref.service.web.bodies import JsonRoute

router = APIRouter(route_class=JsonRoute, prefix="/v1", tags=["Previews"])

_KEPT_PREVIEWS = 100


class PreviewLink(BaseModel):
    url: str


@router.post("/previews", status_code=201)
async def create_preview(body: Preview, service: TheService, request: Request) -> PreviewLink:
    """A link that needs no token. The last 100 work until the service stops."""
    key = new_key()
    service.previews[key] = service.checked_plan(body)
    if len(service.previews) > _KEPT_PREVIEWS:
        del service.previews[next(iter(service.previews))]
    return PreviewLink(url=url_of(f"/preview#{key}", request))


@router.get("/study/preview")
async def read_preview(key: Key, service: TheService) -> list[Progress]:
    """Every step of a preview, in order. Its questions are random ones."""
    if not (preview := service.previews.get(key.credentials)):
        raise NoEntry("this preview has ended, or its link is not whole", "unknown")
    plan, wording = service.shortened(preview), service.wording(preview)
    steps = [Progress(plan=plan, consent=True)] if plan.consent else []
    asked: list[list[Option]] = []
    for number in range(1, plan.questions + 1):
        options = await service.next_question(key.credentials, "random", plan.options, asked)
        asked.append([each.option for each in options])
        facts = wording.facts(plan) if number == 1 else []
        steps.append(Progress(plan=plan, facts=facts, question=wording.question(number, options)))
    steps += [Progress(plan=plan, statement=True)] if plan.statement else []
    steps += [Progress(plan=plan, survey=wording.ratings())] if plan.ratings else []
    return [*steps, Progress(plan=plan, completion=ending(preview, "preview"))]
