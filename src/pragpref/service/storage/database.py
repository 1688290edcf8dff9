"""The SQLite file: whose it is, its numbered migrations, its transactions and its faults."""

import json
import sqlite3
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.service.errors import Unavailable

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
        self._readers: deque[sqlite3.Connection] = deque()
        self._was_busy = self._has_history = False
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
            raise InputError(f"{error}; choose another file with --db", source=path) from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A change, which is on disk when the block ends, or else not made at all.

        Raises:
            Unavailable: The file is locked or corrupt, or its disk is full.
        """
        with self._writing, _named_faults():
            with self._writer:
                self._begin()
                yield self._writer
            if self._has_history:
                self._checkpoint()

    def rows(self, query: str, *parameters: object) -> list[Any]:
        """The rows of a query that changes nothing. It raises as `transaction` does."""
        with _named_faults():
            try:
                reader = self._readers.pop()
            except IndexError:
                reader = self._connect()
            try:
                return reader.execute(query, parameters).fetchall()
            finally:
                self._readers.append(reader)

    def erase_history(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted.

        If another program's read prevents that, each later change tries again.
        """
        with self._writing, _named_faults():
            self._checkpoint()

    def close(self) -> None:
        with self._writing:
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
        self._check_features()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=_BUSY_MILLISECONDS / 1000,
            check_same_thread=False,
        )
        connection.row_factory = sqlite3.Row
        return connection

    def _begin(self) -> None:
        wait = _STILL_BUSY_MILLISECONDS if self._was_busy else _BUSY_MILLISECONDS
        self._writer.execute(f"PRAGMA busy_timeout = {wait}")
        self._was_busy = True
        self._writer.execute("BEGIN IMMEDIATE")
        self._was_busy = False

    def _checkpoint(self) -> None:
        if self._has_history:
            self._writer.execute(f"PRAGMA busy_timeout = {_STILL_BUSY_MILLISECONDS}")
        self._has_history = True
        # The change before it is committed, so a failure here must not pass for that one's.
        with suppress(sqlite3.OperationalError):
            busy, *_ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            self._has_history = bool(busy)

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
            self._check_features()
        self._writer.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        for number, script in enumerate(_MIGRATIONS[version:], start=version + 1):
            self._writer.executescript(
                f"BEGIN IMMEDIATE; {script.read_text('utf-8')}; PRAGMA user_version = {number}; "
                f"PRAGMA application_id = {_APPLICATION_ID}; COMMIT"
            )

    def _check_features(self) -> None:
        """Stored options depend on these parts of the schema. Its wording is free to change."""
        features = [[each.name, each.type, list(each.values)] for each in self.schema.features]
        row = self._writer.execute("SELECT features FROM service").fetchone()
        if row is None:
            with self.transaction() as db:
                db.execute("INSERT INTO service (features) VALUES (?)", [json.dumps(features)])
        elif (stored := json.loads(row["features"])) != features:
            raise ValueError(
                "this database was made for another schema: the names, order, types or values "
                f"of its features ({', '.join(name for name, *_ in stored)}) differ"
            )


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
        raise Unavailable(cause.format(detail), retry_after) from None
