"""The ASGI application of `pragpref maps serve`, behind the guards of `pragpref serve`."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from fastapi import FastAPI, HTTPException, Query
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field, StrictBool

from pragpref.core.errors import InputError, checked_settings
from pragpref.maps.answers import Answer
from pragpref.maps.asking import Map
from pragpref.maps.learning.log import MapLog, map_entry
from pragpref.maps.page.drawing import drawing, first_view
from pragpref.maps.page.markers import markers_of
from pragpref.maps.settings import DEFAULT_LOG
from pragpref.maps.statements import statements
from pragpref.service.settings import ServerSettings
from pragpref.service.web.guards import Guards
from pragpref.service.web.refusals import refuse_clearly
from pragpref.service.web.server import PAGE_FILES, listening, run

_FILES = Path(__file__).parent / "static"
Longitude = Annotated[float, Query(ge=-180, le=180)]
Latitude = Annotated[float, Query(ge=-90, le=90)]


class Question(BaseModel):
    text: str = Field(max_length=10_000)


class Verdict(Question):
    """The `statements` that `/v1/ask` gave for the text, and for each true, false or null."""

    statements: list[str] = Field(max_length=100)
    ticks: list[StrictBool | None] = Field(max_length=100)


def create_app(atlas: Map, log: MapLog, settings: ServerSettings) -> FastAPI:
    app = FastAPI(title="pragpref maps", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(Guards, settings=settings)
    refuse_clearly(app)
    view = first_view(atlas.index)

    @app.post("/v1/ask")
    def ask(question: Question) -> dict[str, Any]:
        """The answer, with its markers, how many places it has, and the parser's statements."""
        answer = atlas.ask(question.text)
        shown = {"markers": [], "places": 0, "statements": _statements(answer)}
        if answer.result:
            found = np.concatenate([part.found.ids for part in answer.result.parts])
            with atlas.lock:
                shown["markers"] = markers_of(answer.result, atlas.index)
            shown["places"] = len(np.unique(found))
        return answer.record() | shown

    @app.post("/v1/feedback", status_code=201)
    def feedback(verdict: Verdict) -> dict[str, str]:
        """Log the ticks on a question's statements."""
        answer = atlas.ask(verdict.text)
        if not answer.reading or verdict.statements != _statements(answer):
            raise HTTPException(409, "these are not the statements of this question; ask it again")
        log.append(map_entry(verdict.text, answer.reading, verdict.ticks))
        return {"status": "logged"}

    @app.get("/v1/view")
    def first_box() -> list[float]:
        """Where the page opens: west, south, east and north."""
        return list(view)

    @app.get("/v1/drawing")
    def draw(west: Longitude, south: Latitude, east: Longitude, north: Latitude) -> dict[str, Any]:
        """The map's shapes in a box."""
        if west >= east or south >= north:
            raise InputError("west must be less than east, and south less than north")
        with atlas.lock:
            return drawing(atlas.index, (west, south, east, north))

    app.add_api_route("/", lambda: FileResponse(_FILES / "maps.html"), include_in_schema=False)
    app.add_api_route("/healthz", lambda: {"status": "ok"})
    app.mount("/maps", StaticFiles(directory=_FILES))
    app.mount("/static", StaticFiles(directory=PAGE_FILES))
    return app


def serve_map(atlas: Map, log: str | Path = DEFAULT_LOG, **flags: Any) -> None:
    """Serve the page until interrupted.

    Args:
        atlas: The map to answer from.
        log: Where ticks are appended.
        **flags: `host`, `port`, `token` and `rate_limit`, as for `pragpref serve`.

    Raises:
        InputError: A setting is bad, the port is taken, or the log holds something else.
    """
    settings, ticks = checked_settings(ServerSettings, **flags), MapLog(log)
    next(iter(ticks), None)  # Refuses another kind of file before anything is added to it.
    with listening(settings.host, settings.port) as listener:
        run(create_app(atlas, ticks, settings), listener, feedback_log=str(ticks.path.resolve()))


def _statements(answer: Answer) -> list[str]:
    return [each.text for each in statements(answer.reading.filled)] if answer.reading else []
