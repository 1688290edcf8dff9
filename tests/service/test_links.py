from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service.conftest import RATINGS, bearer


def panel(client, **settings):
    """A function that joins a new panel with an id."""
    made = client.post("/v1/panels", json={"name": "pilot", "cap": 9} | settings)
    headers = bearer(made.raise_for_status().json()["url"].rpartition("/")[2])

    def join(id, **more):
        body = {"query": {"PROLIFIC_PID": id}, "browser": "their own"} | more
        return client.post("/v1/study/join", json=body, headers=headers)

    return join


def test_a_rush_fills_the_conditions_evenly_and_stops_at_the_cap(client):
    join = panel(client, conditions=["choice", "features", "reason"])
    ids = [f"id{number}" for number in range(14) for _ in "12"]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(join, ids))
    assert Counter(reply.status_code for reply in replies) == {200: 18, 409: 10}
    assert [reply.json() for reply in replies[::2]] == [reply.json() for reply in replies[1::2]]
    joined = client.get("/v1/panels").json()[0]["joined"]
    assert joined == {"choice": 3, "features": 3, "reason": 3}


def test_a_closed_study_lets_its_own_finish_and_a_revoked_place_is_freed(client):
    join = panel(client, cap=1)
    first = join("ann").json()
    client.patch("/v1/panels/pilot", json={"open": False})
    assert (join("ann").json(), join("bo").json()["code"]) == (first, "closed")
    client.patch("/v1/panels/pilot", json={"open": True})
    client.delete(f"/v1/links/{client.exported('people')[0]['person']}")
    assert [join(id).status_code for id in ("ann", "bo")] == [409, 200]


@pytest.mark.parametrize("id", ["", " ", "{{%PROLIFIC_PID%}}", "${e://Field/id}", "x" * 201])
def test_a_missing_id_or_a_placeholder_takes_no_place(client, id):
    assert panel(client)(id).status_code == 422
    assert client.exported("people") == []


def test_a_panel_id_opens_nothing_for_a_stranger_and_the_code_comes_last(client):
    url = "https://panel.example/done?id={id}"
    join = panel(client, questions=1, completion_code="C0DE", completion_url=url)
    link = bearer(join("a b").json()["key"])
    assert "C0DE" not in client.get("/v1/study", headers=link).text
    client.answer(link, 1, reason="my secret").raise_for_status()
    assert "C0DE" not in client.get("/v1/study", headers=link).text
    client.post("/v1/study/survey", json=RATINGS, headers=link).raise_for_status()

    seen = client.get("/v1/study", headers=link).json()
    assert seen["completion"] == {"code": "C0DE", "url": "https://panel.example/done?id=a%20b"}
    for browser in ("another", None):
        assert join("A B", browser=browser).json()["code"] == "elsewhere"
    assert "a b" not in client.get("/v1/export/choices.csv").text


def test_a_completion_link_is_never_a_script(client):
    settings = {"name": "pilot", "cap": 1, "completion_url": "javascript:alert(1)"}
    assert client.post("/v1/panels", json=settings).status_code == 422


@pytest.mark.parametrize("people", [["a", "taken"], ["a", "b", "a"]])
def test_a_batch_is_all_or_nothing(client, people):
    client.invite(person="taken")
    assert client.post("/v1/links/batch", json={"people": people}).status_code == 409
    assert [row["person"] for row in client.exported("people")] == ["taken"]


def test_a_batch_is_made_once_and_revoking_it_keeps_its_answers(client):
    order, outsider = {"batch": "may", "count": 3, "condition": "choice"}, client.invite()
    first, again = (client.post("/v1/links/batch", json=order) for _ in "12")
    assert (first.status_code, again.status_code, first.json()) == (201, 200, again.json())
    assert client.post("/v1/links/batch", json=order | {"count": 4}).status_code == 409
    urls = [row["url"] for row in client.get("/v1/export/links.json?batch=may").json()]
    assert urls == [each["url"] for each in first.json()["links"]]
    links = [bearer(url.partition("#")[2]) for url in urls]
    client.answer(links[0], client.question(links[0])["number"])
    progress = {
        "batch": "may",
        "links": 3,
        "revoked": 0,
        "started": 1,
        "finished": 0,
        "declined": 0,
    }
    assert client.get("/v1/links/batch").json() == [progress]

    assert client.delete("/v1/links/batch/may").status_code == 204
    statuses = [client.get("/v1/study", headers=each).status_code for each in [*links, outsider]]
    assert (statuses, len(client.exported())) == ([401, 401, 401, 200], 1)


