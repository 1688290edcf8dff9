import asyncio
import json
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from pragpref import Parser, load_schema
from pragpref.feedback.log import FeedbackLog
from pragpref.rewards.random_options import random_options
from pragpref.service.app import create_app
from pragpref.service.settings import ServiceSettings

FORMAT_1 = Path(__file__).parent / "format1"
FLATS = FORMAT_1 / "schema.yaml"
TWO_FLATS = [
    {"rent": 600, "balcony": False, "floor": "top"},
    {"rent": 900, "balcony": True, "floor": "ground"},
]
RATINGS = {"challenge": 2, "accuracy": 7, "ease": 6, "frustration": 1}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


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
        return bearer(url.partition("#")[2])

    def question(self, link):
        return self.get("/v1/study", headers=link).raise_for_status().json()["question"]

    def answer(self, link, number, **fields):
        body = {"number": number, "chosen": 0, **fields}
        return self.post("/v1/study/answers", json=body, headers=link)

    def exported(self, table="choices"):
        return list(map(json.loads, self.get(f"/v1/export/{table}.jsonl").text.splitlines()))

    def settle(self, person="p1"):
        """Wait until the person's reasons have been tried."""

        async def tried():
            await asyncio.gather(*await self.app.state.service.reasons.start(person))

        self.portal.call(tried)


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
