"""Real browsers against a real `pragpref serve` with a token. A module shares one of each."""

import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.service_process import serving
from tests.service.conftest import FLATS

TOKEN = "sesame"
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--metrics-recording-only",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=60_000)


def program(*names):
    """The path of the first of these that is installed."""
    for name in names:
        if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
            return path
    pytest.skip(f"needs {names[0]} on PATH")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def press(page, name):
    page.get_by_role("button", name=name).click()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("service")


@pytest.fixture(scope="module")
def flags():
    """Those of `pragpref serve`. A module may have its own."""
    return "--schema", FLATS


@pytest.fixture(scope="module")
def service(folder, flags):
    with serving(folder, *flags, token=TOKEN) as running:
        yield running
    assert TOKEN not in running.log.read_text()
    assert '"traceback"' not in running.log.read_text()


@pytest.fixture(scope="module")
def api(service):
    """The operator's client, which raises on a refusal."""
    with httpx.Client(
        base_url=f"{service.url}/v1",
        headers={"Authorization": f"Bearer {TOKEN}"},
        event_hooks={"response": [httpx.Response.raise_for_status]},
        limits=httpx.Limits(max_keepalive_connections=0),
        timeout=120,
    ) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def new_page(browser, service):
    """Phone-sized tabs. A script error, a breach of the CSP or an outside request is a fault."""
    context = browser.new_context(base_url=service.url, viewport={"width": 360, "height": 700})
    context.set_default_timeout(60_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    own = service.url, "data:", "blob:"
    context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    yield context.new_page
    context.close()
    assert faults == []


@pytest.fixture
def operator(new_page):
    """A tab that has been given the token, and that agrees to what it is asked."""
    page = new_page()
    page.add_init_script(f"sessionStorage.token = '{TOKEN}'")
    page.on("dialog", lambda dialog: dialog.accept("3"))
    return page
