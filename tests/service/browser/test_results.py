"""The Results and Review pages."""

import random
import re

import pytest
from playwright.sync_api import expect

from pragpref import RewardModel, load_schema, simulate
from pragpref.rewards.analysis.summary import cells
from tests.service.browser.conftest import assert_accessible, press

SCHEMA = """
features:
  - {name: rent, type: number, range: [0, 1], display_range: [500, 1500], unit: EUR, less: [cheap]}
  - {name: balcony, type: boolean}
  - {name: floor, type: category, values: [ground, middle, top], ordered: true}
facts:
  - {name: age, type: category, values: [young, old]}
"""
LOW, HIGH = (
    {"rent": 0.1, "balcony": False, "floor": "top"},
    {"rent": 0.4, "balcony": True, "floor": "ground"},
)


@pytest.fixture(scope="module")
def flags(folder):
    (folder / "flats.yaml").write_text(SCHEMA)
    return "--schema", "flats.yaml"


def choose(api, person, **fields):
    api.post("/choices", json={"person": person, "options": [LOW, HIGH], "chosen": 0} | fields)


def mentions(api, person):
    [row] = (row for row in api.get("/export/choices.json").json() if row["person"] == person)
    return {(each["stance"], each.get("value"), each["quote"]) for each in row["mentions"]}


def test_results_equal_those_of_the_commands(operator, api, folder, cli, tmp_path):
    rng = random.Random(0)
    for number in range(60):
        options = [
            each | {"rent": rng.random(), "balcony": rng.random() < 0.5} for each in (LOW, HIGH)
        ]
        rewards = [each["balcony"] - 4 * each["rent"] + rng.gauss(0, 0.7) for each in options]
        choose(
            api,
            f"p{number % 6}",
            options=options,
            chosen=int(rewards[1] > rewards[0]),
            facts={"age": ["young", "old"][number % 2]},
        )
    api.post("/links/batch", json={"count": 100})
    api.post("/links", json={"person": "silent"})
    operator.goto("/results")
    expect(operator.locator("#people label").nth(1)).to_have_text("p010")  # p0, with 10 answers
    expect(operator.locator("#willingness tr", has_text="balcony")).to_contain_text("€")

    # The test's own pace would let the fit catch up, so what it is behind by is staged.
    def behind(route):
        route.fulfill(json=route.fetch().json() | {"current": False})

    operator.route("**/v1/weights?refit=false", behind)
    choose(api, "p0")
    expect(operator.locator("#behind")).to_contain_text("From the last fit")
    with operator.expect_response("**/v1/weights"):
        press(operator, "Bring up to date")
    operator.unroute_all(behavior="wait")
    expect(operator.locator("#behind")).to_be_hidden()

    (tmp_path / "choices.csv").write_bytes(api.get("/export/choices.csv").content)
    assert not cli(
        "fit", "choices.csv", "--schema", folder / "flats.yaml", "-o", "m.json"
    ).returncode
    model = RewardModel.load("m.json")
    printed = ["".join(cells(weight, model)) for weight in model.weights()]
    assert printed[0].startswith("rent, per €100-")
    expect(operator.locator("#weights .weight")).to_have_text(printed)
    expect(operator.locator("#importance .name").first).to_have_text("rent")
    dots = operator.locator("#weights .track").evaluate_all(
        "(tracks) => tracks.map((each) => parseFloat(each.style.getPropertyValue('--mean')) - 50)"
    )
    effects = [weight.weight * weight.span for weight in model.weights()]
    assert [dot / dots[0] for dot in dots] == pytest.approx(
        [each / effects[0] for each in effects], abs=1e-3
    )

    press(operator, "Remove the last")
    for side, option in zip("AB", (LOW, HIGH), strict=True):
        rent = load_schema(folder / "flats.yaml").by_name["rent"].to_display(option["rent"])
        operator.get_by_label(f"rent (EUR) of {side}").fill(f"{rent:g}")
        operator.get_by_label(f"balcony of {side}").select_option(str(option["balcony"]).lower())
        operator.get_by_label(f"floor of {side}").select_option(option["floor"])
    press(operator, "Simulate")
    shares = [f"{share:.1%}" for share in simulate(model, [LOW, HIGH])["share"]]
    expect(operator.locator("#shares b")).to_have_text(shares)
    assert_accessible(operator)
    expect(operator.locator("#shares h3")).to_have_text("Shares for everyone")
    choose(api, "p0", id="later")
    api.get("/weights")
    expect(operator.locator("#shares")).to_contain_text("From the fit of 62 answers")
    operator.get_by_label("rent (EUR) of A").fill("1900")
    expect(operator.locator("#shares")).to_be_empty()

    operator.get_by_label("Segments").select_option("age")
    press(operator, "Simulate")
    expect(operator.locator("#shares .notice")).to_contain_text("€1,900")
    for part in ("importance", "willingness", "shares"):
        expect(operator.locator(f"#{part}")).to_contain_text("young (3)")
    expect(operator.locator("#worth")).to_contain_text("too few choices with reasons")
    assert_accessible(operator)

    operator.get_by_label("silent").check()
    expect(operator.get_by_text("no weights to show")).to_be_visible()
    expect(operator.locator("#weights")).to_be_hidden()
    expect(operator.locator("#importance")).to_be_hidden()


