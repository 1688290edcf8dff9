import math
from itertools import product

import pytest
import torch

from pragpref.rewards.paper.losses import augmented_margins, joint_loss, swappable_features

FIRST, SECOND = torch.tensor([[2.0, 0.0]]), torch.tensor([[0.0, 0.5]])
ONE = torch.ones(1)


def surprise(margin):
    return math.log1p(math.exp(-margin))


@pytest.mark.parametrize(
    ("preference", "expected"),
    [
        (1.0, surprise(1.5)),
        (0.0, surprise(-1.5)),
        (0.5, (surprise(1.5) + surprise(-1.5)) / 2),
        (math.nan, 0),
    ],
)
def test_the_loss_of_a_choice_is_equation_1(preference, expected):
    assert joint_loss(FIRST, SECOND, torch.tensor([preference])).item() == pytest.approx(expected)


def test_the_joint_loss_is_equation_5_and_the_final_layer_affects_only_the_choice():
    given = {"feature_preferences": torch.tensor([[1.0, 0.0]]), "mixing": torch.tensor([1.0, 3.0])}
    expected = 0.75 * surprise(2 - 1.5) + 0.25 * (surprise(2) + surprise(0.5))
    assert joint_loss(FIRST, SECOND, ONE, beta=0.25, **given).item() == pytest.approx(expected)


def test_only_unmentioned_features_that_differ_swap_and_only_if_the_reason_explains_the_pair():
    mentioned = torch.tensor([[1, 0, 0], [1, 0, 0], [0, 0, 0]])
    differs = torch.tensor([[1, 1, 0], [0, 1, 1], [1, 1, 1]])
    assert swappable_features(mentioned, differs).nonzero().tolist() == [[0, 1]]


def test_up_to_six_features_swap_in_every_combination_equally_often():
    differences = 2.0 ** torch.arange(7).repeat(7, 1)
    swappable = torch.ones(7, 7).tril(-1).flip(1).bool()
    for count, margins in enumerate(augmented_margins(differences, swappable).tolist()):
        kept, free = differences[0].split([7 - count, count])
        every = [
            float(kept.sum() + free @ torch.tensor(s)) for s in product([1.0, -1.0], repeat=count)
        ]
        assert margins[0] == 127
        assert sorted(margins) == sorted(every * 2 ** (6 - count))


def test_with_many_features_an_unmentioned_one_gets_no_credit():
    rewards = torch.zeros(1, 70, requires_grad=True)
    swappable = swappable_features(torch.eye(1, 70))
    joint_loss(rewards, torch.zeros(1, 70), ONE, swappable=swappable).backward()
    assert rewards.grad[0].tolist() == [-0.5] + [0] * 69


def test_gradients_match_finite_differences():
    rewards = torch.randn(3, 3, 4, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    given = {
        "preferences": torch.tensor([1, 0.5, math.nan]),
        "feature_preferences": torch.tensor([[1, 0, 0.5, math.nan]] * 3),
        "swappable": swappable_features(torch.ones(3, 4).tril()),
    }
    assert torch.autograd.gradcheck(
        lambda r: joint_loss(r[0], r[1], mixing=r[2], **given), rewards.requires_grad_()
    )


def test_a_huge_margin_stays_finite_and_the_type_is_kept():
    assert joint_loss(SECOND * 1e6, FIRST * 1e6, ONE).item() == pytest.approx(1.5e6)
    swappable = swappable_features(torch.eye(1, 2))
    loss = joint_loss(FIRST.bfloat16(), SECOND.bfloat16(), ONE, swappable=swappable)
    assert loss.dtype == torch.bfloat16
