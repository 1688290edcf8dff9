"""A whole questionnaire, with consent, facts and a statement, in other languages."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from pragpref import RewardModel
from pragpref.service.study.languages import Languages
from tests.service.browser.conftest import assert_accessible, press

FILES = {
    "flats.yaml": """
features:
  - {name: rent, type: number, unit: EUR}
  - {name: balcony, type: boolean}
  - {name: floor, type: category, values: [ground, top]}
facts:
  - {name: age_group, type: category, values: [18-39, 40+], ordered: true}
  - {name: children, type: boolean, description: "Haben Sie Kinder?"}
  - {name: rooms, type: number, range: [1, 9]}
""",
    "flats.csv": "rent,balcony,floor\n1199,yes,top\n899.5,no,ground\n1000,no,top\n",
    "words/de.yaml": """
terms:
  rent: Kaltmiete
  balcony: Balkon
  floor: Lage
  ground: Erdgeschoss
  top: Dachgeschosswohnung
  age_group: Wie alt sind Sie?
  rooms: Zimmer
""",
}
STUDY = {"introduction": "Guten Tag.\n<b>Es dauert 2 Minuten.</b>", "consent": "Ich nehme teil."}


@pytest.fixture(scope="module")
def flags(folder):
    (folder / "words").mkdir()
    for name, content in FILES.items():
        (folder / name).write_text(content, "utf-8")
    return "--schema", "flats.yaml", "--options", "flats.csv", "--languages", "words"


def dump(folder):
    with closing(sqlite3.connect(folder / "pragpref.db")) as db:
        return "\n".join(db.iterdump())


def look(page, title):
    """The step is there, is accessible, and has none of the English page's words."""
    expect(page.locator("#title")).to_have_text(title)
    expect(page).to_have_title(title)
    assert_accessible(page)
    shown = page.locator("body").inner_text()
    assert not [
        text
        for text in Languages().get().texts.values()
        if re.search(rf"\b{re.escape(text)}(?!\w)", shown)
    ]


def test_a_german_study_is_set_up_declined_and_answered(operator, new_page, api, folder, cli):
    operator.goto("/collect")
    for tile in ("One link for a panel", "Choice only", "How did you decide?"):
        operator.get_by_label(tile).check()
    for tile in ("With a reason", "four ratings"):
        operator.get_by_label(tile).uncheck()
    operator.get_by_label("Language").select_option("German")
    fields = {"Questions": "1", "Options in each": "3", "Name of the study": "berlin"}
    for name, value in (
        fields | {"Introduction": STUDY["introduction"], "Consent": STUDY["consent"]}
    ).items():
        operator.get_by_label(re.compile(f"^{name}")).fill(value)
    press(operator, "Create the panel's link")
    link = operator.locator("#panels").get_by_role("link").text_content()

    page, before = new_page(), dump(folder)
    page.goto(f"{link}?PROLIFIC_PID=unwilling")
    look(page, "Bevor Sie beginnen")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    assert page.locator("#introduction").inner_text() == STUDY["introduction"]
    assert dump(folder) == before
    press(page, "Ich stimme nicht zu")
    look(page, "Vielen Dank!")
    assert dump(folder) == before.replace("}',0);", "}',1);")
    expect(operator.locator("#panels")).to_contain_text("0 finished · 1 declined")

    page.goto(f"{link}?PROLIFIC_PID=willing")
    press(page, "Ich stimme zu")
    look(page, "Angaben zu Ihrer Person")
    page.get_by_label("40+").check()
    page.get_by_role("radiogroup", name="Kinder").get_by_label("Keine Angabe").check()
    page.get_by_label("Zimmer").fill("30")
    press(page, "Weiter")
    assert "von 1 bis 9" in page.get_by_label("Zimmer").evaluate("input => input.validationMessage")
    page.get_by_label("Zimmer").fill("3")
    press(page, "Weiter")
    look(page, "Was würden Sie wählen?")
    page.locator(".option", has_text="1.199,00 €").locator("input").check()
    press(page, "Weiter")
    look(page, "Wie haben Sie sich entschieden?")
    page.get_by_role("textbox").fill("Ohne Balkon geht es nicht.")
    press(page, "Weiter")
    look(page, "Vielen Dank!")
    expect(operator.locator("#panels")).to_contain_text("1 finished")

    facts = {"age_group": "40+", "rooms": 3}
    [person] = api.get("/export/people.json").json()
    assert person.items() >= (facts | {"children": None, "finished": True}).items()
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", person["consented"])
    choice, statement = api.get("/export/choices.json").json()
    assert (choice["condition"], "reason" in choice) == ("choice", False)
    assert (statement["reason"], "options" in statement) == ("Ohne Balkon geht es nicht.", False)
    (folder / "choices.csv").write_bytes(api.get("/export/choices.csv").content)
    fit = cli("fit", folder / "choices.csv", "--schema", folder / "flats.yaml", "-o", "model.json")
    assert fit.returncode == 0, fit.stderr
    assert RewardModel.load("model.json").facts(person["person"]) == facts


def test_someone_with_a_link_of_their_own_declines_in_chinese(new_page, api):
    page = new_page()
    page.goto(api.post("/links", json=STUDY | {"person": "li", "language": "zh"}).json()["url"])
    press(page, "我不同意")
    look(page, "谢谢！")
    found = api.get("/people/li").json()
    assert (found["status"], found["consented"], found["answers"]) == ("declined", None, 0)
    api.delete("/links/li")
    page.reload()
    expect(page.get_by_role("alert")).to_have_text(Languages().get("zh").texts["revoked"])


def test_a_preview_has_every_step_and_stores_nothing(operator, folder):
    before = dump(folder)
    operator.goto("/collect")
    operator.get_by_label("Language").select_option("French")
    operator.get_by_label("Introduction").fill("Bonjour.")
    operator.get_by_label("Questions", exact=True).fill("1")
    for fact in ("age group", "children"):
        operator.get_by_label(fact).uncheck()
    with operator.expect_popup() as popup:
        press(operator.locator("#form"), "Preview")
    page = popup.value
    press(page, "Commencer")
    expect(page.locator(".asked")).to_have_count(1)
    press(page, "Continuer")
    page.locator(".option input").first.check()
    page.get_by_role("textbox").fill("le balcon")
    press(page, "Continuer")
    look(page, "Comment cela s’est-il passé\N{NO-BREAK SPACE}?")
    for rating in page.get_by_label("4", exact=True).all():
        rating.check()
    press(page, "Terminer")
    expect(page.locator("#title")).to_have_text("Merci !")
    expect(page.locator("#previewing")).to_be_visible()
    assert dump(folder) == before
