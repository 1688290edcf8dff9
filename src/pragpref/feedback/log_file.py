"""An append-only file of feedback, one JSON object a line, whatever was judged."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock
from pydantic import BaseModel

from pragpref.core.errors import InputError, explain
from pragpref.files.writing import always, writing

_FORMAT = 1
_ENTRY_START = b'{"format":'

logger = logging.getLogger(__name__)

Entry = TypeVar("Entry", bound=BaseModel)


class LogFile(Generic[Entry]):
    """A log file, which any number of processes may append to. A missing file is an empty log.

    An entry's first field is `format`.
    """

    entry_type: type[Entry]

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    def append(self, entry: Entry) -> None:
        """Add an entry. It is on disk when this returns.

        Raises:
            OSError: The file cannot be written.
        """
        line = self._line(entry)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(mode=0o600)  # it holds people's words
        with self._lock(), self.path.open("a+b") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # a writer died here: don't join its half line
                    line = b"\n" + line
            file.write(line)
            file.flush()
            os.fsync(file.fileno())

    def __iter__(self) -> Iterator[Entry]:
        """The entries, oldest first.

        Raises:
            InputError: A line is not an entry, or is of a newer format.
        """
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if entry := self._read(line.strip(), number):
                    yield entry

    def rewrite(self, change: Callable[[list[Entry]], list[Entry]]) -> None:
        """Replace the entries by what `change` makes of them, as when a person is erased.

        Lines that were cut short go too, as they may hold a text that is to be erased. If `change`
        returns the very list that it was given, the file is left alone.

        Raises:
            InputError: A line is not an entry, or the file cannot be written.
        """
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock():
            old = list(self)
            if (new := change(old)) is not old:
                with writing(self.path, always, private=True) as draft:
                    draft.write_bytes(b"".join(map(self._line, new)))

    def _lock(self) -> FileLock:
        return FileLock(f"{self.path.resolve()}.lock")

    def _read(self, line: bytes, number: int) -> Entry | None:
        if not line:
            return None
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            if _ENTRY_START.startswith(line[: len(_ENTRY_START)]):
                logger.warning("%s, row %d: skipped an entry that was cut short", self.path, number)
                return None
            record = None
        try:
            if not isinstance(record, dict) or not isinstance(record.get("format"), int):
                raise ValueError("this is not an entry of a feedback log")
            if record["format"] > _FORMAT:
                raise ValueError(f"format {record['format']} needs a newer pragpref")
            return self.entry_type.model_validate(record)
        except ValueError as error:
            raise InputError(explain(error), source=self.path, row=number) from None

    def _line(self, entry: Entry) -> bytes:
        return entry.model_dump_json().encode() + b"\n"
