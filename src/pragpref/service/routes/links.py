"""Inviting participants with a link each, and what a study can be made of."""

from typing import Self

from fastapi import Response
from pydantic import BaseModel, Field, model_validator

from pragpref.core.choice import Option
from pragpref.service.routes.shared import UNKNOWN, BaseUrl, Name, Routes, TheService, stored
from pragpref.service.settings import MAX_BATCH_LINKS, MAX_SHOWN_OPTIONS
from pragpref.service.storage import links
from pragpref.service.storage.records import BatchProgress, PersonName, Plan
from pragpref.service.study.cards import CardLine, card_lines

router = Routes("Links")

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
    facts: list[CardLine] = Field(description="The lines of the options' cards.")
    left_out: list[str] = Field(description="Names whose features repeat an earlier row's.")
    most_questions: dict[int, int] = Field(description="By the number of options in each.")


class OfferedLanguage(BaseModel):
    tag: str
    name: str | None
    prompt: str


@router.post_once("/links", Link)
def create_link(body: NewLink, service: TheService, base: BaseUrl) -> Response:
    """A participant's link. Asking again for the same person and plan gives the same one.

    If theirs was revoked, they get a new one and go on where they were.
    """
    name = body.person or links.made_up_name("p")
    new = links.add_link(service.store, name, service.study.checked(Plan.of(body)))
    return stored(Link(person=name, url=f"{base}{service.store.person(name).link}"), new)


@router.post_once("/links/batch", Batch)
def create_links(body: NewBatch, service: TheService, base: BaseUrl) -> Response:
    """Many links: all of them, or none."""
    batch = body.batch or links.made_up_name("b")
    names: list[str | None] = [*body.people] if body.people else [None] * (body.count or 0)
    new = links.add_batch(service.store, batch, names, service.study.checked(Plan.of(body)))
    people = service.store.people(batch)
    made = [Link(person=each.person, url=base + each.link) for each in people if each.link]
    return stored(Batch(batch=batch, links=made), new)


@router.get("/links/batch")
def list_batches(service: TheService) -> list[BatchProgress]:
    """Each batch's progress."""
    return links.batches(service.store)


@router.delete("/links/{person}", status_code=204, responses=UNKNOWN)
def revoke_link(person: Name, service: TheService) -> None:
    """End a link. The answers that it gave stay."""
    links.revoke(service.store, "person", person)


@router.delete("/links/batch/{batch}", status_code=204, responses=UNKNOWN)
def revoke_links(batch: Name, service: TheService) -> None:
    """End a batch's links. The answers that they gave stay."""
    links.revoke(service.store, "batch", batch)


@router.get("/options")
def read_options(service: TheService) -> Offer:
    """The first 200 options of `--options`, in the data's units and as participants see them."""
    catalogue = service.study.catalogue
    listed = catalogue.listed()[:_LISTED_OPTIONS]
    options = [each.option for each in listed]
    return Offer(
        source=catalogue.source,
        count=catalogue.options and len(catalogue.options),
        names=[each.name for each in listed],
        options=options,
        facts=card_lines(options, service.schema, service.study.languages.get()),
        left_out=catalogue.left_out()[:_LISTED_OPTIONS],
        most_questions={n: catalogue.most_questions(n) for n in range(2, MAX_SHOWN_OPTIONS + 1)},
    )


@router.get("/languages")
def list_languages(service: TheService) -> list[OfferedLanguage]:
    """The languages that a study can be in."""
    return [
        OfferedLanguage(tag=each.tag, name=each.locale.english_name, prompt=each.texts["prompt"])
        for each in map(service.study.languages.get, service.study.languages.tags)
    ]
