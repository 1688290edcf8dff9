"""Going through a study as a participant would, with nothing stored."""

from pydantic import BaseModel

from pragpref.files.surveys.option_lists import NamedOption
from pragpref.service.errors import Refusal
from pragpref.service.routes.shared import BaseUrl, Routes, TheService
from pragpref.service.routes.study import Key
from pragpref.service.storage.links import new_key
from pragpref.service.storage.records import Preview
from pragpref.service.study.steps import Progress, ending

router = Routes("Previews")

_KEPT_PREVIEWS = 100


class PreviewLink(BaseModel):
    url: str


@router.post("/previews", status_code=201)
async def create_preview(body: Preview, service: TheService, base: BaseUrl) -> PreviewLink:
    """A link that needs no token. The last 100 work until the service stops."""
    key = new_key()
    service.previews[key] = service.study.checked(body)
    if len(service.previews) > _KEPT_PREVIEWS:
        del service.previews[next(iter(service.previews))]
    return PreviewLink(url=f"{base}/preview#{key}")


@router.get("/study/preview")
async def read_preview(key: Key, service: TheService) -> list[Progress]:
    """Every step of a preview, in order. Its questions are random ones."""
    if not (preview := service.previews.get(key.credentials)):
        raise Refusal("this preview has ended, or its link is not whole", "unknown", 401)
    plan, asked = service.study.shortened(preview), dict[int, list[NamedOption]]()
    for number in range(1, plan.questions + 1):
        earlier = [[each.option for each in question] for question in asked.values()]
        asked[number] = await service.next_question(
            key.credentials, "random", plan.options, earlier
        )
    steps = [service.study.progress(plan, step, asked, step == 1) for step in plan.steps()]
    return [*steps, Progress(plan=plan, completion=ending(preview, "preview"))]
