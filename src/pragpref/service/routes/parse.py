"""Texts in, parses out. Nothing sent here is stored, except by an LLM's cache."""

from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from pragpref.core.errors import RunStopped
from pragpref.core.limits import MAX_TEXT_CHARACTERS
from pragpref.core.parse import Parse
from pragpref.core.schema import Schema
from pragpref.service.records import Body, Id
from pragpref.service.routes.shared import Problem, TheService
from pragpref.service.settings import MAX_BATCH_TEXTS

router = APIRouter(prefix="/v1", tags=["Parse"])

Words = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]


class Text(Body):
    id: Id | int | None = None
    text: Words


class Texts(Body):
    texts: list[str] = Field(max_length=MAX_BATCH_TEXTS)


class Parses(BaseModel):
    parses: list[Parse]


@router.post(
    "/parse",
    response_model=Parse,
    responses={502: {"model": Parse, "description": "The provider failed: see `error`."}},
)
async def parse(body: Text, service: TheService) -> JSONResponse:
    """The mask and mentions of one text."""
    try:
        parse = await service.parser.aparse(body.text)
    except RunStopped as error:
        parse = Parse.failure(str(error), service.parser.settings.backend)
    record = ({} if body.id is None else {"id": str(body.id)}) | parse.to_record()
    return JSONResponse(record, 200 if parse.status == "ok" else 502)


@router.post(
    "/parse/batch",
    response_model=Parses,
    responses={502: {"model": Problem, "description": "The provider can parse nothing now."}},
)
async def parse_batch(body: Texts, service: TheService) -> JSONResponse:
    """One parse per text, in order. A text that fails has a failed parse in its place."""
    parses = await service.parser.aparse_many(body.texts)
    return JSONResponse({"parses": [parse.to_record() for parse in parses]})


@router.get("/schema", response_model_exclude={"picture"}, response_model_exclude_none=True)
async def read_schema(service: TheService) -> Schema:
    """The features, in the order of a mask."""
    return service.schema
