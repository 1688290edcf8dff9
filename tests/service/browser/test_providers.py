"""Each kind of provider error, as the pages show it. The real client meets a server on loopback."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.llm_server import LlmServer, error

REFUSALS = {
    "401": lambda: error(401, "Incorrect API key provided: sk-abcdefghijklmnop"),
    "402": lambda: error(402, "insufficient_quota"),
    "404": lambda: error(404, "model_not_found"),
}
# The first word of a text picks its fault. Those that are retried come last, as they slow the rest.
CAUSES = {
    "401": "Check the provider's key",
    "402": "Add credit",
    "404": "Check --model",
    "400": "HTTP 400.*this request is odd",
    "refusal": "I cannot help",
    "truncated": "--max-tokens",
    "not-json": "JSON",
    "bad-feature": "feature",
    "drop": "no answer .*[Cc]onnect",
    "500": "no answer .* an internal error .*; try again later",
    "429": "no answer .* limiting requests .*slow down",
    "hang": "no answer from the openai backend in 1 s: the provider has sent no reply",
}


@pytest.fixture(scope="module")
def flags():
    def fault(text, tries):
        kind = text.split()[0]
        return REFUSALS[kind]() if kind in REFUSALS else kind if kind in CAUSES else None

    with LlmServer(fault) as llm:
        yield "--schema", "flights", "--backend", "openai", "--model", "m", "--base-url", llm.url


@pytest.fixture(scope="module", autouse=True)
def warm(api):
    """On a busy machine, the first request's imports outlast the page's wait."""
    api.post("/parse", json={"text": "cheap"})


def parse(page, text):
    page.get_by_label("Your reason").fill(text)
    page.keyboard.press("Enter")


def test_try_names_each_cause_and_never_shows_a_stale_result(operator):
    def hurry(route):
        """The test waits a second, where the page allows 20 at most."""
        url, seconds = route.request.url.split("?wait=")
        assert 5 < float(seconds) <= 20
        route.continue_(url=f"{url}?wait=1")

    operator.goto("/")
    for kind, cause in CAUSES.items():
        operator.unroute_all()
        parse(operator, f"cheap before {kind}")
        expect(operator.locator("#quoted")).to_have_text(f"cheap before {kind}")
        expect(operator.get_by_role("alert")).to_be_empty()
        if cause.startswith("no answer"):
            operator.route("**/statements?*", hurry)
        parse(operator, f"{kind} it is")
        expect(operator.get_by_role("alert")).to_have_text(re.compile(cause))
        assert "abcdefgh" not in operator.content()
        expect(operator.locator("#quoted")).to_be_hidden()
        expect(operator.locator(".mentioned")).to_have_count(0)
        expect(operator.locator("#wait")).to_be_empty()


def test_a_hang_is_not_blamed_on_another_texts_error(operator, api):
    choice = api.get("/people/p/question?selection=random").json()
    api.post("/choices", json=choice | {"person": "p", "chosen": 0, "reason": "500 each time"})
    operator.route(
        "**/statements?*", lambda route: route.continue_(url=f"{route.request.url}&wait=2")
    )
    operator.goto("/")
    parse(operator, "hang in there")
    expect(operator.get_by_role("alert")).to_contain_text("has sent no reply")
    api.delete("/people/p")


def test_a_wait_is_visible_and_a_new_text_replaces_it(operator):
    operator.goto("/")
    parse(operator, "cheap")
    expect(operator.locator("#quoted")).to_have_text("cheap")
    parse(operator, "hang on")
    expect(operator.locator("#wait")).to_have_text(re.compile(r"Waiting for the parser… \d+ s"))
    assert operator.locator("#quoted").is_hidden()
    parse(operator, "cheaper")
    expect(operator.locator("#quoted")).to_have_text("cheaper")
    expect(operator.locator("#wait")).to_be_empty()
    expect(operator.get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize(("kind", "cause"), [("401", CAUSES["401"]), ("429", "HTTP 429")])
def test_a_participant_goes_on_and_results_says_what_waits(operator, new_page, api, kind, cause):
    page = new_page()
    page.goto(api.post("/links", json={"person": kind}).json()["url"])
    page.locator(".option input").first.check()
    page.get_by_label("Why?").fill(f"{kind} is my reason")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#step")).to_have_text("Question 2 of 10")
    operator.goto("/results")
    expect(operator.locator("#waiting")).to_contain_text("1 reason is saved but not yet parsed")
    expect(operator.locator("#waiting")).to_contain_text(cause)
    api.delete(f"/people/{kind}")
    expect(operator.locator("#waiting")).to_be_empty()
