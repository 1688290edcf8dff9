"""The service behind nginx with TLS, set up as the docs say, and a participant in Firefox."""

import re
import socket
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest
from marionette_driver import By, Keys, Wait
from marionette_driver.marionette import Marionette

from tests.service.browser.conftest import TOKEN, program

DOCS = Path(__file__).parents[3] / "docs" / "service.md"
CERTIFICATE = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test "
    "-addext subjectAltName=IP:127.0.0.1 -keyout study.key -out study.pem"
)
# Marionette's own preferences turn off updates and telemetry too.
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "app.update.disabledForTesting": True,
    "toolkit.telemetry.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def proxied(service, folder):
    """The operator's client, which checks the proxy's certificate."""
    nginx, address = program("nginx"), f"127.0.0.1:{free_port()}"
    subprocess.run([program("openssl"), *CERTIFICATE.split()], cwd=folder, check=True)
    server = re.search(r"```nginx\n(.*?)```", DOCS.read_text(), re.S)[1]
    ours = {"443": address, "/etc/ssl": str(folder), "http://127.0.0.1:8000": service.url}
    server = re.sub("|".join(ours), lambda found: ours[found[0]], server)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} "
        f"http {{ access_log access.log; {temporary} {server} }}"
    )
    trust = ssl.create_default_context(cafile=folder / "study.pem")
    with (
        subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process,
        httpx.Client(
            base_url=f"https://{address}",
            headers={"Authorization": f"Bearer {TOKEN}"},
            transport=httpx.HTTPTransport(verify=trust, retries=6),
            timeout=60,
        ) as client,
    ):
        try:
            yield client
        finally:
            process.terminate()


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=OFFLINE,
        workspace=str(tmp_path),
    )
    try:
        driver.start_session({"acceptInsecureCerts": True})
        yield driver
    finally:
        driver.cleanup()


def test_links_and_guards_hold_behind_the_proxy(proxied, folder):
    origin = str(proxied.base_url)
    link = proxied.post("/v1/links", json={}, headers={"Origin": origin}).json()["url"]
    assert link.startswith(f"{origin}/study#")
    assert link in proxied.get("/v1/export/links.csv").text
    key = link.partition("#")[2]
    assert proxied.get("/v1/study", headers={"Authorization": f"Bearer {key}"}).status_code == 200
    assert proxied.get("/v1/people", headers={"Authorization": ""}).status_code == 401
    assert proxied.get("/v1/people", headers={"Origin": "https://other.example"}).status_code == 403
    assert proxied.post("/v1/parse/batch", json={"texts": [" " * 19_000] * 100}).status_code == 200
    assert key not in (folder / "access.log").read_text()


def test_a_participant_takes_part_in_firefox(proxied, firefox):
    def find(selector):
        return firefox.find_elements(By.CSS_SELECTOR, selector)

    def wait_for(selector, text):
        Wait(firefox, timeout=60).until(lambda _: find(selector)[0].text == text, message=text)

    panel = {"name": "fox", "cap": 1, "questions": 2, "options": 3, "none": True}
    link = proxied.post("/v1/panels", json=panel | {"completion_code": "C0DE"}).json()["url"]
    firefox.set_window_rect(width=500, height=800)
    firefox.navigate(f"{link}?PROLIFIC_PID=fox1")
    wait_for("#step", "Question 1 of 2")
    assert firefox.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    find(".option input")[2].click()
    find("#reason")[0].send_keys("cheap", Keys.RETURN, "a balcony")
    find(".option input")[2].send_keys(Keys.RETURN)
    find(".row input")[0].click()
    find("#question button")[0].click()
    wait_for("#step", "Question 2 of 2")
    firefox.refresh()
    wait_for("#step", "Question 2 of 2")
    find("#none input")[0].click()
    find("#reason")[0].send_keys("too dear")
    find("#question button")[0].click()
    wait_for("#title", "How did that go?")
    for rating in find('.rating [value="5"]'):
        rating.click()
    find("#survey button")[0].click()
    wait_for("#code", "C0DE")

    first, second = proxied.get("/v1/export/choices.json").json()
    assert (first["chosen"], first["reason"]) == (2, "cheap\na balcony")
    assert list(first["feature_choices"].values()) == [0]
    assert (second["chosen"], second["reason"]) == ("none", "too dear")
