"""Real browsers against a real `pragpref serve` with a token. A module shares one of each."""

import shutil

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks.service_process import serving
from tests.service.conftest import FLATS

TOKEN = "sesame"
PHONE = {"width": 360, "height": 700}
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--metrics-recording-only",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
SPLIT_WORDS = """() => {
    const split = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        if (texts.currentNode.parentNode.closest("a[target]")) continue;  // an address
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/\\p{Script=Latin}+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            const tops = [...range.getClientRects()].map(({ top }) => top);
            if (Math.max(...tops) - Math.min(...tops) > 5) split.push(word);
        }
    }
    return split;
}"""

expect.set_options(timeout=60_000)


def program(*names):
    """The path of the first of these that is installed."""
    for name in names:
        if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
            return path
    pytest.skip(f"needs {names[0]} on PATH")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_accessible(page):
    """axe finds nothing serious, the page needs no sideways scrolling, and no word is split."""
    # Without `preload`, axe fetches nothing of its own.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response
    serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert fits(page)
    assert page.evaluate(SPLIT_WORDS) == []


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
    contexts, faults, own = [], [], (service.url, "data:", "blob:")

    def tab(elsewhere=False):
        """With `elsewhere`, in a browser that shares nothing with the first."""
        if elsewhere or not contexts:
            context = browser.new_context(base_url=service.url, viewport=PHONE)
            context.set_default_timeout(60_000)
            context.on("weberror", lambda error: faults.append(error.error))
            context.on(
                "console", lambda line: "Security Policy" in line.text and faults.append(line.text)
            )
            context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
            contexts.append(context)
        return contexts[-1 if elsewhere else 0].new_page()

    yield tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def operator(new_page):
    """A tab that has been given the token, and that agrees to what it is asked."""
    page = new_page()
    page.add_init_script(f"sessionStorage.token = '{TOKEN}'")
    page.on("dialog", lambda dialog: dialog.accept())
    return page
