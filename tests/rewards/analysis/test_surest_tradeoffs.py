from types import SimpleNamespace

import pytest

from pragpref.core.schema import Schema
from pragpref.core.weights import Tradeoff
from pragpref.rewards.analysis import summary


@pytest.mark.parametrize(("values", "low", "shown"), [(2, 4, True), (6, 4, False), (6, 30, True)])
def test_a_narrow_lead_among_many_values_is_not_a_headline(values, low, shown, monkeypatch):
    colour = {"name": "colour", "type": "category", "values": [f"c{i}" for i in range(values)]}
    schema = Schema.model_validate({"name": "phones", "features": [colour]})
    lead = Tradeoff(
        feature="colour",
        value="c1",
        change="c1 instead of c0",
        against="price",
        worth=55,
        low=low,
        high=110 - low,
        text="lead",
    )
    model = SimpleNamespace(schema=schema, rater=None, tradeoffs=lambda *_: [lead])
    monkeypatch.setattr(summary, "tested", lambda results, _: results)
    assert summary.surest_tradeoffs(model, None) == ["lead"] * shown
