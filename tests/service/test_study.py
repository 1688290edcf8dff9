import pytest

RATINGS = {"challenge": 2, "accuracy": 7, "ease": 6, "frustration": 1}


def answer(client, link, number, **fields):
    body = {"number": number, "chosen": 0, **fields}
    return client.post("/v1/study/answers", json=body, headers=link).status_code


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
    assert sorted(question["facts"][0]["values"]) == ["€1,250.50", "€900"]
