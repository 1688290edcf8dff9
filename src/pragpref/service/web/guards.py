"""What every request must pass before it reaches a route."""

import math
import secrets
import time

from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage
from limits.aio.strategies import FixedWindowRateLimiter
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pragpref.service.errors import Refusal
from pragpref.service.settings import ServerSettings, is_loopback
from pragpref.service.web.refusals import refuse

Headers = dict[bytes, bytes]

# Pages and their files hold no data, so they need no token: they ask for it.
_DATA_PATHS = ("/v1/", "/metrics")
# These routes check a participant's link in place of the token.
_PARTICIPANT_PATHS = "/v1/study"
_PROXY_HEADERS = {b"forwarded", b"x-forwarded-for"}

_POLICY = (
    b"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    b"frame-ancestors 'none'"
)
# Swagger UI starts from an inline script, and styles itself inline.
_DOCS_POLICY = _POLICY.replace(b"'self'", b"'self' 'unsafe-inline'", 1)
_SAFE_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Guards:
    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app = app
        self._token = settings.token.encode() if settings.token else None
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._limit = RateLimitItemPerMinute(settings.rate_limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
                added = [*_SAFE_HEADERS, (b"content-security-policy", policy)]
                message = {**message, "headers": [*message["headers"], *added]}
            await send(message)

        try:
            await self._admit(scope, headers := dict(scope["headers"]))
        except Refusal as refusal:
            return await (await refuse(scope, refusal))(scope, receive, send_safely)

        # Every body is JSON, whatever `curl -d` calls it. Other sites' forms were refused above.
        scope["headers"] = list((headers | {b"content-type": b"application/json"}).items())
        return await self._app(scope, receive, send_safely)

    async def _admit(self, scope: Scope, headers: Headers) -> None:
        path = scope["path"]
        if not self._token and not _is_local(headers):
            raise Refusal("without a token, the service answers only at localhost", status=403)
        if path.startswith(_DATA_PATHS) and _is_cross_site(headers):
            raise Refusal("requests from other sites are refused", status=403)
        if not await self._limiter.hit(self._limit, address := scope["client"][0]):
            ends = (await self._limiter.get_window_stats(self._limit, address)).reset_time
            cause = f"the limit is {self._limit.amount:,} requests a minute"
            raise Refusal(cause, status=429, retry_after=max(math.ceil(ends - time.time()), 1))
        if self._token and path.startswith(_DATA_PATHS) and not path.startswith(_PARTICIPANT_PATHS):
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not secrets.compare_digest(given, self._token):
                advice = "send the service's token as `Authorization: Bearer TOKEN`"
                raise Refusal(advice, status=401)


def _is_local(headers: Headers) -> bool:
    """False for a site that points its own name at loopback, and for a proxy's visitors."""
    host = headers.get(b"host", b"").decode("latin-1").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    return is_loopback(name) and _PROXY_HEADERS.isdisjoint(headers)


def _is_cross_site(headers: Headers) -> bool:
    if site := headers.get(b"sec-fetch-site"):
        return site not in (b"same-origin", b"none")
    origin = headers.get(b"origin")
    return origin is not None and origin.partition(b"://")[2] != headers.get(b"host")
