"""Paid answers, kept on disk. Processes can share a cache, and nothing in it is a pickle."""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import diskcache
from pydantic import BaseModel, Field, ValidationError

from pragpref.core.errors import InputError, RunStopped, explain
from pragpref.core.parse import Mention
from pragpref.files.resources import Folders
from pragpref.files.tables.output import write_rows
from pragpref.files.tables.rows import read_rows

if TYPE_CHECKING:
    from pragpref.parsing.llm.prompt import Prompt, Question
    from pragpref.parsing.llm.settings import LlmSettings

# A finished reply is the same under any token limit, so this stands in the limit's place in a key.
KEYED_LIMIT = 2048


class CacheEntry(BaseModel):
    """One validated answer. It is also one line of an export.

    Attributes:
        schema_name: The schema's name for a parse, and otherwise the task's.
        mentions: The answer, if it is a parse.
        reply: The answer to any other task, as JSON.
        old: Whether it was given to an earlier release's prompt.
    """

    format: Literal[1] = 1
    key: str = Field(pattern="^[0-9a-f]{64}$")
    schema_name: str
    backend: str
    model: str | None
    text: str
    mentions: list[Mention]
    reply: str | None = Field(None, exclude_if=lambda reply: not reply)
    old: bool = Field(False, exclude_if=lambda old: not old)


class Keys:
    """The keys of one prompt's answers: digests of all that can change an answer, and no more.

    `identity` is as `Task.identity` gives it.
    """

    def __init__(
        self, prompt: "Prompt", identity: object, settings: "LlmSettings", limit: int = KEYED_LIMIT
    ) -> None:
        sampling = settings.model_dump(include={"backend", "model", "reply_mode", "temperature"})
        if settings.reasoning_effort:
            sampling["reasoning_effort"] = settings.reasoning_effort
        shared = [identity, sampling, [settings.endpoint, limit]]
        self._starts = [
            hashlib.sha256(json.dumps([prompt.opening(context), *shared], sort_keys=True).encode())
            for context in (False, True)
        ]

    def of(self, question: "Question", sample: int, stub_replies: str | None = None) -> str:
        digest = self._starts[bool(question.context)].copy()
        digest.update(json.dumps([question.message, question.text, stub_replies, sample]).encode())
        return digest.hexdigest()


class _TextOnlyDisk(diskcache.Disk):
    """diskcache would unpickle, read or delete whatever a tampered row points it to."""

    def get(self, key: Any, raw: bool) -> Any:
        return self.fetch(diskcache.core.MODE_RAW if raw else None, None, key, False)

    def fetch(self, mode: int | None, filename: str | None, value: Any, read: bool) -> str:
        if mode != diskcache.core.MODE_RAW or not isinstance(value, str):
            raise sqlite3.DatabaseError("a row is not plain text")
        return value

    def remove(self, file_path: str) -> None:
        pass


class ParseCache:
    """The answers that LLM backends have paid for.

    Args:
        folder: Where they are kept. By default `PRAGPREF_CACHE_DIR`, or else the usual place.

    Raises:
        RunStopped: From any method, when the cache is corrupt or its disk is full.
    """

    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = Path(folder or Folders().cache_dir).expanduser()
        self._database = self.folder / "parses"
        self._opened: diskcache.Cache | None = None

    def get(self, key: str) -> CacheEntry | None:
        with self._store() as store:
            stored = store.get(key, retry=True)
            return None if stored is None else CacheEntry.model_validate_json(stored)

    def put(self, entry: CacheEntry) -> None:
        with self._store() as store:
            store.set(entry.key, entry.model_dump_json(), tag=_tag(entry.text), retry=True)

    def entries(self) -> Iterator[CacheEntry]:
        with self._store() as store:
            yield from filter(None, map(self.get, store))

    def forget(self, texts: Iterable[str]) -> None:
        """Delete every answer for these texts, under any schema or model."""
        with self._store() as store:
            for text in texts:
                store.evict(_tag(text), retry=True)
            # The texts would otherwise stay readable in SQLite's write-ahead log.
            store.reset("sqlite_wal_checkpoint", "TRUNCATE", update=False)

    def clear(self) -> None:
        """Delete every answer, also from a cache that is too damaged to open."""
        with suppress(RunStopped), self._store() as store:
            store.clear(retry=True)
            store.check(fix=True, retry=True)
            return
        self.close()
        shutil.rmtree(self._database)

    def export_to(self, destination: Path | None) -> int:
        """Write every entry as a table.

        Args:
            destination: A file, in the format of its extension. None is standard output.

        Returns:
            How many entries were written.

        Raises:
            InputError: The file cannot be written.
        """
        # An earlier export may hold paid answers that the cache no longer has.
        rows = (entry.model_dump() for entry in self.entries())
        return write_rows(rows, destination, keep_earlier=True)

    def import_from(self, source: Path | str) -> int:
        """Add an export's entries, all or none.

        Args:
            source: A file from `export_to`.

        Returns:
            How many entries it holds.

        Raises:
            InputError: It cannot be read, or a row is not an entry.
        """
        count = 0
        with self._store() as store, store.transact(retry=True):
            for row in read_rows(source):
                # A table holds the format number as text, and what is absent as a blank.
                values = row.values | {
                    key: row.values.get(key) or None for key in ("model", "reply")
                }
                values["old"] = values.get("old") or False
                if values.get("format") == "1":
                    values["format"] = 1
                try:
                    self.put(CacheEntry.model_validate(values))
                except ValidationError as error:
                    cause = f"not an entry of a cache export in format 1: {explain(error)}"
                    raise InputError(cause, source=source, row=row.number) from None
                count += 1
        return count

    def close(self) -> None:
        """Close the calling thread's connection. The next use opens it again."""
        if self._opened is not None:
            self._opened.close()

    @contextmanager
    def _store(self) -> Iterator[diskcache.Cache]:
        try:
            if self._opened is None:
                self._opened = self._open()
            yield self._opened
        except (sqlite3.Error, diskcache.Timeout, ValidationError) as error:
            raise RunStopped(self._advice(error)) from None

    def _open(self) -> diskcache.Cache:
        for folder in self.folder, self._database:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return diskcache.Cache(
            self._database,
            disk=_TextOnlyDisk,
            disk_min_file_size=2**30,
            eviction_policy="none",
            cull_limit=0,
            tag_index=True,
            sqlite_secure_delete=1,
            sqlite_mmap_size=0,  # Mapped pages would make memory grow with the cache.
        )

    def _advice(self, error: Exception) -> str:
        cause = explain(error) if isinstance(error, ValueError) else str(error) or "it is locked"
        if isinstance(error, sqlite3.OperationalError | diskcache.Timeout):
            return (
                f"cannot use the cache in {self.folder}: {cause}. Check the disk's free space and "
                "the folder's permissions, then run the same command again."
            )
        return (
            f"the cache in {self.folder} is corrupt, or from a newer pragpref ({cause}). Use "
            f"another --cache-dir, or empty it with `pragpref cache clear --cache-dir "
            f"{self.folder}` and import an export if you have one."
        )


def _tag(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
