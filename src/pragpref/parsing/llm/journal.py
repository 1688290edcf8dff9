"""What was submitted and is not yet in the cache, on disk so that a rerun takes it up."""

import json
import math
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.prompt import Question

_FILE = Path("batches", "journal.db")
_PAGE = 1000
# Each takes the journal from the format of its position to the next.
_MIGRATIONS = [
    """
    CREATE TABLE IF NOT EXISTS batches (
        number INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT, job TEXT, marker TEXT, id TEXT,
        guessed INTEGER DEFAULT 0, requests INTEGER, cost REAL, collected INTEGER DEFAULT 0
    );
    CREATE TABLE IF NOT EXISTS requests (
        key TEXT PRIMARY KEY, query TEXT, follow_ups TEXT, faults INTEGER, reasks INTEGER,
        failure TEXT, batch INTEGER
    );
    CREATE INDEX IF NOT EXISTS requests_by_batch ON requests (batch);
    """,
    """
    ALTER TABLE batches ADD tokens INTEGER DEFAULT 0;
    ALTER TABLE batches ADD account TEXT;
    ALTER TABLE batches ADD deleted INTEGER DEFAULT 0;
    UPDATE batches SET deleted = collected;
    ALTER TABLE requests RENAME query TO question;
    UPDATE requests SET question = json_array(json_extract(question, '$[0]'), '', json_object());
    CREATE TABLE queues (model TEXT PRIMARY KEY, room REAL, stated REAL);
    """,
]
_BATCH = "number, marker, id, guessed, requests, tokens, account"
_WANTED = "temp.wanted LEFT JOIN requests USING (key)"
_UNSENT = "batch IS NULL AND failure IS NULL"


@dataclass
class Request:
    """One answer that is wanted, and how its tries have gone. With a `failure` it is given up."""

    key: str
    question: Question
    follow_ups: list[dict[str, Any]] = field(default_factory=list)
    errors: int = 0
    reasks: int = 0
    failure: str | None = None


class SubmittedBatch(NamedTuple):
    """A batch as the journal has it.

    Attributes:
        number: Its place in the journal.
        marker: What finds it again while `id` is None, which it is until the provider's reply.
        guessed: Whether `id` was found by the batch's size alone.
        tokens: About how many its prompts have.
        account: A short digest of the API key, which tells whether the key has changed.
    """

    number: int
    marker: str
    id: str | None
    guessed: bool
    requests: int
    tokens: int
    account: str | None


