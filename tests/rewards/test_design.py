"""The units of a design."""

import numpy as np
import pytest

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.schema import Schema
from pragpref.rewards import design
from pragpref.rewards.encoding import Encoding


def test_a_sample_gives_nearly_the_same_units_and_the_very_same_observed_range(monkeypatch):
    first, second = numeric_schema(2).features
    schema = Schema(features=[first, second.model_copy(update={"shape": "diminishing"})])
    choices, encoding = simulate(np.ones((100, 2)), 10), Encoding.of(schema, [])
    whole = design.Design.measured(encoding, choices)
    monkeypatch.setattr(design, "_MEASURED_CHOICES", 300)
    sampled = design.Design.measured(encoding, choices)
    assert sampled.scale != whole.scale
    assert sampled.scale == pytest.approx(whole.scale, rel=0.1)
    values = [option["f1"] for choice in choices for option in choice.options]
    assert sampled.observed["f1"] == pytest.approx((min(values), max(values)))
