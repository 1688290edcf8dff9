"""The Collect page and the participant's."""

import csv

import pytest
from httpx import URL
from playwright.sync_api import expect

from benchmarks.service_process import serving
from tests.service.browser.conftest import assert_accessible, fits, press
from tests.service.conftest import FLATS

OPTIONS = """name;rent;balcony;floor
Mill Lane;1.250,50;yes;top
<b>Dock St</b>;900,00;no;ground
Elm Court;1.100,00;no;middle
Elm Annex;1.100,00;no;middle
"""


@pytest.fixture(scope="module")
def flags(folder):
    (folder / "flats.csv").write_text(OPTIONS)
    return "--schema", FLATS, "--options", "flats.csv", "--decimal", "comma"


def answers(api, person):
    return [row for row in api.get("/export/choices.json").json() if row["person"] == person]


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_a_panel_is_recruited_up_to_its_cap(operator, new_page, api):
    operator.goto("/collect")
    expect(operator.locator("#source")).to_contain_text("3 options from flats.csv")
    expect(operator.locator("#left-out")).to_contain_text("same features: Elm Annex.")
    expect(operator.locator("#short")).to_contain_text("only 3 different questions")
    for tile in ("One link for a panel", "Choice only", "none of these"):
        operator.get_by_label(tile).check()
    operator.get_by_label("With a reason").uncheck()
    for name, value in {
        "Options in each": "3",
        "Name of the study": "pilot",
        "Most participants": "1",
        "Completion code": "C0DE",
        "Completion link": "https://panel.example/done?id={id}",
    }.items():
        operator.locator("#form").get_by_label(name).fill(value)
    expect(operator.locator("#short")).to_contain_text("only 1 different question of")
    press(operator, "Create the panel's link")
    link = operator.locator("#panels").get_by_role("link").text_content()
    assert fits(operator)

    page = new_page()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("lacks your participant id")
    page.goto(f"{link}?PROLIFIC_PID=5f3a&STUDY_ID=1")
    expect(page.locator("#step")).to_have_text("Question 1 of 1")  # three make only one question
    expect(page.locator(".option", has_text="Mill Lane")).to_contain_text("€1,250.50")
    expect(page.locator(".option", has_text="<b>Dock St</b>")).to_contain_text("€900.00")
    assert fits(page)
    page.get_by_label("None of these").check()
    page.route("**/answers", lose_the_reply, times=1)
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    press(page, "Continue")
    expect(page.locator("#title")).to_have_text("How did that go?")
    expect(page.locator("#notice")).to_be_empty()
    page.reload()
    expect(page.locator(".rating")).to_have_count(4)
    for rating in page.get_by_label("4", exact=True).all():
        rating.check()
    press(page, "Finish")
    expect(page.locator("#code")).to_have_text("C0DE")
    expect(page.get_by_role("link")).to_have_attribute("href", "https://panel.example/done?id=5f3a")
    [person] = api.get("/people", params={"search": "5f3a"}).json()["people"]
    assert [row["chosen"] for row in answers(api, person["person"])] == ["none"]

    page.goto(f"{link}?PROLIFIC_PID=late")
    expect(page.get_by_role("alert")).to_contain_text("study is full")
    expect(operator.locator("#panels")).to_contain_text(
        "1 of 1 joined (1 choice only) · 1 finished"
    )
    expect(operator.locator("#panels")).to_contain_text("completion code C0DE")
    press(operator, "Change pilot")
    editor = operator.get_by_role("dialog")
    editor.get_by_label("Idle minutes").fill("0")
    press(editor, "Save")
    expect(editor.get_by_role("alert")).to_have_text(
        "“Idle minutes until a place lapses” must be more than 0"
    )
    assert_accessible(operator)
    for name, value in {
        "Idle minutes": "45",
        "Most participants": "3",
        "Completion code": "R1GHT",
    }.items():
        editor.get_by_label(name).fill(value)
    press(editor, "Save")
    expect(operator.locator("#panels")).to_contain_text("1 of 3 joined")
    page.reload()
    expect(page.locator(".option")).to_have_count(3)
    page.goto(f"{link}?PROLIFIC_PID=5F3A")
    expect(page.locator("#code")).to_have_text("R1GHT")

    press(operator, f"Revoke {person['person']}")
    expect(operator.locator("#panels")).to_contain_text(
        "1 of 3 joined (1 choice only) · 0 finished · 1 revoked"
    )
    with operator.expect_download() as download:
        press(operator, "with panel ids")
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    assert [row["panel_id"] for row in rows] == ["5f3a", "late"]


