"""Texts in, parses out. Nothing sent here is stored, except by an LLM's cache."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json
from starlette.types import ASGIApp, Receive, Scope, Send

from pragpref.core.errors import RunStopped
from pragpref.core.limits import MAX_OPTIONS, MAX_TEXT_CHARACTERS
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.service.records import Body, Chosen, Id
from pragpref.service.routes.shared import Problem, TheService
from pragpref.service.service import Service
from pragpref.service.settings import MAX_BATCH_TEXTS

router = APIRouter(prefix="/v1", tags=["Parse"])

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
    return await _parsed(service.checked(body.query()), body.id, service)


@router.post(
    "/parse/batch",
    response_model=Parses,
    responses={502: {"model": Problem, "description": "The provider can parse nothing now."}},
)
async def parse_batch(body: Texts, service: TheService) -> Response:
    """One parse per text, in order. A text that fails has a failed parse in its place."""
    queries = (each if isinstance(each, str) else each.query() for each in body.texts)
    parses = await service.parser.aparse_many(queries)
    return _json({"parses": [parse.to_record() for parse in parses]}, 200)


@router.get("/schema", response_model_exclude={"picture"}, response_model_exclude_none=True)
async def read_schema(service: TheService) -> Schema:
    """The features, in the order of a mask."""
    return service.schema


class ParseShortcut:
    """Middleware that takes a valid `POST /v1/parse` straight to its work.

    FastAPI's routing and dependencies cost more than a cached parse does. Any other request goes
    on to FastAPI, which words the refusals. It stands behind the guards, which have read the body.
    """

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service
        self._route = router.routes[0]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != "/v1/parse" or scope["method"] != "POST":
            return await self._app(scope, receive, send)
        try:
            body = Text.model_validate_json(scope["body"])
            query = self._service.checked(body.query())
        except ValueError:
            return await self._app(scope, receive, send)
        scope["route"] = self._route
        response = await _parsed(query, body.id, self._service)
        return await response(scope, receive, send)


async def _parsed(query: Query, id: str | int | None, service: Service) -> Response:
    try:
        parse = await service.parser.aparse(query)
    except RunStopped as error:
        parse = Parse.failure(str(error), service.parser.settings.backend)
    record = parse.to_record() if id is None else {"id": str(id)} | parse.to_record()
    return _json(record, 200 if parse.status == "ok" else 502)


def _json(content: object, status: int) -> Response:
    return Response(to_json(content), status, media_type="application/json")
