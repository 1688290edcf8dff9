"""Texts in, parses out. Nothing sent here is stored, except by an LLM's cache."""

from typing import Annotated, Any

from fastapi import Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from pragpref.core.errors import RunStopped
from pragpref.core.limits import MAX_OPTIONS, MAX_TEXT_CHARACTERS
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.service.routes.shared import Problem, Routes, TheService
from pragpref.service.settings import MAX_BATCH_TEXTS
from pragpref.service.storage.records import Body, Chosen, Id

router = Routes("Parse")

Words = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]


class InContext(Body):
    """A text and, where known, the choice that it is about."""

    text: str
    options: list[dict[str, Any]] | None = Field(
        None, max_length=MAX_OPTIONS, description='They resolve "B" or "the other one".'
    )
    chosen: Chosen | None = Field(None, description="The position of the pick, from 0.")

    def query(self) -> Query:
        chosen = self.chosen if isinstance(self.chosen, int) else None
        return Query(self.text, self.options or (), chosen)


class Text(InContext):
    id: Id | int | None = None
    text: Words


class Texts(Body):
    texts: list[str | InContext] = Field(max_length=MAX_BATCH_TEXTS)


class Parses(BaseModel):
    parses: list[Parse]


@router.post(
    "/parse",
    response_model=Parse,
    responses={502: {"model": Parse, "description": "The provider failed: see `error`."}},
)
async def parse(body: Text, service: TheService) -> Response:
    """The mask and mentions of one text."""
    try:
        query = service.checked(body.query())
        found = await service.reviewed(query, await service.parser.aparse(query))
    except RunStopped as error:
        found = Parse.failure(str(error), service.parser.settings.backend)
    named = {} if body.id is None else {"id": str(body.id)}
    return JSONResponse(named | found.to_record(), 200 if found.status == "ok" else 502)


@router.post(
    "/parse/batch",
    response_model=Parses,
    responses={502: {"model": Problem, "description": "The provider can parse nothing now."}},
)
async def parse_batch(body: Texts, service: TheService) -> Response:
    """One parse per text, in order. A text that fails has a failed parse in its place."""
    queries = [Query(each) if isinstance(each, str) else each.query() for each in body.texts]
    read = zip(queries, await service.parser.aparse_many(queries), strict=True)
    parses = [await service.reviewed(query, parse) for query, parse in read]
    return JSONResponse({"parses": [parse.to_record() for parse in parses]})


@router.get("/schema", response_model_exclude={"picture"}, response_model_exclude_none=True)
async def read_schema(service: TheService) -> Schema:
    """The features, in the order of a mask."""
    return service.schema
