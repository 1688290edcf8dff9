"""What the groups of routes have in common."""

import hashlib
import json
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from pragpref.service.service import Service
from pragpref.service.storage.records import PersonName
from pragpref.service.web.bodies import JsonRoute


async def _service(request: Request) -> Service:
    return request.app.state.service


async def _base_url(request: Request) -> str:
    return str(request.base_url).rstrip("/")


TheService = Annotated[Service, Depends(_service)]
BaseUrl = Annotated[str, Depends(_base_url)]  # This service, as its caller reaches it.
Name = Annotated[PersonName, Path()]


class Problem(BaseModel):
    detail: str


class Receipt(BaseModel):
    id: str
    repeated: bool = Field(description="It was already stored, and was not stored again.")


UNKNOWN: dict[int | str, dict[str, Any]] = {404: {"model": Problem}}


class Routes(APIRouter):
    """A group of routes under /v1, whose bodies are JSON."""

    def __init__(self, tag: str, prefix: str = "") -> None:
        super().__init__(route_class=JsonRoute, prefix=f"/v1{prefix}", tags=[tag])

    def post_once(self, path: str, reply: type[BaseModel] = Receipt) -> Any:
        """A POST whose repeat is harmless. Its handler answers with `stored` or `receipt`."""
        others: dict[int | str, dict[str, Any]] = {
            200: {"model": reply, "description": "A repeat of what is stored."},
            409: {"model": Problem, "description": "Something else has this id or name."},
        }
        return self.post(path, status_code=201, response_model=reply, responses=others)


def stored(reply: BaseModel, new: bool) -> Response:
    return JSONResponse(reply.model_dump(mode="json"), 201 if new else 200)


def receipt(id: str, new: bool) -> Response:
    return stored(Receipt(id=id, repeated=not new), new)


def digest(content: BaseModel) -> str:
    """The id of a submission that came without one, so that its repeat is recognised."""
    written = json.dumps(content.model_dump(exclude={"id"}, exclude_none=True), sort_keys=True)
    return hashlib.sha256(written.encode()).hexdigest()[:20]