def test_people_are_searched_and_counted(client):
    client.post("/v1/links/batch", json={"people": ["Ann", "Anna", "Bo%"]})
    client.choose("Hanna")

    def found(**query):
        reply = client.get("/v1/people", params=query).json()
        assert reply["counts"] == {"people": 4, "answered": 1, "answers": 1, "unparsed": 0}
        return [each["person"] for each in reply["people"]]

    assert found(search="ann", last=2) == ["Anna", "Hanna"]
    assert found(search="ann", invited=True) == ["Ann", "Anna"]
    assert found(search="%") == ["Bo%"]
    client.post("/v1/links/batch", json={"people": ["Cy", "Di"]})
    listed = client.get("/v1/people?last=2&answered_first=true").json()["people"]
    assert [each["person"] for each in listed] == ["Hanna", "Di"]


@pytest.mark.parametrize("table", ["choices", "people", "links"])
def test_an_export_with_no_rows_has_its_header(client, table):
    [header] = client.get(f"/v1/export/{table}.csv").text.splitlines()
    assert "person" in header.split(",")


def test_all_links_include_those_of_a_panels_participants(client):
    panel(client)("abc123").raise_for_status()
    [row] = client.get("/v1/export/links.json").json()
    assert (row["panel"], row["panel_id"]) == ("pilot", "abc123")
    assert client.get("/v1/study", headers=bearer(row["url"].partition("#")[2])).status_code == 200


def test_a_lapsed_place_is_free_and_is_taken_up_again_only_while_there_is_room(client):
    def wait_minutes(minutes):
        with client.app.state.service.store.transaction() as db:
            db.execute("UPDATE people SET seen = seen - ? / 1440.0", [minutes])

    join = panel(client, cap=2, questions=1, conditions=["choice"], ratings=False)
    done, idle = (bearer(join(id).json()["key"]) for id in ("done", "idle"))
    client.answer(done, client.question(done)["number"]).raise_for_status()
    wait_minutes(29)
    assert join("next").json()["code"] == "full"
    wait_minutes(2)
    assert client.question(idle)
    assert join("next").json()["code"] == "full"
    wait_minutes(31)
    assert [join(id).status_code for id in ("next", "one too many")] == [200, 409]
    assert client.answer(idle, 1).json()["code"] == join("idle").json()["code"] == "lapsed"
    assert [row["status"] for row in client.exported("people")] == ["finished", "lapsed", "open"]
    longer = client.patch("/v1/panels/pilot", json={"idle_minutes": 1e6}).json()
    assert (longer["joined"], longer["lapsed"]) == ({"choice": 2}, 1)
    assert join("idle").json()["code"] == "lapsed"
    client.patch("/v1/panels/pilot", json={"cap": 3})
    assert client.answer(idle, 1).status_code == 201


def test_a_revoked_batch_can_be_made_again_and_a_refusal_says_why(client):
    order = {"batch": "may", "people": ["ann", "bo"], "condition": "choice"}
    link = bearer(client.post("/v1/links/batch", json=order).json()["links"][0]["url"][-24:])
    client.answer(link, client.question(link)["number"])
    client.delete("/v1/links/batch/may")
    refused = client.post("/v1/links/batch", json=order | {"questions": 5}).json()["detail"]
    assert "'ann' has answered under other settings" in refused
    assert "`questions` was 10" in refused
    again = client.post("/v1/links/batch", json=order)
    renewed = [bearer(each["url"][-24:]) for each in again.json()["links"]]
    assert (again.status_code, [client.question(each)["number"] for each in renewed]) == (
        201,
        [2, 1],
    )
    assert client.get("/v1/study", headers=link).json()["code"] == "revoked"
