from types import SimpleNamespace

import numpy as np
import pytest

import pragpref
from benchmarks.shares import SCHEMA, draw_people, survey


@pytest.fixture(scope="session")
def kettles():
    """Simulated people with known tastes, survey weights, a fact and "none", and their model."""
    rng = np.random.default_rng(0)
    people = draw_people(300, rng)
    choices = survey(people, 14, rng)
    return SimpleNamespace(people=people, choices=choices, model=pragpref.fit(choices, SCHEMA))


@pytest.fixture(scope="session")
def small(kettles):
    """Thirty of them, for tests that need no accuracy."""
    return kettles.model.only(*kettles.model.people[:30])


@pytest.fixture
def market():
    return [
        {"name": "Ours", "price": 50, "litres": 1.5, "quiet": True, "brand": "bolt"},
        {"name": "Leader", "price": 65, "litres": 2, "quiet": True, "brand": "acme"},
        {"name": "Budget", "price": 35, "litres": 1, "quiet": False, "brand": "core"},
    ]
