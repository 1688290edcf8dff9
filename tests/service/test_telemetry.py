import json
import logging

from pragpref.service.web.telemetry import JsonLines


def test_requests_are_named_by_route_and_never_by_their_content(start, scripted, caplog):
    caplog.set_level(logging.INFO, "pragpref.service")
    caplog.handler.setFormatter(JsonLines())
    client = start(parser=scripted({"secret words": ["secret reply"]}), token="secret-token")
    client.headers["Authorization"] = "Bearer secret-token"
    link = client.invite(person="secret-name")
    client.get("/v1/study", headers=link)
    client.choose("secret-name", reason="secret words")
    client.settle("secret-name")
    client.delete("/v1/people/secret-name?secret")
    client.request("SECRET", "/secret")

    metrics = client.get("/metrics").text
    assert '{method="DELETE",route="/v1/people/{person}",status="204"} 1.0' in metrics
    assert "pragpref_parser_failures_total 1.0" in metrics
    lines = list(map(json.loads, caplog.text.splitlines()))
    assert ("/v1/study", 200) in [(line.get("route"), line.get("status")) for line in lines]
    for private in ("secret", link["Authorization"].split()[1].lower()):
        assert private not in (metrics + caplog.text).lower()


def test_an_exception_is_logged_without_its_message(caplog):
    caplog.handler.setFormatter(JsonLines())
    words = "someone's words"
    try:
        raise KeyError(words)
    except KeyError:
        logging.getLogger("library").exception("could not read %s", words)
    assert json.loads(caplog.text)["error"] == "KeyError"
    assert words not in caplog.text
