"""The one way to write a file: whole or not at all, and never at the cost of what was there."""

import filecmp
import logging
import mmap
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from pragpref.core.errors import InputError

logger = logging.getLogger(__name__)

FilePath = str | os.PathLike[str]
# Given the existing file and its successor, whether replacing the first loses nothing.
Replaceable = Callable[[Path, Path], bool]

_LOCK_SECONDS = 5
_OWNER_ONLY = 0o600


def never(old: Path, new: Path) -> bool:
    """For files that people edit, such as schemas: every earlier version is kept."""
    return False


def always(old: Path, new: Path) -> bool:
    """For files whose names pragpref chooses, such as those in its cache."""
    return True


def marked(pattern: bytes) -> Replaceable:
    """For a kind of file that is known by this regular expression, found anywhere in its bytes."""

    def has_mark(old: Path, new: Path) -> bool:
        with old.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
            return re.search(pattern, view) is not None

    return has_mark


def check_outputs(*outputs: FilePath | None, inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse, before a command's work, outputs that can't be written after it.

    Args:
        *outputs: The files that the command will write. None and `-` are standard output.
        inputs: What it reads. Those that aren't files are passed over.

    Raises:
        InputError: An output is unwritable, is one of the inputs, or is given twice.
    """
    files = [Path(each) for each in outputs if each and os.fspath(each) != "-"]
    files = [path for path in files if not _is_device(path)]
    sources = [Path(each) for each in inputs if each and Path(each).is_file()]
    for number, path in enumerate(files):
        _check_writable(path)
        if any(same_file(path, other) for other in files[:number]):
            raise InputError("two outputs can't share this file", source=path)
        if any(same_file(path, source) for source in sources):
            raise InputError("writing here would destroy the input", source=path)


def same_file(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file, which need not exist yet."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


@contextmanager
def writing(
    path: FilePath, replaceable: Replaceable = never, *, private: bool = False
) -> Iterator[Path]:
    """Give a temporary path to write, which takes the place of `path` if the block succeeds.

    The temporary path has the same extension and a fixed name, so a rerun clears what a killed run
    left. A device or a pipe is given as it is.

    Args:
        path: The file to write.
        replaceable: Whether a file that is already there may go. If not, it is kept as `NAME.bak`,
            with a warning.
        private: Whether only its owner may read the file.

    Raises:
        InputError: The file can't be written.
    """
    path = Path(path)
    if _is_device(path):
        yield path
        return
    _check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{target.stem}.partial{target.suffix}")
    with ExitStack() as cleanup:
        try:
            cleanup.enter_context(_holding(target.with_name(f".{target.name}.lock")))
            cleanup.callback(draft.unlink, missing_ok=True)
            draft.unlink(missing_ok=True)
            draft.touch(_OWNER_ONLY if private else 0o666)
        except Timeout:
            raise InputError("another process is writing this file", source=path) from None
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", source=path) from None
        if target.exists() and not private:
            shutil.copymode(target, draft)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if _would_be_lost(target, draft, replaceable):
                logger.warning("%s was different, and is kept as %s.", path, _backup(target).name)
        except OSError as error:
            error.filename = error.filename or str(path)  # A full disk names no file.
            raise
        draft.replace(target)


def _is_device(path: Path) -> bool:
    if not path.exists() or path.is_dir():
        return False
    return not path.is_file() or re.match(r"/(dev|proc)/(?!shm/)", str(path)) is not None


def _check_writable(path: Path) -> None:
    target = path.resolve()
    if target.is_dir():
        raise InputError("cannot be written: it is a folder", source=path)
    if not target.parent.is_dir():
        raise InputError("cannot be written: its folder doesn't exist", source=path)
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError("cannot be written: it is read-only", source=path)


def _would_be_lost(old: Path, new: Path, replaceable: Replaceable) -> bool:
    if not old.exists() or not old.stat().st_size:
        return False
    return not replaceable(old, new) and not _equal(old, new)


def _equal(first: Path, second: Path) -> bool:
    filecmp.clear_cache()  # It remembers by size and time, which two quick writes can share.
    return filecmp.cmp(first, second, shallow=False)


def _backup(file: Path) -> Path:
    """A copy of a file beside it. No earlier copy is overwritten, and an equal one serves again."""
    names = (file.with_name(f"{file.name}.bak{n if n > 1 else ''}") for n in count(1))
    backup = next(name for name in names if not name.exists() or _equal(name, file))
    if not backup.exists():
        backup.touch(_OWNER_ONLY)  # The copy gets the original's permissions only at its end.
        shutil.copy2(file, backup)
    return backup


@contextmanager
def _holding(lock: Path) -> Iterator[None]:
    """Hold a lock file, and leave none behind."""
    refused = False
    try:
        with FileLock(lock, timeout=_LOCK_SECONDS):
            try:
                yield
            finally:
                try:
                    lock.unlink(missing_ok=True)  # Once released, it could be another writer's.
                except PermissionError:
                    refused = True
    finally:
        if refused:  # Windows deletes no open file, so there it can't be taken from another writer.
            with suppress(OSError):
                lock.unlink()
