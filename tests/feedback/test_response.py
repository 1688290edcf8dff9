import itertools

import torch

from pragpref.core.choice import Choice
from pragpref.feedback.response import ChoiceTrainer, hope_and_fear

CHEAP = {"rent": 100, "pets": True, "floor": "wood"}
DEAR = {"rent": 900, "pets": False, "floor": "carpet"}


def right(schema, parse, *options):
    return ChoiceTrainer.score([Choice(options=options, chosen=0)], [parse], schema) == 1


def test_signed_stances_over_scaled_features_pick_the_winner(schema, parse_of):
    assert right(schema, parse_of(rent="less"), CHEAP, DEAR)
    assert right(schema, parse_of(floor="less carpet"), CHEAP, DEAR)
    assert not right(schema, parse_of(rent="more"), CHEAP, DEAR)
    # 800 of rent is 0.8 of its scale, so the pets outweigh it.
    assert right(schema, parse_of(rent="more", pets="more"), CHEAP, DEAR)


def test_trap_silence_and_ties_are_no_success(schema, parse_of):
    assert not right(schema, parse_of(), CHEAP, DEAR)
    assert not right(schema, parse_of(rent="matters"), CHEAP, DEAR)
    assert not right(schema, parse_of(rent="less"), CHEAP, DEAR, DEAR | {"rent": 100})


def test_choices_may_differ_in_their_number_of_options(schema, parse_of):
    choices = [Choice(options=[CHEAP, *[DEAR] * rivals], chosen=0) for rivals in (1, 3)]
    assert ChoiceTrainer.score(choices, [parse_of(rent="less"), parse_of()], schema) == 0.5
    assert ChoiceTrainer.score(choices, [parse_of(rent="less")] * 2, schema) == 1


def test_hope_and_fear_are_those_of_a_full_search():
    generator = torch.Generator().manual_seed(0)
    policy = (2 * torch.randn(40, 3, 5, generator=generator)).log_softmax(-1)
    leads = torch.randn(40, 2, 3, generator=generator)
    leads[0] = 0  # No parse can be right, so the case is skipped.
    hope, fear, found = hope_and_fear(policy, leads)
    parses = torch.tensor(list(itertools.product(range(5), repeat=3)))
    assert not found[0]
    assert found.sum() > 25
    for text in found.nonzero()[:, 0]:
        chances = policy[text].gather(1, parses.T).sum(0).exp()
        wins = (torch.tensor([0.0, 1, -1, 0, 0])[parses] @ leads[text].T > 0).all(1)
        assert hope[text].equal(parses[(chances * wins).argmax()])
        assert fear[text].equal(parses[(chances * ~wins).argmax()])