def test_a_batch_is_made_once_downloaded_and_revoked(operator, new_page):
    operator.goto("/collect")
    operator.get_by_label("Links", exact=True).fill("60")
    lost = []

    def lose_first_post(route):
        if route.request.method == "GET" or lost:
            return route.continue_()
        lost.append(route)
        return lose_the_reply(route)

    operator.route("**/links/batch", lose_first_post)
    press(operator, "Create links")
    expect(operator.get_by_role("alert")).to_contain_text("can't be reached")
    with operator.expect_response(lambda reply: reply.request.method == "POST"):
        press(operator, "Create links")
    expect(operator.get_by_role("alert")).to_be_empty()
    expect(operator.locator("#links li")).to_have_count(50)
    with operator.expect_download() as download:
        press(operator.locator("#batches"), "Download")
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert len({row["url"] for row in rows}) == 60
    operator.get_by_role("searchbox").fill(rows[0]["person"])
    expect(operator.locator("#links a")).to_have_text([rows[0]["url"]])

    press(operator.locator("#batches"), "Revoke")
    expect(operator.locator("#batches li")).to_have_count(0)
    page = new_page()
    page.goto(rows[0]["url"])
    expect(page.locator("#title")).to_have_text("This study can't be opened")
    expect(page.get_by_role("alert")).to_contain_text("has withdrawn this link")
    page.goto(rows[0]["url"][:-1])
    expect(page.get_by_role("alert")).to_contain_text("whole link")


def test_enter_sends_nothing_and_a_changed_answer_is_not_dropped_in_silence(
    operator, new_page, api
):
    page = new_page()
    page.goto(api.post("/links", json={"person": "ann"}).json()["url"])
    operator.goto("/collect")
    progress = operator.locator("#links li", has_text="ann")
    expect(progress).to_contain_text("0 of 3")
    first, second = (page.locator(".option input").nth(side) for side in (0, 1))
    first.check()
    page.get_by_label("Why?").press_sequentially("cheap\nand high")
    first.press("Enter")
    page.route("**/answers", lose_the_reply, times=1)
    page.get_by_label("Why?").fill(page.get_by_label("Why?").input_value() + " up")
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    second.check()
    press(page, "Continue")
    expect(page.locator("#notice")).to_contain_text("earlier answer to that question was already")
    [stored] = answers(api, "ann")
    assert (stored["chosen"], stored["reason"].split()) == (0, ["cheap", "and", "high", "up"])
    assert "\n" in stored["reason"]
    expect(progress).to_contain_text("1 of 3")

    press(operator, "Revoke ann")
    press(operator, "Reissue ann")
    page.goto(progress.get_by_role("link").text_content())
    expect(page.locator("#step")).to_have_text("Question 2 of 3")


def test_no_price_is_split_over_two_lines_on_a_phone(new_page, api):
    page = new_page()
    page.goto(api.post("/links", json={"options": 3}).json()["url"])
    expect(page.locator(".option")).to_have_count(3)
    lines = page.locator(".row .pill, .fact b").evaluate_all("""(nodes) => nodes.map((node) => {
        const range = new Range();
        range.selectNodeContents(node.lastChild);
        return range.getClientRects().length;
    })""")
    assert set(lines) == {1}
    assert fits(page)


