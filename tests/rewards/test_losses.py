import math

import pytest
import torch

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.losses import (
    Batch,
    comparison_loss,
    feature_comparisons,
    joint_loss,
    option_comparisons,
)

ENCODING = Encoding.of(
    Schema(
        features=[
            {"name": "size", "type": "number", "range": [0, 10]},
            {"name": "finish", "type": "category", "values": ["matt", "gloss"]},
        ]
    ),
    [],
)
A, B, C = ({"size": s, "finish": f} for s, f in [(10.0, "matt"), (0.0, "gloss"), (5.0, "matt")])
WEIGHTS = torch.tensor([[2.0, 0.0, 0.5]], dtype=torch.float64)


def batch(comparisons, *groups):
    return Batch.join([Batch.of(comparisons(group), ENCODING) for group in groups], 3)


def surprise(margin):
    return math.log1p(math.exp(-margin))


@pytest.mark.parametrize(
    ("chosen", "options", "expected"),
    [
        (0, [A, B], surprise(1.5)),
        (1, [A, B], surprise(-1.5)),
        ("tie", [A, B], (surprise(1.5) + surprise(-1.5)) / 2),
        (2, [A, B, C], surprise(-1) + surprise(0.5)),
        (None, [A, B], 0),
    ],
)
def test_the_option_loss_is_equation_1(chosen, options, expected):
    rows = batch(option_comparisons, [Choice(options=options, chosen=chosen)])
    assert comparison_loss(WEIGHTS, rows).item() == pytest.approx(expected)


def test_the_joint_loss_is_equation_5_and_the_final_layer_affects_only_options():
    choices = [Choice(options=[A, B], chosen=0, feature_choices={"size": 0, "finish": 1})] * 2
    mixing = torch.tensor([[1.0, 3.0, 3.0]])
    options, features = batch(option_comparisons, choices), batch(feature_comparisons, choices)
    expected = 0.75 * surprise(2 - 1.5) + 0.25 * (surprise(2) + surprise(0.5))
    assert joint_loss(WEIGHTS, mixing, options, features, 0.25).item() == pytest.approx(
        2 * expected
    )


def test_equal_values_are_no_comparison():
    assert feature_comparisons([Choice(options=[A, C], feature_choices={"finish": 0})]) == []


def test_gradients_match_finite_differences_in_a_ragged_batch():
    groups = (
        [Choice(options=[A, B, C], chosen=1, feature_choices={"size": 2, "finish": "tie"})] * 3,
        [],
        [Choice(options=[C, B], chosen="tie", feature_choices={"finish": 0})],
    )
    options, features = batch(option_comparisons, *groups), batch(feature_comparisons, *groups)
    layers = torch.randn(2, 3, 3, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    assert torch.autograd.gradcheck(
        lambda both: joint_loss(*both, options, features, 0.3), layers.requires_grad_()
    )


def test_a_huge_margin_stays_finite():
    rows = batch(option_comparisons, [Choice(options=[A, B], chosen=1)])
    assert comparison_loss(WEIGHTS * 1e6, rows).item() == pytest.approx(1.5e6)