def test_an_error_outlives_the_refreshes_and_an_outage_does_not(operator):
    operator.goto("/results")
    operator.route("**/export/**", lambda route: route.fulfill(status=503, json={"detail": "full"}))
    press(operator, "Choices (CSV)")
    expect(operator.locator("#problem")).to_have_text("full")
    operator.route("**/v1/people?*", lambda route: route.abort())
    expect(operator.locator("#outdated")).to_contain_text("not up to date")
    operator.unroute("**/v1/people?*")
    expect(operator.locator("#outdated")).to_be_empty()
    expect(operator.locator("#problem")).to_have_text("full")


def review(operator, api, person, reason, **fields):
    """Open the Review page at a new reason, which is the only one that waits."""
    choose(api, person, reason=reason, **fields)
    while api.get(f"/people/{person}").json()["unparsed"]:
        operator.wait_for_timeout(20)
    operator.goto("/review")
    expect(operator.locator("#quoted")).to_have_text(reason)


def test_one_value_is_corrected_alone_and_a_wrong_statement_stops_counting(operator, api):
    review(operator, api, "ann", "cheap. top floor, or ground")
    expect(operator.locator("#options")).to_contain_text("A (chosen)")
    expect(operator.locator("#options")).to_contain_text("€600")
    before = {value: quote for _, value, quote in mentions(api, "ann")}
    [top] = (each for each in mentions(api, "ann") if each[1] == "top")
    for feature in ("rent", "floor"):
        operator.get_by_role("radiogroup", name=feature).get_by_label("Wrong").check()
    press(operator, "Save and next")
    expect(operator.locator("#problem")).to_contain_text("floor is still kept as read")
    operator.get_by_label("about floor: ground").select_option("Doesn't want ground")
    assert_accessible(operator)
    press(operator, "Save and next")
    expect(operator.locator("#empty")).to_be_visible()
    kept = {top, ("less", "ground", before["ground"])}
    assert mentions(api, "ann") == kept


@pytest.mark.parametrize("meanwhile", ["deleted", "corrected", "rejected"])
def test_a_tab_left_open_gets_a_conflict_and_reloads(operator, api, folder, meanwhile):
    reason = f"cheap, says the one who is {meanwhile}"
    review(operator, api, meanwhile, reason)
    if meanwhile == "deleted":
        api.delete("/people/deleted")
    elif meanwhile == "corrected":
        api.post("/feedback", json={"text": reason, "corrections": {"rent": []}})
    else:
        api.post("/feedback", json={"text": reason, "ticks": {"rent": False}})
    press(operator, "Tick the rest")
    press(operator, "Save and next")
    expect(operator.locator("#problem")).to_contain_text("verdict was not saved")
    expect(operator.locator("#quoted")).to_be_empty()
    log = folder / "pragpref-feedback.jsonl"
    assert (log.read_text() if log.exists() else "").count(reason) == (meanwhile != "deleted")
    if meanwhile == "rejected":
        assert mentions(api, meanwhile) == set()
        operator.goto("/")
        operator.get_by_label("Your reason").fill(reason)
        press(operator, "Parse")
        expect(operator.locator("#mask")).to_have_text("0 0 0")


def test_a_verdict_stays_with_its_answer_and_can_be_found_and_widened(operator, api):
    def judge(meaning):
        operator.get_by_role("radiogroup", name="floor").get_by_label("Wrong").check()
        operator.get_by_label("What was meant about floor").select_option(meaning)
        press(operator, "Save and next")
        expect(operator.locator("#saved")).to_contain_text("Saved your verdict on “the view”")

    def stances():
        return [{stance for stance, *_ in mentions(api, each)} for each in ("high", "low")]

    choose(api, "high", reason="the view")
    review(operator, api, "low", "the view", chosen=1)
    judge("Nearer to top is better")
    assert stances() == [{"more"}, set()]
    expect(operator.locator("#options")).to_contain_text("B (chosen)")
    operator.get_by_role("searchbox").fill("VIEW")
    expect(operator.locator("#judged li")).to_have_count(1)
    expect(operator.locator("#judged li")).to_contain_text(
        "They want the floor to be nearer to top"
    )
    press(operator, "Judge again")
    operator.get_by_label("Also for the same words about other options (1 other answer").check()
    judge("Doesn't care")
    expect(operator.locator("#empty")).to_be_visible()
    assert stances() == [{"indifferent"}] * 2
    expect(operator.locator("#judged li")).to_have_text([re.compile("don't care about floor")])


def test_results_name_the_careless_and_say_what_the_reasons_were_worth(operator, api):
    rng = random.Random(1)
    for number in range(200):
        options = [each | {"rent": rng.random()} for each in rng.sample([LOW, HIGH], 2)]
        cheaper = int(options[1]["rent"] < options[0]["rent"])
        if number < 30:
            choose(api, "always the first", options=options)
        else:
            said = [{"feature": "rent", "stance": "less"}]
            choose(api, f"q{number % 17}", options=options, chosen=cheaper, mentions=said)
    headline = api.get("/reasons").json()["headline"]
    assert headline.startswith("The reasons")
    operator.goto("/results")
    expect(operator.locator("#worth b")).to_have_text(headline)
    press(operator.locator("#quality"), "always the first, by position")
    expect(operator.locator("#name")).to_have_text("always the first")
