"""Recent answers of `POST /v1/parse`, replayed from memory.

Routing, validation and the disk cache take several times as long as HTTP itself.
"""

from typing import Any

from cachetools import LRUCache
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pragpref.service.settings import MAX_BODY_BYTES

_PATH = "/v1/parse"
_MOST_BYTES = 16 * MAX_BODY_BYTES
_BYTES_OF_BOOKKEEPING = 1_000


class RecentParses:
    def __init__(self) -> None:
        self._route: Any = None
        self.clear()

    def clear(self) -> None:
        """A parse that is in flight now ends up in the old cache, and so is never replayed."""
        self._replies: LRUCache[bytes, tuple[int, list[Message]]] = LRUCache(
            _MOST_BYTES, getsizeof=lambda reply: reply[0]
        )

    def around(self, app: ASGIApp) -> ASGIApp:
        """Middleware that stands behind the guards, which have read the body."""

        async def replaying(scope: Scope, receive: Receive, send: Send) -> None:
            if scope.get("path") != _PATH or scope["method"] != "POST":
                return await app(scope, receive, send)
            replies, body = self._replies, scope["body"]
            if reply := replies.get(body):
                scope["route"], messages = self._route, reply[1]
            else:
                messages = await _recorded(app, scope, receive)
                if messages[0]["status"] == 200:
                    size = len(body) + len(messages[1]["body"]) + _BYTES_OF_BOOKKEEPING
                    self._route, replies[body] = scope["route"], (size, messages)
            for message in messages:
                await send(message)
            return None

        return replaying


async def _recorded(app: ASGIApp, scope: Scope, receive: Receive) -> list[Message]:
    messages = []

    async def record(message: Message) -> None:
        messages.append(message)

    await app(scope, receive, record)
    return messages
