import time

import pytest

from pragpref.service.settings import MAX_BATCH_TEXTS, MAX_BODY_BYTES

CHEAP = b'{"text": "cheap"}'


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 200),  # what `curl -d` sends
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://localhost:8000"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "rebound.example:8000", "Origin": "http://rebound.example:8000"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"X-Forwarded-For": "192.0.2.1"}, 403),
    ],
)
def test_who_is_answered_without_a_token(client, headers, status):
    assert client.post("/v1/parse", content=CHEAP, headers=headers).status_code == status


def test_a_link_from_another_site_opens_a_page_but_no_data(client):
    headers = {"Sec-Fetch-Site": "cross-site"}
    page = client.get("/study", headers=headers)
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert client.get("/v1/export/choices.csv", headers=headers).status_code == 403


def test_every_route_with_data_needs_the_token_or_its_own_link(start):
    client = start(token="sesame")
    operator = {"Authorization": "Bearer sesame", "Host": "study.example"}
    link = client.post("/v1/links", json={}, headers=operator).json()["url"]
    assert link.startswith("http://study.example/study#")
    participant = {"Authorization": f"Bearer {link.partition('#')[2]}"}
    paths = client.get("/openapi.json").json()["paths"]
    for path in paths.keys() - {"/healthz"}:
        other = operator if path.startswith("/v1/study") else participant
        for method in paths[path]:
            for headers in ({}, {"Authorization": b"Bearer sesam\xe9"}, other):
                assert client.request(method, path, headers=headers).status_code == 401, path
    assert client.get("/v1/study", headers=participant).status_code == 200
    assert client.get("/healthz").json() == {"status": "ok"}


def test_a_large_body_is_refused_with_or_without_a_length(client):
    chunks = [b'{"text": "', b"a" * MAX_BODY_BYTES, b'"}']
    assert client.post("/v1/parse", content=b"".join(chunks)).status_code == 413
    assert client.post("/v1/parse", content=iter(chunks)).status_code == 413


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("parse", b""),
        ("parse", b"cheap"),
        ("parse", b'{"text": NaN}'),
        ("parse", b'{"text": "\\ud800"}'),
        ("parse", b'{"text": "\xff"}'),
        ("parse", b'{"text": %s}' % (b"[" * 100_000)),
        ("parse", b'{"text": %s}' % (b"[" * 150 + b"]" * 150)),
        ("parse", b'{"text": %s}' % (b"9" * 100_000)),
        ("parse", b'{"text": "%s"}' % (b"a" * 100_000)),
        ("parse", b'{"text": "a", "%s": 1}' % (b"a" * 100_000)),
        ("parse/batch", b'{"texts": [%s""]}' % (b'"a",' * MAX_BATCH_TEXTS)),
        ("rank", b'{"options": [{"price": 1e999}, {"price": 1}]}'),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_body_gets_a_short_422(client, path, body):
    reply = client.post(f"/v1/{path}", content=body)
    assert reply.status_code == 422
    assert 0 < len(reply.json()["detail"]) <= 1000


@pytest.mark.parametrize(
    ("change", "detail"),
    [
        ({"cap": 0}, "`cap` must be at least 1"),
        ({"cap": "many"}, "`cap` must be a whole number"),
        ({"name": "a/b"}, "`name` must not start with a dot, or have a slash"),
        ({"selection": "best"}, "`selection` must be 'random' or 'chosen'"),
        ({"caps": 1}, "`caps` is not a field of this request"),
        ({"facts": ["age"]}, "the schema has no fact 'age'"),
    ],
)
def test_a_refusal_names_the_field_in_plain_words(client, change, detail):
    reply = client.post("/v1/panels", json={"name": "pilot", "cap": 1} | change)
    assert (reply.status_code, reply.json()) == (422, {"detail": detail})


def test_the_rate_limit_says_when_to_come_back(start, monkeypatch):
    client = start(rate_limit=3)
    *served, refused = (client.post("/v1/parse", content=CHEAP) for _ in range(4))
    assert [reply.status_code for reply in (*served, refused)] == [200, 200, 200, 429]
    wait, clock = int(refused.headers["Retry-After"]), time.time
    assert 0 < wait <= 60
    monkeypatch.setattr(time, "time", lambda: clock() + wait)
    assert client.post("/v1/parse", content=CHEAP).status_code == 200
