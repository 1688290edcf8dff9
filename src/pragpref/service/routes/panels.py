"""One link for everyone whom a panel, such as Prolific, sends."""

from fastapi import Response

from pragpref.service.routes.shared import UNKNOWN, BaseUrl, Name, Routes, TheService, stored
from pragpref.service.storage import panels
from pragpref.service.storage.records import Cap, Completion, IdleMinutes, Panel, PanelSettings

router = Routes("Panels")


class PanelChange(Completion):
    """What is left out stays. A completion code or URL that is null is removed."""

    cap: Cap | None = None
    open: bool | None = None
    idle_minutes: IdleMinutes | None = None


@router.post_once("/panels", Panel)
def create_panel(body: PanelSettings, service: TheService, base: BaseUrl) -> Response:
    """One link for everyone whom a panel sends, each known by the id in its query."""
    new = panels.add(service.store, service.study.checked(body))
    return stored(panels.described(service.store, body.name, base), new)


@router.get("/panels")
def list_panels(service: TheService, base: BaseUrl) -> list[Panel]:
    """Each panel's link and progress."""
    return [panels.described(service.store, name, base) for name in panels.names(service.store)]


@router.patch("/panels/{name}", responses=UNKNOWN)
def change_panel(name: Name, body: PanelChange, service: TheService, base: BaseUrl) -> Panel:
    """Change the cap, idle time or completion, or close the study to newcomers."""
    given = body.model_dump(exclude_unset=True).items()
    changes = {k: v for k, v in given if v is not None or k in Completion.model_fields}
    panels.change(service.store, name, changes)
    return panels.described(service.store, name, base)


@router.post("/people/{person}/release", status_code=204, responses=UNKNOWN)
def release_place(person: Name, service: TheService) -> None:
    """Let a panel's participant go on in another browser. The one that they used is shut out."""
    panels.release(service.store, person)
