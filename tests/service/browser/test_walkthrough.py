"""Every page in turn, as an operator and a participant meet them, with pictures and markup."""

import json

import pytest
from playwright.sync_api import expect

from tests.service.browser.conftest import TOKEN, assert_accessible

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
OVERLAPPING = "🍄👩‍👩‍👧 bored of big red ones, so red"
QUOTES = {"size": "big red", "color": "red ones", "smell": "red"}


@pytest.fixture(scope="module")
def flags(folder):
    said = [
        {"feature": name, "stance": "matters", "quote": quote} for name, quote in QUOTES.items()
    ]
    line = {"text": OVERLAPPING, "replies": [json.dumps({"mentions": said})]}
    (folder / "script.jsonl").write_text(json.dumps(line))
    return "--schema", "mushrooms", "--backend", "stub", "--script", "script.jsonl"


@pytest.fixture
def operator(new_page):
    page = new_page()
    page.goto("/")
    for token in ("wrong", TOKEN):
        expect(page.get_by_text("That token was refused")).to_have_count(int(token == TOKEN))
        page.get_by_label("The service's token").fill(token)
        page.keyboard.press("Enter")
    expect(page.locator("#features li")).to_have_count(6)
    return page


def test_try_highlights_the_words_and_leads_to_a_correction(operator, api):
    api.post(
        "/parse", json={"text": "red"}
    )  # on a busy machine, its imports outlast the page's wait
    operator.get_by_label("Your reason").fill(OVERLAPPING)
    operator.keyboard.press("Enter")
    expect(operator.locator("#mask")).to_have_text("0 1 0 1 0 1")
    assert operator.locator("#quoted").text_content() == OVERLAPPING
    for feature, quote in QUOTES.items():
        assert "".join(operator.locator(f"mark[title={feature}]").all_text_contents()) == quote
    expect(operator.locator("mark mark mark")).to_have_text("red")

    operator.get_by_label("Your reason").fill(f"{MARKUP} stinky")
    operator.get_by_role("button", name="Parse").click()
    expect(operator.locator("#quoted")).to_have_text(f"{MARKUP} stinky")
    expect(operator.locator("#quoted :not(mark)")).to_have_count(0)
    assert_accessible(operator)
    operator.get_by_role("link", name="Correct it").click()
    expect(operator.locator("#position")).to_contain_text("From the Try page")
    expect(operator.locator("#quoted")).to_have_text(f"{MARKUP} stinky")


def test_a_study_is_collected_shown_reviewed_and_deleted(operator, new_page, service):
    operator.get_by_role("link", name="Collect").click()
    expect(operator.get_by_text("Options are made up")).to_be_visible()
    operator.get_by_label("Chosen").check()
    operator.get_by_label("Questions", exact=True).fill("2")
    operator.get_by_label("Name or code").fill("<i>p1")
    operator.get_by_role("button", name="Create links").click()
    link = operator.locator("#links li", has_text="<i>p1").get_by_role("link").text_content()
    assert_accessible(operator)
    operator.get_by_label("Name or code").fill("<i>p1 ")
    operator.get_by_role("button", name="Create links").click()
    expect(operator.locator("#problem")).to_contain_text("<i>p1 already has a link")
    operator.get_by_role("link", name="Results").click()
    operator.get_by_label("<i>p1").check()
    expect(operator.locator("#about")).to_contain_text("0 answers")

    participant = new_page()
    participant.goto(link)
    expect(participant.locator("#step")).to_have_text("Question 1 of 2")
    participant.locator(".option img").first.evaluate("image => image.decode()")
    assert_accessible(participant)
    for key in ("Tab", "Space", "ArrowRight", "Tab"):
        participant.keyboard.press(key)
    participant.keyboard.insert_text(f"{MARKUP} I like red")
    participant.get_by_role("button", name="Continue").press("Enter")
    expect(participant.locator("#step")).to_have_text("Question 2 of 2")
    cards = participant.locator("#options").text_content()
    participant.reload()
    expect(participant.locator("#options")).to_have_text(cards)

    participant.get_by_label("I like them equally").check()
    participant.get_by_label("Why?").fill("nothing stinky")
    participant.get_by_label("Either").first.check()
    participant.route("**/answers", lambda route: route.abort(), times=1)
    participant.get_by_role("button", name="Continue").click()
    expect(participant.get_by_role("alert")).to_contain_text("can't be reached")
    participant.get_by_role("button", name="Continue").click()
    expect(participant.locator("#title")).to_have_text("How did that go?")
    for rating in participant.get_by_label("6", exact=True).all():
        rating.check()
    assert_accessible(participant)
    participant.get_by_role("button", name="Finish").click()
    expect(participant.locator("#title")).to_have_text("Thank you!")

    operator.bring_to_front()
    expect(operator.locator("#about")).to_contain_text("frustration 6/7")
    expect(operator.locator(".weight", has_text="color: red").locator("q")).to_contain_text("red")
    expect(operator.locator("#paying")).to_be_hidden()
    assert_accessible(operator)
    with operator.expect_download() as download:
        operator.get_by_role("button", name="JSONL").click()
    first, second = map(json.loads, download.value.path().read_text().splitlines())
    assert (first["chosen"], first["reason"]) == (1, f"{MARKUP} I like red")
    assert (second["chosen"], *second["feature_choices"].values()) == ("tie", "tie")
    assert first["seconds"] > 0

    operator.get_by_role("link", name="Review").click()
    expect(operator.locator("#quoted")).to_have_text(f"{MARKUP} I like red")
    expect(operator.locator("#quoted :not(mark)")).to_have_count(0)
    operator.get_by_role("radiogroup", name="Size").get_by_label("Wrong").check()
    operator.get_by_label("What was meant about size").select_option("Wants large")
    operator.get_by_role("button", name="Tick the rest").click()
    assert_accessible(operator)
    operator.get_by_role("button", name="Save and next").click()
    expect(operator.locator("#quoted")).to_have_text("nothing stinky")
    entry = json.loads(service.log.with_name("pragpref-feedback.jsonl").read_text())
    assert [name for name, right in entry["ticks"].items() if not right] == ["size"]
    assert (len(entry["ticks"]), entry["corrections"]["size"][0]["value"]) == (6, "large")

    operator.get_by_role("link", name="Results").click()
    operator.get_by_label("<i>p1").check()
    operator.once("dialog", lambda dialog: dialog.accept())
    operator.get_by_role("button", name="Delete").click()
    expect(operator.get_by_label("<i>p1")).to_have_count(0)
    participant.reload()
    expect(participant.get_by_role("alert")).to_contain_text("withdrawn")


@pytest.mark.parametrize("condition", ["choice", "features"])
def test_the_other_conditions_ask_for_less(new_page, api, condition):
    page = new_page()
    page.goto(api.post("/links", json={"condition": condition, "prompt": MARKUP}).json()["url"])
    expect(page.locator("#title")).to_have_text(MARKUP)
    expect(page.get_by_label("Why?")).to_be_hidden()
    expect(page.get_by_label("None of these")).to_be_hidden()
    page.locator(".option input").first.check()
    comparisons = page.get_by_label("Either").all()
    assert bool(comparisons) == (condition == "features")
    for comparison in comparisons:
        comparison.check()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#step")).to_have_text("Question 2 of 10")


def test_the_api_docs_load_with_no_other_site(new_page):
    page = new_page()
    page.goto("/docs")
    expect(page.locator('[data-path="/v1/parse/batch"]')).to_be_visible()
