"""The released source, for the benchmarks that compare with it. It needs the git history."""

import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

RELEASE = "1e88830"


@contextmanager
def release_path() -> Iterator[Path]:
    """A folder that, on a subprocess's PYTHONPATH, makes `pragpref` the released one."""
    archive = subprocess.check_output(
        ["git", "archive", RELEASE, "src", "data", "prompts"], cwd=Path(__file__).parents[1]
    )
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder) / "src"
