import json
from itertools import permutations

import numpy as np
import pytest

from benchmarks.simulated import simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.datasets.camping import ITEMS, Camper, load_campers
from pragpref.experiments.reasons import Comparison, account_cases, camping_cases

REASON = "I crave {}. Some {} would do. Nobody needs {}."
CAMPERS = [Camper(str(n), each, REASON.format(*each)) for n, each in enumerate(permutations(ITEMS))]
LEVELS = ("High", "Medium", "Low")


def items(choice):
    return [max(option, key=option.get) for option in choice.options]


def write_casino(folder, copies):
    people = {
        camper.name: {
            "value2issue": dict(zip(LEVELS, map(str.title, camper.ranking), strict=True)),
            "value2reason": dict(zip(LEVELS, camper.reason.split(". "), strict=True)),
        }
        for camper in CAMPERS
    }
    (folder / "casino").mkdir()
    for split in ("valid", "train"):
        dialogues = [{"participant_info": people}] * copies
        (folder / f"casino/casino_{split}.json").write_text(json.dumps(dialogues))


def test_no_case_fits_on_what_it_holds_out():
    for fitted, held_out, _ in camping_cases(CAMPERS, fitted=2).values():
        assert [choice.person for choice in held_out] == ["2", "3", "4", "5"]
        seen = {(choice.person, frozenset(items(choice))) for choice in fitted}
        assert seen.isdisjoint((choice.person, frozenset(items(choice))) for choice in held_out)
        assert not any(choice.reason for choice in held_out)


def test_accounts_fit_five_choices_score_forty_and_spare_the_rest():
    choices = simulate(np.ones((3, 2)), 50)
    said = [Choice(person=n, reason=f"account {n}") for n in range(3)]
    own, shuffled = account_cases("homes", choices + said).values()
    assert [c for c in own.fitted if c.person == "0"] == [*choices[:5], said[0]]
    assert (own.held_out[:40], own.spare[0]) == (choices[5:45], choices[45:50])
    assert shuffled.fitted[-3:] != said


@pytest.mark.parametrize(("loss", "saved"), [(0.6, "0"), (0.44, "8"), (0.3, "over 10")])
def test_choices_saved_are_read_off_the_curve_without_reasons(loss, saved):
    more = {count: np.full((2, 1), each) for count, each in {0: 0.55, 5: 0.5, 10: 0.4}.items()}
    assert Comparison(more[0], np.full((2, 1), loss), more).choices_saved == saved


def test_the_losers_sentence_is_about_the_loser():
    for choice in camping_cases(CAMPERS, fitted=2)["camping, about the loser"].fitted:
        assert [item for item in ITEMS if item in choice.reason] == [
            items(choice)[1 - choice.chosen]
        ]


def test_casino_gives_each_ranking_with_its_reasons_out_of_order(tmp_path):
    write_casino(tmp_path, 1)
    campers = load_campers(tmp_path)
    assert [tuple(each.ranking) for each in campers] == [each.ranking for each in CAMPERS] * 2
    assert 0 < sum(each.reason.startswith("I crave") for each in campers) < len(campers)
    (tmp_path / "casino/casino_train.json").write_text("[{}]")
    with pytest.raises(InputError, match=r"casino_train\.json: not a CaSiNo file"):
        load_campers(tmp_path)


def test_the_command_scores_fetched_campers(cli, tmp_path, monkeypatch):
    write_casino(tmp_path, 85)
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(tmp_path))
    result = cli("experiment", "reasons")
    assert result.returncode == 0
    assert "The lotteries are left out" in result.stderr
    changes = json.loads((tmp_path / "results/reasons.json").read_text())["tables"][1]["rows"]
    assert changes["camping"][0]["mean"] < 0
    assert changes["camping, shuffled reasons"][0]["mean"] < 0.02
    assert (tmp_path / "results/reasons.png").stat().st_size > 10_000
