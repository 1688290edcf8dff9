"""The SQLite file: whose it is, its numbered migrations, its transactions and its faults."""

import logging
import sqlite3
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.service.errors import Unavailable
from pragpref.service.storage.schema_check import check_features, check_units

logger = logging.getLogger(__name__)

_APPLICATION_ID = int.from_bytes(b"prag")
_MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_BUSY_MILLISECONDS = 3_000
# Once one write has waited in vain, those queued behind it shouldn't each wait as long.
_STILL_BUSY_MILLISECONDS = 50

_DAMAGED = "the database is corrupt ({}); restore a backup, or try sqlite3's .recover"
# By SQLite's result code: the cause, and the seconds after which to try again.
_FAULTS = {
    sqlite3.SQLITE_BUSY: ("the database is locked by another program; try again shortly", 2),
    sqlite3.SQLITE_FULL: ("the database's disk is full; try again once space is freed", 60),
    sqlite3.SQLITE_IOERR: ("the database's disk is full or failing ({})", 60),
    sqlite3.SQLITE_READONLY: ("the database is read-only; check its permissions", None),
    sqlite3.SQLITE_CANTOPEN: ("the database cannot be opened; check its path", None),
    sqlite3.SQLITE_CORRUPT: (_DAMAGED, None),
    sqlite3.SQLITE_NOTADB: (_DAMAGED, None),
}


