from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from benchmarks.service_process import serving
from pragpref.maps.learning.log import MapLog
from pragpref.maps.page.app import create_app
from pragpref.maps.settings import DEFAULT_LOG
from pragpref.service.settings import ServerSettings
from scripts.make_demo_map import elmwick
from tests.service.browser.conftest import TOKEN, browser, fits, new_page, press  # noqa: F401

MARKUP = "<img src=x onerror=alert(1)>"


def client(town, **settings):
    app = create_app(town, MapLog("ticks.jsonl"), ServerSettings(**settings))
    return TestClient(app, base_url="http://localhost")


def test_it_has_the_services_guards(town):
    api, question = client(town, token=TOKEN, rate_limit=4), {"text": "pubs"}
    assert api.post("/v1/ask", json=question).status_code == 401
    api.headers["Authorization"] = f"Bearer {TOKEN}"
    assert (
        api.post("/v1/ask", json=question, headers={"Sec-Fetch-Site": "cross-site"}).status_code
        == 403
    )
    assert api.post("/v1/ask", json={"text": "x" * 3_000_000}).status_code == 413
    assert "default-src 'self'" in api.get("/").headers["content-security-policy"]
    assert [api.get("/v1/view").status_code for _ in range(2)] == [200, 429]
    assert client(town).get("/v1/view", headers={"Host": "other.example"}).status_code == 403


def test_only_ticks_on_the_statements_that_were_shown_are_logged(town):
    api = client(town)
    shown = api.post("/v1/ask", json={"text": "how many pubs"}).json()
    verdict = {"text": "how many pubs", "statements": shown["statements"], "ticks": [True, None]}
    refused = [
        {"text": "how many cafes"},
        {"ticks": [True]},
        {"ticks": [None, None]},
        {"ticks": ["no", 1]},
    ]
    assert [api.post("/v1/feedback", json=verdict | each).status_code for each in refused] == [
        409,
        422,
        422,
        422,
    ]
    assert not Path("ticks.jsonl").exists()
    assert api.post("/v1/feedback", json=verdict).status_code == 201
    assert [entry.ticks for entry in MapLog("ticks.jsonl")] == [[True, True, None, None]]


def test_the_drawing_comes_from_the_extract(town):
    api = client(town)
    box = dict(zip(["west", "south", "east", "north"], api.get("/v1/view").json(), strict=True))
    drawn = api.get("/v1/drawing", params=box).json()
    assert {name: len(lines) for name, lines in drawn["layers"].items()}.items() >= {
        "street": 6,
        "building": 11,
    }.items()
    assert [label["name"] for label in drawn["labels"]] == ["Elmwick"]
    for bad in ({"west": "nan"}, {"north": -80}):
        assert api.get("/v1/drawing", params=box | bad).status_code == 422


@pytest.fixture
def service(tmp_path):
    town = elmwick()
    town.node(50, -300, {"amenity": "restaurant", "name": MARKUP, "cuisine": f"italian;{MARKUP}"})
    town.write(tmp_path / "town.osm.pbf")
    with serving(tmp_path, "--map", "town.osm.pbf", token=TOKEN, group=("maps",)) as running:
        yield running


def test_a_person_asks_opens_markers_and_ticks(new_page):  # noqa: F811
    page = new_page()
    page.goto("/")
    page.get_by_label("token").fill(TOKEN)
    press(page, "Open")
    page.get_by_label("Your question").fill("what cuisines are there?")
    press(page, "Ask")
    press(page, "italian (3)")
    expect(page.locator(".marker[aria-expanded=true]")).to_have_text(
        ["Trattoria Lucciola", "Da Fiorella", MARKUP]
    )
    expect(page.locator("#summary")).to_contain_text(MARKUP)
    expect(page.locator("#credit")).to_contain_text("OpenStreetMap contributors")
    assert page.locator("main img").count() == 0
    assert fits(page)

    page.get_by_label("Wrong").last.check()
    press(page, "Send ticks")
    expect(page.locator("#thanks")).to_contain_text("Saved")
    [entry] = MapLog(DEFAULT_LOG)
    assert [tick for _, tick in entry.statement_ticks] == [None, False]

    page.get_by_label("Your question").fill("pubs in Gotham")
    press(page, "Ask")
    expect(page.locator("#summary")).to_contain_text("“Gotham” is neither")
    expect(page.locator(".marker")).to_have_count(0)
