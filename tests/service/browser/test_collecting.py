"""The Collect page and the participant's."""

import csv

import pytest
from playwright.sync_api import expect

from tests.service.browser.conftest import fits, press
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
        operator.get_by_label(name).fill(value)
    expect(operator.locator("#short")).to_contain_text("only 1 different question of")
    press(operator, "Create the panel's link")
    link = operator.locator("#panels").get_by_role("link").text_content()
    assert fits(operator)

    page = new_page()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("lacks your PROLIFIC_PID")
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
    press(operator, "Change cap")
    expect(operator.locator("#panels")).to_contain_text("1 of 3 joined")
    page.reload()
    expect(page.locator(".option")).to_have_count(3)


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
    expect(page.locator("#notice")).to_contain_text(
        "earlier answer to question 1 was already saved"
    )
    [stored] = answers(api, "ann")
    assert (stored["chosen"], stored["reason"].split()) == (0, ["cheap", "and", "high", "up"])
    assert "\n" in stored["reason"]
    expect(progress).to_contain_text("1 of 3")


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
