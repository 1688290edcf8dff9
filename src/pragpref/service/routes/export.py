"""The store as files to download."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from pragpref.files.tables.output import write_choices, write_rows
from pragpref.service.routes.shared import BaseUrl, TheService
from pragpref.service.storage.progress import option_names
from pragpref.service.storage.records import Person, Survey

router = APIRouter(prefix="/v1/export", tags=["Export"], default_response_class=Response)

Extension = Literal["jsonl", "json", "csv", "tsv", "xlsx", "parquet"]

_PLAN = ["condition", "questions", "selection", "prompt", "options", "none"]
_PEOPLE = ["person", "answers", "seconds", *_PLAN, *Survey.model_fields, "panel", "panel_id"]
_PEOPLE += ["batch", "language", "status", "finished", "consented"]
_LINKS = ["person", "url", "batch", *_PLAN, "panel", "panel_id", "language"]


@router.get("/choices.{extension}")
def export_choices(extension: Extension, service: TheService) -> Response:
    """Every answer, with its time, condition and mentions, for `pragpref fit` as it is."""

    def rows() -> Iterator[dict[str, Any]]:
        names, people = option_names(service.store), service.store.people()
        conditions = {each.person: each.plan.condition for each in people if each.plan}
        for choice, seconds in service.store.choices():
            extras = {
                "condition": conditions.get(choice.person or ""),
                "seconds": seconds,
                "option_names": names.get(choice.id or ""),
            }
            yield choice.to_record() | {k: v for k, v in extras.items() if v is not None}

    return _download(f"choices.{extension}", lambda to: write_choices(rows(), service.schema, to))


@router.get("/people.{extension}")
def export_people(extension: Extension, service: TheService) -> Response:
    """A row per person: their condition, time, ratings, panel id, consent and facts."""
    names = [fact.name for fact in service.schema.facts]
    headings = {name: f"fact_{name}" if name in _PEOPLE else name for name in names}
    posted = {each.person: each.facts for each, _ in service.store.choices() if each.facts}

    def row(person: Person) -> dict[str, Any]:
        facts = person.facts or posted.get(person.person, {})
        return _row(person, _PEOPLE) | {headings[name]: facts.get(name) for name in names}

    rows, columns = map(row, service.store.people()), [*_PEOPLE, *headings.values()]
    return _download(f"people.{extension}", lambda to: write_rows(rows, to, columns=columns))


@router.get("/links.{extension}")
def export_links(
    extension: Extension, service: TheService, base: BaseUrl, batch: str | None = None
) -> Response:
    """Each participant's own link, also if a panel sent them: all of them, or a batch's."""
    linked = (each for each in service.store.people(batch) if each.link)
    rows = (_row(each, _LINKS, url=f"{base}{each.link}") for each in linked)
    return _download(f"links.{extension}", lambda to: write_rows(rows, to, columns=_LINKS))


@router.get("/backup.db")
def export_backup(service: TheService) -> Response:
    """The whole database at this moment. Serve it with `--db` to restore it."""
    return _download("backup.db", service.store.back_up)


def _row(person: Person, columns: list[str], **more: str) -> dict[str, Any]:
    known = dict(person) | dict(person.plan or {}) | dict(person.survey or {}) | more
    return {column: known[column] for column in columns if column in known}


def _download(name: str, write: Callable[[Path], object]) -> Response:
    with ExitStack() as on_failure:
        path = Path(on_failure.enter_context(tempfile.TemporaryDirectory()), name)
        write(path)
        clean_up = BackgroundTask(on_failure.pop_all().close)
    kind = "application/octet-stream"
    return FileResponse(path, filename=name, media_type=kind, background=clean_up)
