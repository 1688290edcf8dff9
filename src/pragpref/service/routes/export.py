"""The store as files to download."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response

from pragpref.files.tables.output import write_choices, write_rows
from pragpref.service.routes.shared import TheService

router = APIRouter(prefix="/v1/export", tags=["Export"], default_response_class=Response)

Extension = Literal["jsonl", "json", "csv", "tsv", "xlsx", "parquet"]


@router.get("/choices.{extension}")
def export_choices(extension: Extension, service: TheService) -> Response:
    """Every answer, with its time and its reason's mentions, for `pragpref fit` as it is."""
    rows = (
        choice.to_record() | ({} if seconds is None else {"seconds": seconds})
        for choice, seconds in service.store.choices()
    )
    return _download(f"choices.{extension}", lambda to: write_choices(rows, service.schema, to))


@router.get("/people.{extension}")
def export_people(extension: Extension, service: TheService) -> Response:
    """A row per person: their condition, total time and survey ratings."""
    rows = (
        person.model_dump(include={"person", "answers", "seconds"})
        | dict(person.plan or {})
        | dict(person.survey or {})
        for person in service.store.people()
    )
    return _download(f"people.{extension}", lambda to: write_rows(rows, to))


def _download(name: str, write: Callable[[Path], int]) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        write(path)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")
