"""The ASGI application."""

from contextlib import closing
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from pragpref.core.errors import checked_settings
from pragpref.feedback.log import FeedbackLog
from pragpref.parsing.parser import Parser
from pragpref.service.routes import (
    export,
    feedback,
    links,
    panels,
    parse,
    people,
    previews,
    results,
    study,
)
from pragpref.service.routes.shared import Problem
from pragpref.service.service import Service
from pragpref.service.settings import ServiceSettings
from pragpref.service.web.guards import Guards
from pragpref.service.web.refusals import refuse_clearly
from pragpref.service.web.server import PAGE_FILES, listening, run
from pragpref.service.web.telemetry import Telemetry, Totals

_PAGES = {"/": "try", "/join/{key}": "study", "/preview": "study"} | {
    f"/{name}": name for name in ("collect", "study", "results", "review")
}
_REFUSALS = {
    401: "The token or link is missing or wrong.",
    403: "The request came from another site.",
    413: "The body is too large.",
    422: "The request cannot be used: see `detail`.",
    429: "Too many requests: see Retry-After.",
    503: "The database or the disk cannot be used: see `detail`, and any Retry-After.",
}
_monitoring = APIRouter(tags=["Upkeep"])


def create_app(parser: Parser, log: FeedbackLog, settings: ServiceSettings) -> FastAPI:
    """The service for the parser's schema. Run it in one process.

    Raises:
        InputError: The database, the options or the feedback log cannot be used.
    """
    service = Service(parser, log, settings)
    app = FastAPIOffline(
        title="pragpref",
        summary="Learn what a person wants from a few choices and the reasons they give.",
        version="1",
        redoc_url=None,
        lifespan=lambda _: service.running(),
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own would export URLs and error messages, which hold people's names and words.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = service
    app.state.registry = registry = CollectorRegistry()
    registry.register(Totals(parser.usage, service.store))
    app.add_middleware(Guards, settings=settings)
    app.add_middleware(Telemetry, registry=registry)
    refuse_clearly(app)

    refusals: dict[int | str, dict[str, Any]] = {
        status: {"model": Problem, "description": why} for status, why in _REFUSALS.items()
    }
    for routes in (study, parse, people, results, links, panels, previews, feedback, export):
        app.include_router(routes.router, responses=refusals)
    app.include_router(study.page_router)
    app.include_router(_monitoring)
    for path in _PAGES:
        app.add_api_route(path, _page, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=PAGE_FILES))

    if settings.token:  # the guards check it, so FastAPI doesn't know of it
        described = app.openapi()
        described["components"]["securitySchemes"]["token"] = {"type": "http", "scheme": "bearer"}
        described["security"] = [{"token": []}]
    return app


def serve(parser: Parser, log: FeedbackLog, **flags: Any) -> None:
    """Run the service until it is interrupted.

    Args:
        parser: Reads the reasons. Its schema is the service's.
        log: A copy of the database's reviews. Entries that only it has are taken in.
        **flags: Those of `pragpref serve`, such as `port` and `db`.

    Raises:
        InputError: A flag is bad, the port is taken, or the database or options cannot be used.
    """
    settings = checked_settings(ServiceSettings, **flags)
    with listening(settings.host, settings.port) as listener:
        app = create_app(parser, log, settings)
        files = {"db": str(settings.db.resolve()), "feedback_log": str(log.path.resolve())}
        options = app.state.service.study.catalogue.source or "made up"
        with closing(app.state.service):  # A second Ctrl-C skips the application's own shutdown.
            run(app, listener, schema=parser.schema.name, **files, options=options)


@_monitoring.get("/healthz")
async def health() -> dict[str, str]:
    """Answers while the service is up. It needs no token."""
    return {"status": "ok"}


@_monitoring.get("/metrics", response_class=Response)
def metrics(request: Request) -> Response:
    """Prometheus metrics."""
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


async def _page(request: Request) -> Response:
    return FileResponse(PAGE_FILES / f"{_PAGES[request.scope['route'].path]}.html")
