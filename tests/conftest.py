import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.llm_server import LlmServer

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

DATA_DIR = os.environ.get("PRAGPREF_DATA_DIR") and Path(os.environ["PRAGPREF_DATA_DIR"]).resolve()


@pytest.fixture(autouse=True)
def interruptible():
    """A shell starts background jobs with Ctrl-C ignored, which their children would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's keys, settings or cache, or writes into the checkout."""
    for name in list(os.environ):
        if name.startswith(("PRAGPREF_", "OPENAI_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PRAGPREF_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data_dir():
    if not DATA_DIR:
        pytest.skip("needs the real datasets: set PRAGPREF_DATA_DIR")
    return DATA_DIR


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the real entry point in this process, which saves importing torch for each call."""
    from pragpref.cli.main import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pragpref", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return subprocess.CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def cli_process():
    """Run the CLI as a process of its own, for standard input, signals and imports."""

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "pragpref", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300)

    return run


@pytest.fixture
def llm():
    """A loopback LLM server. Set its `fault` or `latency` to make it misbehave."""
    with LlmServer() as server:
        yield server
