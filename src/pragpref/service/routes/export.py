"""The store as files to download."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from pragpref.files.tables.output import write_choices, write_rows
from pragpref.service.routes.shared import TheService, url_of
from pragpref.service.storage.records import Person, Plan, Survey
from pragpref.service.web.bodies import JsonRoute

router = APIRouter(
    route_class=JsonRoute, prefix="/v1/export", tags=["Export"], default_response_class=Response
)

Extension = Literal["jsonl", "json", "csv", "tsv", "xlsx", "parquet"]

_PLAN = list(dict.fromkeys(["condition", *Plan.model_fields]))
_PEOPLE = ["person", "answers", "seconds", *_PLAN, *Survey.model_fields, "panel", "panel_id"]
_LINKS = ["person", "url", "batch", *_PLAN, "panel", "panel_id"]


@router.get("/choices.{extension}")
def export_choices(extension: Extension, service: TheService) -> Response:
    """Every answer, with its time and its reason's mentions, for `pragpref fit` as it is."""

    def rows() -> Iterator[dict[str, Any]]:
        names = service.links.option_names()
        for choice, seconds in service.store.choices():
            extras = {"seconds": seconds, "option_names": names.get(choice.id or "")}
            yield choice.to_record() | {k: v for k, v in extras.items() if v is not None}

    return _download(f"choices.{extension}", lambda to: write_choices(rows(), service.schema, to))


@router.get("/people.{extension}")
def export_people(extension: Extension, service: TheService) -> Response:
    """A row per person: their condition, total time, survey ratings and panel id."""
    rows = (_row(person, _PEOPLE) for person in service.store.people())
    return _download(f"people.{extension}", lambda to: write_rows(rows, to, columns=_PEOPLE))


@router.get("/links.{extension}")
def export_links(
    extension: Extension, service: TheService, request: Request, batch: str | None = None
) -> Response:
    """Each participant's own link, also if a panel sent them: all of them, or a batch's."""
    linked = (each for each in service.store.people(batch) if each.link)
    rows = (_row(each, _LINKS, url=url_of(each.link, request)) for each in linked)
    return _download(f"links.{extension}", lambda to: write_rows(rows, to, columns=_LINKS))


def _row(person: Person, columns: list[str], **more: str) -> dict[str, Any]:
    known = dict(person) | dict(person.plan or {}) | dict(person.survey or {}) | more
    return {column: known[column] for column in columns if column in known}


def _download(name: str, write: Callable[[Path], int]) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        write(path)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")
