"""Reading a request's body: JSON, of a limited size."""

from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json

from pragpref.service.settings import MAX_BODY_BYTES


class JsonRoute(APIRoute):
    """A route whose body is read by `_JsonRequest`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_json


class _JsonRequest(Request):
    async def stream(self) -> AsyncGenerator[bytes, None]:
        _check_size(int(self.headers.get("content-length", 0)))
        received = 0
        async for chunk in super().stream():
            _check_size(received := received + len(chunk))
            yield chunk

    async def json(self) -> Any:
        """Python's `json` would let NaN and lone surrogates in, and neither can be stored."""
        try:
            return from_json(await self.body(), allow_inf_nan=False)
        except ValueError as error:
            raise HTTPException(422, f"the body is not valid JSON: {error}") from None


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"a body holds at most {MAX_BODY_BYTES:,} bytes")
