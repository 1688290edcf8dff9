"""Parses as statements to judge, and the verdicts."""

from asyncio import to_thread
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, StrictBool

from pragpref.core.errors import RunStopped
from pragpref.core.parse import Mention, Parse
from pragpref.core.schema import Schema
from pragpref.feedback.log import feedback_entry
from pragpref.feedback.review import certainty
from pragpref.feedback.statements import Statement, statements
from pragpref.service.records import Body, Id
from pragpref.service.routes.parse import Text, Words
from pragpref.service.routes.shared import STORED_ONCE, Receipt, TheService, digest, receipt
from pragpref.service.service import Service

router = APIRouter(prefix="/v1", tags=["Feedback"])


class Form(BaseModel):
    """A parse, with one statement per feature."""

    text: str
    parse: Parse
    certainty: float
    statements: list[Statement]


class Queue(BaseModel):
    waiting: int
    forms: list[Form]


class Feedback(Body):
    id: Id | None = Field(
        None, description="Without one, feedback equal to the text's latest counts as a repeat."
    )
    text: Words
    ticks: dict[str, StrictBool] = Field({}, description="By feature: is its statement right?")
    corrections: dict[str, list[Mention]] = Field(
        {}, description="By feature: the right mentions, or [] if it wasn't mentioned."
    )


@router.get("/review")
async def review_queue(
    service: TheService,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Queue:
    """People's reasons that no one has judged, least certain parse first."""
    waiting, page = await to_thread(service.store.unreviewed, offset, limit)
    return Queue(waiting=waiting, forms=[_form(*each, service.schema) for each in page.items()])


@router.post("/statements")
async def read_statements(body: Text, service: TheService) -> Form:
    """The statements that feedback on this text would judge."""
    return _form(body.text, await _standing_parse(body.text, service), service.schema)


@router.post("/feedback", status_code=201, responses=STORED_ONCE)
async def record_feedback(body: Feedback, service: TheService, response: Response) -> Receipt:
    """Add a verdict to the feedback log. A correction overrides the parser at once."""
    parse = await _standing_parse(body.text, service)
    entry = feedback_entry(service.schema, body.text, parse, body.ticks, body.corrections)
    id = body.id or digest(body)
    return receipt(id, await to_thread(service.add_feedback, id, digest(body), entry), response)


async def _standing_parse(text: str, service: Service) -> Parse:
    parse = await to_thread(service.store.parse_of, text) or await service.parser.aparse(text)
    if parse.error:
        raise RunStopped(parse.error)
    return parse


def _form(text: str, parse: Parse, schema: Schema) -> Form:
    said = statements(parse, schema)
    return Form(text=text, parse=parse, certainty=certainty(parse, text), statements=said)
