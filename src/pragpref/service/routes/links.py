"""Inviting participants with a link each, and what a study can be made of."""

from typing import Self

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, model_validator

from pragpref.core.choice import Option
from pragpref.service.routes.shared import UNKNOWN, Name, Problem, TheService, url_of
from pragpref.service.service import Service
from pragpref.service.settings import MAX_BATCH_LINKS, MAX_SHOWN_OPTIONS
from pragpref.service.storage.links import made_up_name
from pragpref.service.storage.records import (
    BatchProgress,
    PersonName,
    Plan,
)
from pragpref.service.study.cards import CardLine, card_lines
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


class Offer(BaseModel):
    """What questions are made of."""

    source: str | None = Field(description="The name of the table. Null if options are made up.")
    count: int | None = Field(description="How many different options. Null if very many.")
    names: list[str | None]
    options: list[Option]
    facts: list[CardLine]
    left_out: list[str] = Field(description="Names whose features repeat an earlier row's.")
    most_questions: dict[int, int] = Field(description="By the number of options in each.")


class OfferedLanguage(BaseModel):
    tag: str
    name: str | None
    prompt: str


@router.post("/links", status_code=201)
def create_link(body: NewLink, service: TheService, request: Request, response: Response) -> Link:
    """A participant's link. Asking again for the same person and plan gives the same one.

    If theirs was revoked, they get a new one and go on where they were.
    """
    name = body.person or made_up_name("p")
    response.status_code = 201 if service.links.add_link(name, _plan(body, service)) else 200
    return Link(person=name, url=url_of(service.store.person(name).link, request))


@router.post("/links/batch", status_code=201)
def create_links(
    body: NewBatch, service: TheService, request: Request, response: Response
) -> Batch:
    """Many links: all of them, or none."""
    batch = body.batch or made_up_name("b")
    names: list[str | None] = [*body.people] if body.people else [None] * (body.count or 0)
    response.status_code = (
        201 if service.links.add_batch(batch, names, _plan(body, service)) else 200
    )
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
        facts=card_lines(options, service.schema, service.languages.get()),
        left_out=catalogue.left_out()[:_LISTED_OPTIONS],
        most_questions={n: catalogue.most_questions(n) for n in range(2, MAX_SHOWN_OPTIONS + 1)},
    )


@router.get("/languages")
def list_languages(service: TheService) -> list[OfferedLanguage]:
    """The languages that a study can be in."""
    return [
        OfferedLanguage(tag=each.tag, name=each.locale.english_name, prompt=each.texts["prompt"])
        for each in map(service.languages.get, service.languages.tags)
    ]


def _plan(body: Plan, service: Service) -> Plan:
    return service.checked_plan(Plan(**body.model_dump(include=set(Plan.model_fields))))
