import json
from itertools import permutations

import pytest

from pragpref.core.errors import InputError
from pragpref.datasets.camping import ITEMS, Camper, load_campers
from pragpref.experiments.reasons import camping_cases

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
    for fitted, held_out in camping_cases(CAMPERS, teachers=2).values():
        assert [choice.person for choice in held_out] == ["2", "3", "4", "5"]
        seen = {(choice.person, frozenset(items(choice))) for choice in fitted}
        assert seen.isdisjoint((choice.person, frozenset(items(choice))) for choice in held_out)
        assert not any(choice.reason for choice in held_out)


def test_the_losers_sentence_is_about_the_loser():
    for choice in camping_cases(CAMPERS, teachers=2)["camping, about the loser"].fitted:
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
