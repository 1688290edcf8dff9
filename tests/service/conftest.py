import json
from contextlib import ExitStack, contextmanager

import pytest
from fastapi.testclient import TestClient

from pragpref import Parser, load_schema
from pragpref.feedback.log import FeedbackLog
from pragpref.rewards.random_options import random_options
from pragpref.service.app import create_app
from pragpref.service.settings import ServiceSettings


class Client(TestClient):
    def choose(self, person="p1", **fields):
        """Record the choice of the cheaper of two flights that are otherwise the same."""
        flight = random_options(load_schema("flights"), 1)[0]
        options = [flight | {"price": 0.1}, flight | {"price": 0.9}]
        choice = {"person": person, "options": options, "chosen": 0}
        return self.post("/v1/choices", json=choice | fields)

    def invite(self, **plan):
        """The headers of a new participant."""
        url = self.post("/v1/links", json=plan).raise_for_status().json()["url"]
        return {"Authorization": f"Bearer {url.partition('#')[2]}"}

    def exported(self, table="choices"):
        return list(map(json.loads, self.get(f"/v1/export/{table}.jsonl").text.splitlines()))

    def settle(self, person="p1"):
        """Wait until the person's reasons have been tried."""
        self.portal.call(self.app.state.service.reasons.catch_up, person)


@pytest.fixture
def start(tmp_path):
    """Start the service in this process. A second call restarts it on the same files."""

    @contextmanager
    def running(schema, parser, settings):
        with Parser(schema, **parser) as opened:
            log = FeedbackLog(tmp_path / "feedback.jsonl")
            app = create_app(opened, log, ServiceSettings(**settings))
            with Client(app, base_url="http://localhost:8000") as client:
                yield client

    def restart(schema="flights", parser=None, **settings):
        stack.close()
        return stack.enter_context(running(schema, parser or {}, settings))

    with ExitStack() as stack:
        yield restart


@pytest.fixture
def client(start):
    return start()


@pytest.fixture
def scripted(tmp_path):
    """Parser settings for a stub that gives each of these texts one reply or fault."""

    def settings(replies):
        script = tmp_path / "script.jsonl"
        lines = [json.dumps({"text": text, "replies": each}) for text, each in replies.items()]
        script.write_text("\n".join(lines))
        return {"backend": "stub", "script": script, "retries": 0, "reasks": 0}

    return settings
