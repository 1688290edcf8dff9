"""What the groups of routes have in common."""

import hashlib
import json
from typing import Annotated, Any

from fastapi import Depends, Path, Request, Response
from pydantic import BaseModel, Field

from pragpref.service.service import Service
from pragpref.service.storage.records import PersonName


async def _service(request: Request) -> Service:
    return request.app.state.service


TheService = Annotated[Service, Depends(_service)]
Name = Annotated[PersonName, Path()]


class Problem(BaseModel):
    detail: str


class Receipt(BaseModel):
    id: str
    repeated: bool = Field(description="It was already stored, and was not stored again.")


UNKNOWN: dict[int | str, dict[str, Any]] = {404: {"model": Problem}}
STORED_ONCE: dict[int | str, dict[str, Any]] = {
    200: {"model": Receipt, "description": "A repeat of what is stored."},
    409: {"model": Problem, "description": "Something else is stored under this id."},
}


def receipt(id: str, new: bool, response: Response) -> Receipt:
    response.status_code = 201 if new else 200
    return Receipt(id=id, repeated=not new)


def digest(content: BaseModel) -> str:
    """The id of a submission that came without one, so that its repeat is recognised."""
    written = json.dumps(content.model_dump(exclude={"id"}, exclude_none=True), sort_keys=True)
    return hashlib.sha256(written.encode()).hexdigest()[:20]


def url_of(link: str | None, request: Request) -> str:
    """A path on this service as its caller reaches it. A revoked link has none, and gives ""."""
    return f"{str(request.base_url).rstrip('/')}{link}" if link else ""