class Journal:
    """The requests and batches in a cache's folder, and those of them that this input wants.

    Processes share it by taking turns in `locked`. Each change is one transaction.

    Attributes:
        job: A digest of the input, under which its spending is kept until it is finished.
    """

    def __init__(self, folder: Path, scope: str) -> None:
        self.job = ""
        self._scope = scope
        self._path = folder / _FILE
        for each in folder, self._path.parent:
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = FileLock(self._path.with_suffix(".lock"))
        with self.locked():
            self._db = sqlite3.connect(self._path, check_same_thread=False)
            if (found := self._value("PRAGMA user_version")) > len(_MIGRATIONS):
                self._db.close()
                raise RunStopped(f"{self._path} is from a newer pragpref")
            self._db.execute("PRAGMA secure_delete = 1")
            for number, step in enumerate(_MIGRATIONS[found:], found + 1):
                self._db.executescript(f"BEGIN; {step} PRAGMA user_version = {number}; COMMIT;")
            self._db.execute("CREATE TEMP TABLE wanted (key TEXT PRIMARY KEY, question TEXT)")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes out, and report a database that fails."""
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise RunStopped(
                f"cannot use {self._path}: {error}. Check the disk's free space. Deleting the file "
                "gives up the batches that were submitted and not yet collected."
            ) from None

    def want(self, questions: Iterable[tuple[str, Question]]) -> None:
        """Note, for this process only, the answers that the input lacks."""
        rows = ((key, _dumped(question)) for key, question in questions)
        with self._db:
            self._db.executemany("INSERT OR IGNORE INTO wanted VALUES (?, ?)", rows)
            # A job that was begun in format 1 had other keys, and so another digest.
            adopt = """UPDATE batches SET job = ?, scope = ?
                WHERE job = (SELECT job FROM batches WHERE number = ? AND account IS NULL)"""
            self._db.executemany(
                adopt, [(self.job, self._scope, batch.number) for batch in self.open_batches()]
            )

    def has(self, key: str) -> bool:
        return bool(self._value("SELECT count(*) FROM requests WHERE key = ?", key))

    def counts(self) -> tuple[int, int, int]:
        """How many wanted answers are unsent, in a batch, and given up."""
        query = f"SELECT count(*), count(batch), count(failure) FROM {_WANTED}"
        wanted, sent, failed = self._db.execute(query).fetchone()
        return wanted - sent - failed, sent, failed

    def unsent(self) -> Iterator[Request]:
        """The wanted requests that are in no batch, in the input's order."""
        query = f"""SELECT wanted.rowid, key, wanted.question, follow_ups, faults, reasks
            FROM {_WANTED} WHERE wanted.rowid > ? AND {_UNSENT} ORDER BY 1 LIMIT {_PAGE}"""
        last = 0
        while page := self._db.execute(query, [last]).fetchall():
            yield from (_loaded(*row[1:]) for row in page)
            last = page[-1][0]

    def failure(self, key: str) -> str | None:
        return self._value("SELECT max(failure) FROM requests WHERE key = ?", key)

    def open_batches(self) -> list[SubmittedBatch]:
        """Those that hold a wanted request."""
        query = f"""SELECT {_BATCH} FROM batches WHERE NOT collected
            AND EXISTS (SELECT 1 FROM requests CROSS JOIN wanted USING (key)
                WHERE batch = number)"""
        return [SubmittedBatch(*row) for row in self._db.execute(query)]

    def undeleted_batches(self) -> list[SubmittedBatch]:
        """Those that are collected, and that the provider may still have."""
        query = f"SELECT {_BATCH} FROM batches WHERE collected AND NOT deleted AND scope = ?"
        return [SubmittedBatch(*row) for row in self._db.execute(query, [self._scope])]

    def note_deleted(self, batch: SubmittedBatch) -> None:
        with self._db:
            self._db.execute("UPDATE batches SET deleted = 1 WHERE number = ?", [batch.number])

    def queue(self, model: str) -> tuple[float, float]:
        """How many tokens to keep enqueued for a model, and the limit that its provider stated."""
        found = self._db.execute("SELECT room, stated FROM queues WHERE model = ?", [model])
        return found.fetchone() or (math.inf, math.inf)

    def set_queue(self, model: str, room: float, stated: float) -> None:
        with self._db:
            self._db.execute("REPLACE INTO queues VALUES (?, ?, ?)", [model, room, stated])

    def under_other_settings(self) -> int:
        """How many batches wait that these settings cannot collect."""
        query = "SELECT count(*) FROM batches WHERE NOT collected AND scope != ?"
        return self._value(query, self._scope)

    def knows(self, batch_id: str) -> bool:
        return bool(self._value("SELECT count(*) FROM batches WHERE id = ?", batch_id))

    def committed(self) -> float:
        """What the job's collected batches cost, and the most that its open ones can."""
        return self._value("SELECT total(cost) FROM batches WHERE job = ?", self.job)

    def add_cost(self, cost: float) -> None:
        """Count what the job has spent outside its batches."""
        insert = "INSERT INTO batches (job, cost, collected, deleted) VALUES (?, ?, 1, 1)"
        with self._db:
            self._db.execute(insert, [self.job, cost])

    def requests_in(self, batch: SubmittedBatch) -> dict[str, Request]:
        query = "SELECT key, question, follow_ups, faults, reasks FROM requests WHERE batch = ?"
        return {row[0]: _loaded(*row) for row in self._db.execute(query, [batch.number])}

    def add_batch(
        self, batch: SubmittedBatch, requests: list[Request], most: float
    ) -> SubmittedBatch:
        """Record a batch that is about to be submitted, and the most that it can cost."""
        insert = f"INSERT INTO batches (scope, job, cost, {_BATCH}) VALUES ({', '.join('?' * 10)})"
        with self._db:
            values = [self._scope, self.job, most, None, *batch[1:]]
            number = self._db.execute(insert, values).lastrowid or 0
            self._store(requests, number)
        return batch._replace(number=number)

    def update(self, batch: SubmittedBatch) -> None:
        with self._db:
            self._db.execute(
                "UPDATE batches SET marker = ?, id = ?, guessed = ? WHERE number = ?",
                [batch.marker, batch.id, batch.guessed, batch.number],
            )

    def close_batch(
        self, batch: SubmittedBatch, unanswered: Iterable[Request], cost: float
    ) -> None:
        """Record a batch as collected. Its other requests have their answers in the cache."""
        with self._db:
            self._store(unanswered, None)
            answered = "SELECT key FROM requests WHERE batch = ?"
            self._db.execute(f"DELETE FROM wanted WHERE key IN ({answered})", [batch.number])
            self._db.execute("DELETE FROM requests WHERE batch = ?", [batch.number])
            self._db.execute(
                "UPDATE batches SET collected = 1, cost = ?, id = ? WHERE number = ?",
                [cost, batch.id, batch.number],
            )

    def answered_elsewhere(self, keys: list[str]) -> None:
        with self._db:
            for table in "wanted", "requests":
                self._db.executemany(f"DELETE FROM {table} WHERE key = ?", zip(keys))

    def give_up_unsent(self, cause: str) -> None:
        with self._db:
            self._db.execute(
                f"""REPLACE INTO requests (key, failure)
                SELECT key, ? FROM {_WANTED} WHERE {_UNSENT}""",
                [cause],
            )

    def finish(self) -> None:
        """Forget the job's failures and spending, so that a rerun tries its failed rows afresh."""
        with self._db:
            self._db.execute(
                "DELETE FROM requests WHERE batch IS NULL AND key IN (SELECT key FROM wanted)"
            )
            self._db.execute(
                "UPDATE batches SET job = NULL WHERE collected AND job = ?", [self.job]
            )
            self._db.execute("DELETE FROM batches WHERE job IS NULL AND deleted")

    def close(self) -> None:
        self._db.close()

    def _value(self, query: str, *arguments: object) -> Any:
        return self._db.execute(query, arguments).fetchone()[0]

    def _store(self, requests: Iterable[Request], batch: int | None) -> None:
        insert = "REPLACE INTO requests VALUES (?, ?, ?, ?, ?, ?, ?)"
        for each in requests:
            question = _dumped(each.question) if batch else None  # Otherwise the input has it.
            tries = json.dumps(each.follow_ups), each.errors, each.reasks, each.failure
            self._db.execute(insert, [each.key, question, *tries, batch])


def is_in_batch(folder: Path, keys: Iterable[str]) -> bool:
    """Whether a batch that is yet to be collected has one of these keys. It takes no lock."""
    if (folder / _FILE).exists():
        query = "SELECT 1 FROM requests WHERE key = ? AND batch IS NOT NULL"
        with suppress(sqlite3.Error), closing(sqlite3.connect(folder / _FILE)) as journal:
            return any(journal.execute(query, [key]).fetchone() for key in keys)
    return False


def _dumped(question: Question) -> str:
    return json.dumps([question.text, question.message, dict(question.context)])


def _loaded(
    key: str, question: str, follow_ups: str | None, errors: int | None, reasks: int | None
) -> Request:
    earlier = json.loads(follow_ups or "[]")
    return Request(key, Question(*json.loads(question)), earlier, errors or 0, reasks or 0)
