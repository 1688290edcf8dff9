from itertools import combinations
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from shapely import box

from benchmarks.service_process import serving
from pragpref.maps.learning.log import MapLog
from pragpref.maps.page import markers
from pragpref.maps.page.app import create_app
from pragpref.maps.settings import DEFAULT_LOG
from pragpref.service.settings import ServerSettings
from scripts.make_demo_map import elmwick
from tests.service.browser.conftest import TOKEN, browser, fits, folder, new_page, press  # noqa: F401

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
        "building": 10,
    }.items()
    assert [label["name"] for label in drawn["towns"]] == ["Elmwick"]
    assert drawn["streets"][0]["name"] == "High Street"
    for bad in ({"west": "nan"}, {"north": -80}):
        assert api.get("/v1/drawing", params=box | bad).status_code == 422


def test_a_long_answer_says_how_many_places_it_has(town, monkeypatch):
    monkeypatch.setattr(markers, "_MOST_MARKERS", 2)
    shown = client(town).post("/v1/ask", json={"text": "list the pubs"}).json()
    assert (len(shown["markers"]), shown["places"]) == (2, 3)


@pytest.fixture(scope="module")
def service(folder):  # noqa: F811
    town = elmwick()
    town.node(50, -300, {"amenity": "restaurant", "name": MARKUP, "cuisine": f"italian;{MARKUP}"})
    for number in range(45):
        town.node(number * 4, -60, {"amenity": "bar", "name": f"Tap Room {number}"})
    town.write(folder / "town.osm.pbf")
    with serving(folder, "--map", "town.osm.pbf", token=TOKEN, group=("maps",)) as running:
        yield running


@pytest.fixture
def page(new_page):  # noqa: F811
    page = new_page()
    page.goto("/")
    page.get_by_role("textbox", name="token").fill(TOKEN)
    press(page, "Open")
    return page


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")


def boxes(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(e => e.getBoundingClientRect())")


def test_a_person_asks_opens_markers_and_ticks(page, folder):  # noqa: F811
    ask(page, "what cuisines are there?")
    press(page, "italian (3)")
    opened = page.locator(".marker[aria-expanded=true]")
    expect(opened).to_have_count(3)
    for marker in opened.all():
        expect(marker).to_be_in_viewport()
    expect(page.locator("#opened h2")).to_have_text(["Trattoria Lucciola", "Da Fiorella", MARKUP])
    expect(page.locator("#opened")).to_contain_text("address: High Street 11")
    expect(page.locator("#opened")).not_to_contain_text("amenity")
    expect(page.locator("#summary")).to_contain_text(MARKUP)
    expect(page.locator("#map")).to_contain_text("OpenStreetMap contributors")
    assert page.locator("main img").count() == 0
    assert fits(page)

    page.get_by_label("Right").first.check()
    page.get_by_label("Right").first.click()  # Clears it.
    page.get_by_label("Right").last.check()
    page.get_by_label("Wrong").last.check()
    press(page, "Send ticks")
    expect(page.locator("#thanks")).to_contain_text("Saved")
    [entry] = MapLog(folder / DEFAULT_LOG)
    assert [tick for _, tick in entry.statement_ticks] == [None, False]


def test_no_answer_stands_under_a_later_question_or_an_error(page):
    ask(page, "list the pubs")
    expect(page.locator(".marker")).to_have_count(3)
    ask(page, "pubs in Gotham")
    expect(page.locator("#summary")).to_contain_text("“Gotham” is neither")
    expect(page.locator(".marker")).to_have_count(0)
    ask(page, "list the pubs")
    expect(page.locator(".marker")).to_have_count(3)
    page.route("**/v1/ask", lambda route: route.abort())
    ask(page, "list the cafes")
    expect(page.locator("#problem")).to_contain_text("can't be reached")
    expect(page.locator("#answer:visible, #ticks:visible, .marker")).to_have_count(0)


def test_a_choice_is_clicked_or_pasted(page):
    ask(page, "phone number of Pennywhistle")
    press(page, "Ferry Road 31")
    expect(page.locator("#summary")).to_contain_text("0107")
    ask(page, "phone number of Pennywhistle")
    expect(page.locator("#choices button")).to_have_count(2)
    ask(page, "Pennywhistle (Mill Lane 8)")
    expect(page.locator("#summary")).to_contain_text("0106")


def test_cut_lists_say_so_and_labels_do_not_overlap(page):
    ask(page, "list the bars")
    expect(page.locator("#values-cut")).to_have_text("Showing 40 of 45 answers.")
    ask(page, "what kinds of amenities are there")
    press(page, "bar (45)")
    expect(page.locator("#opened-cut")).to_have_text("Showing 12 of 45 places.")
    expect(page.locator(".label .street").first).to_be_visible()
    labels = [box(b["left"], b["top"], b["right"], b["bottom"]) for b in boxes(page, ".label span")]
    assert len(labels) > 2
    assert not any(a.intersection(b).area for a, b in combinations(labels, 2))


def test_the_map_drags_from_a_marker_and_zooms_by_wheel_double_click_and_pinch(page):
    ask(page, "cash machines")
    expect(page.locator(".marker")).to_have_count(2)
    page.locator("#map").scroll_into_view_if_needed()
    gap = """(([a, b]) => Math.abs(a.y - b.y))(
        [...document.querySelectorAll(".marker")].map((e) => e.getBoundingClientRect()))"""
    start = boxes(page, ".marker")[0]
    x, y = start["x"] + 14, start["y"] + 14
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=4)
    assert boxes(page, ".marker")[0]["x"] == pytest.approx(start["x"] - 60, abs=2)
    page.mouse.up()

    def pinch():
        touch = page.context.new_cdp_session(page)
        for kind, spread in [("Start", 20), ("Move", 30), ("Move", 45)]:
            fingers = [{"x": 180 + side * spread, "y": y + 60} for side in (-1, 1)]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for zoom in (
        lambda: page.mouse.wheel(0, -120),
        lambda: page.mouse.dblclick(200, y + 60),
        pinch,
    ):
        before = page.evaluate(gap)
        zoom()
        for _ in range(200):
            page.wait_for_timeout(50)
            if page.evaluate(gap) > 1.3 * before and not page.locator(".leaflet-zoom-anim").count():
                break
        assert page.evaluate(gap) > 1.3 * before