class Database:
    """One writer and many readers, for any thread. A read never waits for a write.

    Args:
        path: The file, which is made or migrated if need be.
        schema: The features of its answers.
        read_only: Only read a file that the service has open, as from another process.

    Raises:
        InputError: The file is in use, corrupt, too new, or another program's or schema's.
    """

    def __init__(self, path: Path, schema: Schema, *, read_only: bool = False) -> None:
        self.path = path.resolve()
        self.schema = schema
        self._writing = threading.Lock()
        self._writing_thread: int | None = None
        self._readers: deque[sqlite3.Connection] = deque()
        self._was_busy = self._needs_checkpoint = False
        self._opened = ExitStack()
        if read_only:
            return
        try:
            with ExitStack() as opened, _named_faults():
                self._open(opened)
                self._opened = opened.pop_all()
        except Timeout:
            cause = "another `pragpref serve` is using this database; stop it, or give another --db"
            raise InputError(cause, source=path) from None
        except Unavailable as error:
            raise InputError(str(error), source=path) from None
        except (sqlite3.Error, ValueError) as error:
            raise InputError(f"{error}; or choose another file with --db", source=path) from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Changes that are on disk when the outermost block ends, or else not made at all.

        Raises:
            Unavailable: From any query: the file is locked or corrupt, or its disk is full.
        """
        if self._writing_thread == threading.get_ident():
            yield self._writer
            return
        with self._writing, _named_faults(), self._writer:
            wait = _STILL_BUSY_MILLISECONDS if self._was_busy else _BUSY_MILLISECONDS
            self._writer.execute(f"PRAGMA busy_timeout = {wait}")
            self._was_busy = True
            self._writer.execute("BEGIN IMMEDIATE")
            self._was_busy, self._needs_checkpoint = False, True
            self._writing_thread = threading.get_ident()
            try:
                yield self._writer
            finally:
                self._writing_thread = None

    def change(self, statement: str, *parameters: object) -> bool:
        """Run a statement that writes, and return whether it touched any row."""
        with self.transaction() as writer:
            return writer.execute(statement, parameters).rowcount > 0

    def rows(self, query: str, *parameters: object) -> list[Any]:
        """The rows of a query. Within a transaction, it sees that transaction's changes."""
        if self._writing_thread == threading.get_ident():
            return self._writer.execute(query, parameters).fetchall()
        with _named_faults():
            try:
                reader = self._readers.pop()
            except IndexError:
                reader = self._connect()
            try:
                return reader.execute(query, parameters).fetchall()
            finally:
                self._readers.append(reader)

    def rows_of(self, person: str | None, query: str) -> list[Any]:
        """The rows of a query whose condition `{whose}` picks one person, or for None everyone."""
        if person is None:
            return self.rows(query.format(whose="true"))
        return self.rows(query.format(whose="person = ?1"), person)

    def value(self, query: str, *parameters: object) -> Any:
        """The first cell of a query's first row, or None."""
        return next((row[0] for row in self.rows(query, *parameters)), None)

    def checkpoint(self, milliseconds: int = _STILL_BUSY_MILLISECONDS) -> None:
        """Move recent changes into the file itself, and empty SQLite's write-ahead log.

        Until then, a copy of the file alone lacks them, and the log still holds what was deleted.
        If a reader or a full disk prevents it, the next call tries again.
        """
        with self._writing, suppress(sqlite3.DatabaseError):
            if self._needs_checkpoint:
                self._writer.execute(f"PRAGMA busy_timeout = {milliseconds}")
                busy, *_ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                self._needs_checkpoint = bool(busy)

    def back_up(self, path: Path) -> None:
        """Copy the database as it is at one moment, while changes go on."""
        with (
            _named_faults(),
            closing(self._connect()) as source,
            closing(sqlite3.connect(path)) as copy,
        ):
            source.backup(copy)

    def close(self) -> None:
        self.checkpoint(_BUSY_MILLISECONDS)
        with self._writing:
            if self._needs_checkpoint:
                logger.warning("some answers are still only in %s-wal; keep it too", self.path)
                self._needs_checkpoint = False
            while self._readers:
                self._readers.pop().close()
            self._opened.close()

    def _open(self, opened: ExitStack) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(mode=0o600)  # it will hold people's words and links
        opened.enter_context(FileLock(f"{self.path}.lock", timeout=0, thread_local=False))
        self._writer = self._connect()
        opened.callback(self._writer.close)
        self._migrate()
        with self.transaction() as db:
            check_features(db, self.schema)
            check_units(db, self.schema)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=_BUSY_MILLISECONDS / 1000,
            check_same_thread=False,
        )
        connection.row_factory = sqlite3.Row
        return connection

    def _migrate(self) -> None:
        owner, version, tables = self._writer.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner != _APPLICATION_ID and (owner or version or tables):
            raise ValueError("this database belongs to another program")
        if version > len(_MIGRATIONS):
            raise ValueError(f"database version {version} needs a newer pragpref")
        if (found := self._writer.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise Unavailable(_DAMAGED.format(found.splitlines()[-1]))
        if version:  # before a migration, so that a mistaken start changes nothing
            with self._writer as db:
                check_features(db, self.schema)
        self._writer.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        self._writer.create_function("answer_key", 1, lambda choice: query_of(choice).answer_key)
        for number, script in enumerate(_MIGRATIONS[version:], start=version + 1):
            self._writer.executescript(
                f"BEGIN IMMEDIATE; {script.read_text('utf-8')}; PRAGMA user_version = {number}; "
                f"PRAGMA application_id = {_APPLICATION_ID}; COMMIT"
            )


def query_of(choice: str) -> Query:
    """The reason of a stored choice, in its context."""
    return Query.of(Choice.model_validate_json(choice))


@contextmanager
def _named_faults() -> Iterator[None]:
    """Turn the faults that are not this program's own into `Unavailable`."""
    try:
        yield
    except sqlite3.Error as error:
        # The low byte is the primary code. Only text that is not UTF-8 comes with no code.
        undecodable = sqlite3.SQLITE_CORRUPT * isinstance(error, sqlite3.OperationalError)
        code = getattr(error, "sqlite_errorcode", undecodable) & 0xFF
        if code not in _FAULTS:
            raise
        cause, retry_after = _FAULTS[code]
        detail = str(error) if hasattr(error, "sqlite_errorcode") else "its text is garbled"
        raise Unavailable(cause.format(detail), retry_after=retry_after) from None
