"""Inviting participants: a link each, or one link for a panel."""

from typing import Self

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, model_validator

from pragpref.core.choice import Option
from pragpref.service.routes.shared import UNKNOWN, Name, Problem, TheService, url_of
from pragpref.service.settings import MAX_BATCH_LINKS, MAX_SHOWN_OPTIONS
from pragpref.service.storage.links import made_up_name
from pragpref.service.storage.records import (
    BatchProgress,
    Body,
    Cap,
    Panel,
    PanelSettings,
    PersonName,
    Plan,
)
from pragpref.service.study.cards import Fact, facts
from pragpref.service.web.bodies import JsonRoute

router = APIRouter(
    route_class=JsonRoute, prefix="/v1", tags=["Links"], responses={409: {"model": Problem}}
)

_LISTED_OPTIONS = 200


class NewLink(Plan):
    person: PersonName | None = Field(None, description="Without one, a name is made up.")


class NewBatch(Plan):
    """Links for these `people`, or for `count` people whose names are made up."""

    batch: PersonName | None = Field(None, description="Give one to make a repeat harmless.")
    people: list[PersonName] | None = Field(None, min_length=1, max_length=MAX_BATCH_LINKS)
    count: int | None = Field(None, ge=1, le=MAX_BATCH_LINKS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.people is None) == (self.count is None):
            raise ValueError("give either `people` or `count`")
        return self


class Link(BaseModel):
    person: str
    url: str


class Batch(BaseModel):
    batch: str
    links: list[Link]


class PanelLink(Panel):
    url: str = Field(description="Give it to the panel, which must add the id to its query.")


class PanelChange(Body):
    cap: Cap | None = None
    open: bool | None = None


class Offer(BaseModel):
    """What questions are made of."""

    source: str | None = Field(description="The name of the table. Null if options are made up.")
    count: int | None = Field(description="How many different options. Null if very many.")
    names: list[str | None]
    options: list[Option]
    facts: list[Fact]
    left_out: list[str] = Field(description="Names whose features repeat an earlier row's.")
    most_questions: dict[int, int] = Field(description="By the number of options in each.")


@router.post("/links", status_code=201)
def create_link(body: NewLink, service: TheService, request: Request, response: Response) -> Link:
    """A participant's link. Asking again for the same person and plan gives the same one."""
    service.check_questions()
    name = body.person or made_up_name("p")
    response.status_code = 201 if service.links.add_link(name, _plan(body)) else 200
    return Link(person=name, url=url_of(service.store.person(name).link, request))


@router.post("/links/batch", status_code=201)
def create_links(
    body: NewBatch, service: TheService, request: Request, response: Response
) -> Batch:
    """Many links: all of them, or none."""
    service.check_questions()
    batch = body.batch or made_up_name("b")
    names: list[str | None] = [*body.people] if body.people else [None] * (body.count or 0)
    response.status_code = 201 if service.links.add_batch(batch, names, _plan(body)) else 200
    linked = (each for each in service.store.people(batch) if each.link)
    links = [Link(person=each.person, url=url_of(each.link, request)) for each in linked]
    return Batch(batch=batch, links=links)


@router.get("/links/batch")
def list_batches(service: TheService) -> list[BatchProgress]:
    """Each batch's progress."""
    return service.links.batches()


@router.delete("/links/{person}", status_code=204, responses=UNKNOWN)
def revoke_link(person: Name, service: TheService) -> None:
    """End a link. The answers that it gave stay."""
    service.links.revoke(person=person)


@router.delete("/links/batch/{batch}", status_code=204, responses=UNKNOWN)
def revoke_links(batch: Name, service: TheService) -> None:
    """End a batch's links. The answers that they gave stay."""
    service.links.revoke(batch=batch)


@router.post("/panels", status_code=201)
def create_panel(
    body: PanelSettings, service: TheService, request: Request, response: Response
) -> PanelLink:
    """One link for everyone whom a panel sends, each known by the id in its query."""
    service.check_questions()
    response.status_code = 201 if service.links.add_panel(body) else 200
    return _with_url(service.links.panel(body.name), request)


@router.get("/panels")
def list_panels(service: TheService, request: Request) -> list[PanelLink]:
    """Each panel's link and progress."""
    return [_with_url(panel, request) for panel in service.links.panels()]


@router.patch("/panels/{name}", responses=UNKNOWN)
def change_panel(name: Name, body: PanelChange, service: TheService, request: Request) -> PanelLink:
    """Move the cap, or close or reopen the study. Those who have joined can still finish."""
    service.links.change_panel(name, body.model_dump(exclude_none=True))
    return _with_url(service.links.panel(name), request)


@router.get("/options")
def read_options(service: TheService) -> Offer:
    """The first 200 options of `--options`, in the data's units and as participants see them."""
    catalogue = service.catalogue
    listed = catalogue.listed()[:_LISTED_OPTIONS]
    options = [each.option for each in listed]
    return Offer(
        source=catalogue.source,
        count=catalogue.options and len(catalogue.options),
        names=[each.name for each in listed],
        options=options,
        facts=facts(options, service.schema),
        left_out=catalogue.left_out()[:_LISTED_OPTIONS],
        most_questions={n: catalogue.most_questions(n) for n in range(2, MAX_SHOWN_OPTIONS + 1)},
    )


def _plan(body: Plan) -> Plan:
    return Plan(**body.model_dump(include=set(Plan.model_fields)))


def _with_url(panel: Panel, request: Request) -> PanelLink:
    return PanelLink(**dict(panel), url=url_of(panel.link, request))
