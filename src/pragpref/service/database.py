"""Opening the SQLite file: whose it is, its numbered migrations, and its transactions."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pragpref.core.errors import InputError
from pragpref.core.schema import Schema

_APPLICATION_ID = int.from_bytes(b"prag")
_MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))


class Database:
    """One connection, for any thread. A transaction is on disk when its block ends."""

    def __init__(self, path: Path, schema: Schema) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # it will hold people's words and links
        self._lock = threading.Lock()
        try:
            with ExitStack() as on_failure:
                self._connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
                on_failure.callback(self._connection.close)
                self._connection.row_factory = sqlite3.Row
                self._migrate()
                self._check_features(schema)
                on_failure.pop_all()
        except (sqlite3.Error, ValueError) as error:
            raise InputError(f"{error}; choose another file with --db", source=path) from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            self._connection.execute("BEGIN")
            yield self._connection

    def erase_history(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted."""
        with self._lock:
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _migrate(self) -> None:
        owner, version, tables = self._connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner != _APPLICATION_ID and (owner or version or tables):
            raise ValueError("this database belongs to another program")
        if version > len(_MIGRATIONS):
            raise ValueError(f"database version {version} needs a newer pragpref")
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; "
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
        )
        for number, script in enumerate(_MIGRATIONS[version:], start=version + 1):
            self._connection.executescript(
                f"BEGIN; {script.read_text('utf-8')}; PRAGMA user_version = {number}; "
                f"PRAGMA application_id = {_APPLICATION_ID}; COMMIT"
            )

    def _check_features(self, schema: Schema) -> None:
        """Stored options depend on these parts of the schema. Its wording is free to change."""
        features = [[each.name, each.type, list(each.values)] for each in schema.features]
        with self.transaction() as db:
            row = db.execute("SELECT features FROM service").fetchone()
            if row is None:
                db.execute("INSERT INTO service (features) VALUES (?)", [json.dumps(features)])
            elif (stored := json.loads(row["features"])) != features:
                raise ValueError(
                    "this database was made for another schema: the names, order, types or values "
                    f"of its features ({', '.join(name for name, *_ in stored)}) differ"
                )
