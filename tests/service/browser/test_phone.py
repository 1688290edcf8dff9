"""What must be in sight on a phone."""

from playwright.sync_api import expect

from tests.service.browser.conftest import fits, press


def test_three_cards_stand_abreast(new_page, api):
    page = new_page()
    page.goto(api.post("/links", json={"options": 3}).json()["url"])
    expect(page.locator(".option")).to_have_count(3)
    assert len({card.bounding_box()["y"] for card in page.locator(".option").all()}) == 1
    assert fits(page)


def test_the_simulators_third_option_needs_no_scrolling(operator, api):
    options = api.get("/people/p/question?selection=random").json()["options"]
    api.post("/choices", json={"person": "p", "options": options, "chosen": 0})
    operator.goto("/results")
    third = operator.get_by_label("Name of C")
    expect(third).to_be_visible()
    box = third.bounding_box()
    assert box["x"] + box["width"] <= operator.viewport_size["width"]


def test_try_says_that_it_cannot_read_another_language(operator):
    operator.goto("/")
    operator.get_by_label("Your reason").fill("Die andere ist mir zu teuer")
    press(operator, "Parse")
    expect(operator.locator("#caveat")).to_contain_text("reads only English")