def test_a_place_keeps_to_its_browser_until_it_is_released_or_lapses(operator, new_page, api):
    link = api.post("/panels", json={"name": "bound", "cap": 1}).json()["url"]
    own, other = new_page(), new_page(elsewhere=True)
    own.goto(f"{link}?PROLIFIC_PID=9B7C")
    expect(own.locator(".option")).to_have_count(2)
    other.goto(f"{link}?PROLIFIC_PID=9b7c")
    expect(other.get_by_role("alert")).to_contain_text("in another browser")
    operator.goto("/collect")
    press(operator.locator("#links li", has_text="9B7C"), "Release")
    expect(operator.locator("#problem")).to_be_empty()
    expect(operator.locator("#panels li").first).to_contain_text("1 of 1 joined")
    other.reload()
    expect(other.locator(".option")).to_have_count(2)
    own.reload()
    expect(own.get_by_role("alert")).to_contain_text("in another browser")

    api.patch("/panels/bound", json={"idle_minutes": 0.001})
    expect(operator.locator("#panels li").first).to_contain_text(
        "0 of 1 joined (0 with a reason) · 0 finished · 1 lapsed"
    )
    own.goto(f"{link}?PROLIFIC_PID=replacement")
    expect(own.locator(".option")).to_have_count(2)


def test_the_form_survives_back_and_a_double_click_makes_one_batch(operator, api):
    operator.goto("/collect")
    operator.get_by_label("One link for a panel").check()
    operator.get_by_label("Choice only").check()
    operator.get_by_label("Name of the study").fill("a/b")
    operator.get_by_role("link", name="Review").click()
    expect(operator.get_by_role("heading", name="Review parses")).to_be_visible()
    operator.go_back()
    press(operator, "Create the panel's link")
    expect(operator.locator("#problem")).to_have_text(
        "“Name of the study” must not start with a dot, or have a slash"
    )
    operator.get_by_label("Name of the study").fill("after back")
    press(operator, "Create the panel's link")
    expect(operator.locator("#panels li").first).to_contain_text("0 choice only, 0 with a reason")

    before = len(api.get("/links/batch").json())
    operator.get_by_label("A link each").check()
    operator.get_by_label("Links", exact=True).fill("2")
    operator.get_by_role("button", name="Create links").dblclick(delay=150)
    expect(operator.locator("#batches li")).to_have_count(before + 1)
    expect(operator.locator("#form")).to_have_attribute("aria-busy", "false")
    assert len(api.get("/links/batch").json()) == before + 1


def test_a_hung_send_is_told_and_ends_and_a_reload_keeps_the_reason(new_page, api):
    page = new_page()
    page.add_init_script("""{
        const real = AbortSignal.timeout.bind(AbortSignal);
        AbortSignal.timeout = (milliseconds) => real(window.hurry ?? milliseconds);
    }""")
    page.goto(api.post("/links", json={}).json()["url"])
    page.locator(".option input").last.check()
    page.get_by_label("Why?").fill("a long and careful reason")
    page.route("**/answers", lambda route: None)
    page.evaluate("window.hurry = 3000")
    press(page, "Continue")
    expect(page.locator("#sending")).to_have_text("Saving your answer…")
    expect(page.get_by_role("alert")).to_contain_text("Nothing you entered is lost")
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    expect(page.get_by_label("Why?")).to_have_value("a long and careful reason")
    press(page, "Continue")
    expect(page.locator("#step")).to_have_text("Question 2 of 3")
    expect(page.get_by_label("Why?")).to_be_empty()


def test_an_open_page_shows_the_options_of_a_restart(browser, tmp_path):
    (tmp_path / "new.csv").write_text("rent,balcony,floor\n600,yes,top\n700,no,top\n")
    page = browser.new_page()
    with serving(tmp_path, "--schema", FLATS) as first:
        page.goto(f"{first.url}/collect")
        expect(page.locator("#invented")).to_be_visible()
        page.get_by_label("Introduction").fill("half written")
    with serving(tmp_path, "--schema", FLATS, "--options", "new.csv", port=URL(first.url).port):
        expect(page.locator("#source")).to_contain_text("2 options from new.csv")
        expect(page.get_by_label("Introduction")).to_have_value("half written")
    page.close()
