"""A real `pragpref serve` process on a free loopback port, for the benchmarks and the tests."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Running:
    url: str
    process: subprocess.Popen[bytes]
    log: Path


@contextmanager
def serving(
    folder: Path, *flags: object, port: int = 0, token: str = "", group: tuple[str, ...] = ()
) -> Iterator[Running]:
    """Serve with the database, cache, feedback log and output all in `folder`."""
    command = [sys.executable, "-m", "pragpref", *group, "serve", "--port", port, *flags]
    settings = {key: value for key, value in os.environ.items() if not key.startswith("PRAGPREF_")}
    settings |= {"PRAGPREF_CACHE_DIR": str(folder / "cache"), "PRAGPREF_TOKEN": token}
    log = folder / "serve.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=settings, stdout=output, stderr=output
        )
    try:
        while not (found := re.search(r'"url": "(.+?)"', log.read_text())):
            if process.poll() is not None:
                raise RuntimeError(f"the service did not start: {log.read_text()}")
            time.sleep(0.05)
        yield Running(found[1], process, log)
    finally:
        process.terminate()
        process.wait()
