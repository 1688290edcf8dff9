import pytest

from pragpref import InputError
from tests.service.conftest import FLATS, RATINGS


def answer(client, link, number, **fields):
    return client.answer(link, number, **fields).status_code


def test_a_study_from_link_to_survey_across_a_restart(start):
    client = start()
    link = client.invite(person="p1", condition="choice", questions=2)
    assert client.invite(person="p1", condition="choice", questions=2) == link
    assert client.post("/v1/links", json={"person": "p1"}).status_code == 409
    client.get("/v1/study", headers=link)
    assert answer(client, link, 2) == 409
    assert [answer(client, link, 1, seconds=1.5) for _ in "12"] == [201, 200]
    assert answer(client, link, 1, chosen=1) == 409
    assert client.post("/v1/study/survey", json=RATINGS, headers=link).status_code == 409
    second = client.get("/v1/study", headers=link).json()["question"]

    client = start()
    assert client.get("/v1/study", headers=link).json()["question"] == second
    assert answer(client, link, 2, chosen="tie", seconds=2) == 201
    assert client.get("/v1/study", headers=link).json()["survey"].keys() == RATINGS.keys()
    assert client.post("/v1/study/survey", json=RATINGS, headers=link).status_code == 201
    assert client.get("/v1/study", headers=link).json()["survey"] is None
    assert client.exported()[1]["options"] == second["options"]
    expected = {"person": "p1", "condition": "choice", "answers": 2, "seconds": 3.5, **RATINGS}
    assert expected.items() <= client.exported("people")[0].items()


def test_a_link_answers_only_for_its_holder(client):
    p1, p2 = (client.invite(person=name, condition="choice") for name in ("p1", "p2"))
    client.get("/v1/study", headers=p1)
    assert answer(client, p2, 1) == 409
    assert answer(client, p1, 1, person="p2") == 422
    assert client.exported() == []


@pytest.mark.parametrize(
    ("condition", "fields", "status"),
    [
        ("choice", {"reason": "cheap"}, 422),
        ("choice", {"feature_choices": {"price": 0}}, 422),
        ("features", {"feature_choices": {"price": "tie"}}, 201),
        ("reason", {"reason": " "}, 422),
        ("reason", {"reason": "cheap", "feature_choices": {"price": 1}}, 201),
    ],
)
def test_an_answer_keeps_to_its_condition(client, condition, fields, status):
    link = client.invite(condition=condition)
    client.get("/v1/study", headers=link)
    assert answer(client, link, 1, **fields) == status


def test_numbers_without_a_range_need_a_list_of_options(start, tmp_path):
    schema = {"features": [{"name": "rent", "type": "number", "unit": "EUR"}]}
    refused = start(schema).post("/v1/links", json={})
    assert refused.status_code == 422
    assert "range" in refused.json()["detail"]

    (tmp_path / "flats.csv").write_text("street,Rent\nHigh St,900\nLow St,1250.5\n")
    client = start(schema, options="flats.csv")
    question = client.get("/v1/study", headers=client.invite()).json()["question"]
    assert sorted(question["facts"][0]["values"]) == ["€1,250.50", "€900.00"]


@pytest.mark.parametrize(
    ("prices", "settings", "shown"),
    [
        (["450", "$95"], {}, ["$450", "$95"]),
        (["0.45", "0.9"], {}, ["$45", "$90"]),
        (["0.45", "0.9"], {"option_units": "display"}, ["$0.45", "$0.90"]),
        (["1,200", "1,500"], {"decimal": "point"}, ["$1,200", "$1,500"]),
        (["1,200", "1,500"], {"decimal": "comma", "option_units": "display"}, ["$1.20", "$1.50"]),
    ],
)
def test_options_keep_their_prices_and_names_across_a_restart(
    start, tmp_path, prices, settings, shown
):
    price = {"name": "price", "type": "number", "range": [0, 1], "display_range": [0, 100]}
    schema = {"features": [price | {"unit": "USD"}]}
    (tmp_path / "fares.tsv").write_text(f"name\tprice\nEarly\t{prices[0]}\nLate\t{prices[1]}\n")
    start(schema, options="fares.tsv", **settings)
    client = start(schema)
    assert client.get("/v1/options").json()["source"] == "fares.tsv"
    link = client.invite(condition="choice")
    question = client.question(link)
    cards = dict(zip(question["names"], question["facts"][0]["values"], strict=True))
    assert cards == {"Early": shown[0], "Late": shown[1]}
    client.answer(link, 1)
    assert client.exported()[0]["option_names"] == question["names"]


def test_a_list_of_one_option_is_refused_at_the_start(start, tmp_path):
    (tmp_path / "one.csv").write_text("rent,balcony,floor\n600,yes,top\n600,yes,top\n")
    with pytest.raises(InputError, match=r"one\.csv.*two different options"):
        start(FLATS, options="one.csv")


def test_no_one_is_asked_the_same_twice_and_the_study_ends_when_all_is_asked(start):
    client = start({"features": [{"name": name, "type": "boolean"} for name in ("pets", "lift")]})
    for selection in ("random", "chosen"):
        for size, possible in [(2, 6), (3, 4)]:
            link, asked = client.invite(condition="choice", selection=selection, options=size), []
            while question := client.question(link):
                asked.append(frozenset(tuple(each.values()) for each in question["options"]))
                client.answer(link, question["number"], chosen=size - 1).raise_for_status()
            assert len(asked) == len(set(asked)) == possible
            assert set(map(len, asked)) == {size}


def test_none_and_a_third_option_are_answers_only_where_offered(client):
    plain, wide = client.invite(condition="choice"), client.invite(options=3, none=True)
    assert [len(client.question(link)["options"]) for link in (plain, wide)] == [2, 3]
    assert [answer(client, plain, 1, chosen=each) for each in ("none", 2)] == [422, 422]
    assert answer(client, wide, 1, chosen="none", reason="all too dear") == 201
    assert [row["chosen"] for row in client.exported()] == ["none"]


def test_nothing_is_asked_or_taken_before_consent_or_out_of_turn(start):
    def post(step, **body):
        return client.post(f"/v1/study/{step}", json=body, headers=link).status_code

    income = {"name": "income", "type": "number", "range": [0, 1], "display_range": [0, 9000]}
    client = start({"features": [{"name": "pets", "type": "boolean"}], "facts": [income]})
    link = client.invite(consent="I agree.", statement=True, condition="choice")
    assert client.question(link) is None
    early = post("facts", facts={}), answer(client, link, 1), post("statement", text="pets")
    assert (early, post("survey", **RATINGS)) == ((409, 409, 409), 409)
    assert [post("consent", agreed=each) for each in (False, True, True, False)] == [
        201,
        201,
        200,
        409,
    ]
    assert [post("facts", facts=each) for each in ({"age": 3}, {"income": "lots"})] == [422, 422]
    assert post("facts", facts={"income": 4500}) == 201
    assert (post("statement", text="pets"), bool(client.question(link))) == (409, True)
    assert (answer(client, link, 1), post("survey", **RATINGS)) == (201, 409)
    assert [post("statement", text=each) for each in ("pets", "pets", "no pets")] == [201, 200, 409]
    assert [row["facts"] for row in client.exported()] == [{"income": 0.5}] * 2
