"""One link for everyone whom a panel, such as Prolific, sends."""

from fastapi import APIRouter, Request, Response
from pydantic import Field

from pragpref.service.routes.shared import UNKNOWN, Name, Problem, TheService, url_of
from pragpref.service.storage.records import Cap, Completion, IdleMinutes, Panel, PanelSettings
from pragpref.service.web.bodies import JsonRoute

router = APIRouter(
    route_class=JsonRoute, prefix="/v1", tags=["Panels"], responses={409: {"model": Problem}}
)


class PanelLink(Panel):
    url: str = Field(description="Give it to the panel, which must add the id to its query.")


class PanelChange(Completion):
    """What is left out stays. A completion code or URL that is null is removed."""

    cap: Cap | None = None
    open: bool | None = None
    idle_minutes: IdleMinutes | None = None


@router.post("/panels", status_code=201)
def create_panel(
    body: PanelSettings, service: TheService, request: Request, response: Response
) -> PanelLink:
    """One link for everyone whom a panel sends, each known by the id in its query."""
    response.status_code = 201 if service.panels.add(service.checked_plan(body)) else 200
    return _with_url(service.panels.named(body.name), request)


@router.get("/panels")
def list_panels(service: TheService, request: Request) -> list[PanelLink]:
    """Each panel's link and progress."""
    return [_with_url(panel, request) for panel in service.panels.listed()]


@router.patch("/panels/{name}", responses=UNKNOWN)
def change_panel(name: Name, body: PanelChange, service: TheService, request: Request) -> PanelLink:
    """Change the cap, idle time or completion, or close the study to newcomers."""
    given = body.model_dump(exclude_unset=True).items()
    changes = {k: v for k, v in given if v is not None or k in Completion.model_fields}
    service.panels.change(name, changes)
    return _with_url(service.panels.named(name), request)


@router.post("/people/{person}/release", status_code=204, responses=UNKNOWN)
def release_place(person: Name, service: TheService) -> None:
    """Let a panel's participant go on in another browser. The one that they used is shut out."""
    service.panels.release(person)


def _with_url(panel: Panel, request: Request) -> PanelLink:
    return PanelLink(**dict(panel), url=url_of(panel.link, request))
