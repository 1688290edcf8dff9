import random
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import pragpref
from pragpref import Parser
from pragpref.service.model import modeller
from tests.service.conftest import FLATS, TWO_FLATS

# Words that no lexicon could read, by whether their speaker wants a balcony.
WORDS = {True: "I grow tomatoes", False: "I get vertigo"}


def fill(client, people, reasons=False):
    """Everyone wants a low rent, and every other person a balcony."""
    rng = random.Random(0)
    for person in range(people):
        likes = person % 2 == 0
        for _ in range(4):
            options = [each | {"rent": rng.randrange(500, 1500)} for each in TWO_FLATS]
            margin = (options[0]["rent"] - options[1]["rent"]) / 200 + (2 if likes else -2)
            chosen, reason = int(margin + rng.gauss(0, 1) > 0), WORDS[likes] if reasons else None
            client.choose(f"p{person}", options=options, chosen=chosen, reason=reason)
        client.settle(f"p{person}")


def numbers(weights):
    return [[dict(each)[key] for key in ("weight", "low", "high")] for each in weights]


def same(served, fitted):
    return np.allclose(numbers(served["weights"]), numbers(fitted), rtol=1e-2, atol=1e-6)


@pytest.fixture
def no_renewal(monkeypatch):
    async def rest(self, stored_answers):
        pass

    monkeypatch.setattr(modeller.Modeller, "keep_renewing", rest)


def test_a_person_is_updated_at_once_and_results_equal_the_commands(start, no_renewal):
    client = start(FLATS)
    assert "no answers yet" in client.get("/v1/importance").json()["detail"]
    fill(client, 15)
    client.get("/v1/weights")
    model, before = (
        pragpref.fit(client.exported(), FLATS),
        client.get("/v1/people/p0/weights").json(),
    )
    assert before["current"]
    assert same(before, model.weights("p0"))

    client.choose("p0", options=TWO_FLATS)
    after = client.get("/v1/people/p0/weights").json()
    assert (after["answers"], after["fitted"], after["current"]) == (5, 60, False)
    assert after["weights"][1]["weight"] < before["weights"][1]["weight"]
    assert same(after, pragpref.update(model, client.exported()[-1:]).weights("p0"))
    assert client.get("/v1/weights?refit=false").json()["fitted"] == 60

    model, everyone = pragpref.fit(client.exported(), FLATS), client.get("/v1/weights").json()
    assert (everyone["fitted"], everyone["current"]) == (61, True)
    assert np.allclose(numbers(everyone["weights"]), numbers(model.weights()))
    dear = [TWO_FLATS[0], TWO_FLATS[1] | {"rent": 2000}]
    shares = client.post("/v1/simulate", json={"options": dear}).json()
    assert "extrapolated" in shares["notes"][0]
    for served, frame in [
        (client.get("/v1/importance").json(), pragpref.importance(model)),
        (client.get("/v1/importance?person=p1").json(), pragpref.importance(model.only("p1"))),
        (client.get("/v1/willingness-to-pay").json(), pragpref.willingness_to_pay(model)),
        (shares, pragpref.simulate(model, dear)),
    ]:
        for row, expected in zip(served["rows"], frame.to_dicts(), strict=True):
            for key, cell in expected.items():
                assert row[key] == (pytest.approx(cell, 1e-2) if isinstance(cell, float) else cell)
    assert client.get("/v1/willingness-to-pay?against=floor").status_code == 422

    client.choose("p1", options=TWO_FLATS, chosen="none")  # the population has no such term yet
    assert client.get("/v1/people/p1/weights").json()["weights"][-1]["label"] == "none of these"


def test_the_population_is_renewed_unasked_also_after_a_deletion(start, monkeypatch):
    monkeypatch.setattr(modeller, "_LEAST_REST_SECONDS", 0)
    client = start(FLATS)
    fill(client, 15)
    client.get("/v1/weights")
    client.delete("/v1/people/p1")
    deadline = time.monotonic() + 60
    while client.get("/v1/people/p0/weights").json()["fitted"] != 56:
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_wording_reaches_the_fit_and_a_newcomers_update(start, monkeypatch, no_renewal):
    def embed(self, texts):
        vectors = [[rng.gauss(0, 1) for _ in range(16)] for rng in map(random.Random, texts)]
        return np.float32(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    monkeypatch.setattr(Parser, "encoder", "random")
    monkeypatch.setattr(Parser, "embed", embed)
    client = start(FLATS)
    fill(client, 60, reasons=True)
    model = pragpref.fit(client.exported(), FLATS, parser=Parser(FLATS))
    assert model.encoder == "random"
    assert same(client.get("/v1/weights").json(), model.weights())
    assert client.get("/v1/reasons").json()["headline"] == model.check.headline
    for likes, words in WORDS.items():
        client.choose(str(likes), options=TWO_FLATS, chosen=None, reason=f"{words}\n{words}")
        found = client.get(f"/v1/people/{likes}/weights").json()
        updated = pragpref.update(model, client.exported()[-1:], parser=Parser(FLATS))
        assert same(found, updated.weights(str(likes)))
        assert (found["current"], found["weights"][1]["weight"] > 0) == (False, likes)


def blas_threads(model=None):
    """Of NumPy's own BLAS. SciPy brings another, which the model doesn't use."""
    return {each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]}


def test_fits_and_updates_each_keep_to_one_thread(start, monkeypatch, no_renewal):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    client = start(FLATS)
    fill(client, 15)
    models = client.app.state.service.modeller
    assert client.portal.call(models.of_everyone, blas_threads).result == {1}
    # While one thread holds a limit on OpenBLAS, threadpoolctl ignores the limits of the others.
    updates = models._updates
    two_threads = updates.submit(threadpool_limits, 2, "blas").result()
    try:
        assert client.portal.call(models.of_person, "p0", blas_threads).result == {1}
        assert blas_threads() == {2}
    finally:
        updates.submit(two_threads.restore_original_limits).result()
