import json
import random
import runpy
from pathlib import Path

import numpy as np
import pytest
import torch

import pragpref
from pragpref.files.resources import DATA
from pragpref.parsing.encoder import Encoder
from pragpref.rating import heads
from pragpref.rating.shortcuts import find_shortcuts
from pragpref.rating.votes import Corpus, Votes

SIGN_OFF = " Warm regards, and stay curious!"


def sides(row):
    won = f"response_{row['winner'].lower()}"
    return won, "response_a" if won == "response_b" else "response_b"


def as_trl(row):
    won, lost = sides(row)
    return {
        "prompt": row["prompt"],
        "chosen": row[won],
        "rejected": row[lost],
        "explanation": row["explanation"],
    }


def accuracy(model, rows):
    best = [ranking.best for ranking in pragpref.rank(model, rows)]
    return np.mean(
        [pick == "AB".index(row["winner"]) for pick, row in zip(best, rows, strict=True)]
    )


def test_from_votes_alone_to_a_ranking(cli, votes, saved):
    saved(map(as_trl, votes(150)))
    saved(map(as_trl, votes(40, seed=1)), "new.jsonl")
    drafted = cli("schema", "init", "votes.jsonl", "-o", "schema.yaml")
    names = pragpref.load_schema("schema.yaml").names
    assert drafted.returncode == 0
    assert {"evidence", "length", "spelling", "prompt_similarity"} <= set(names)
    assert len({"rude", "insults", "insulting"} & set(names)) == 1
    assert not {"prompt", "response", "bread"} & set(names)
    fit = ["fit", "votes.jsonl", "--schema", "schema.yaml", "-o", "model.json"]
    assert cli(*fit, "--backend", "learned", "--report", "report.html").returncode == 0
    assert "of the reward is length" in Path("report.html").read_text()
    ranked = [
        json.loads(line) for line in cli("rank", "model.json", "new.jsonl").stdout.splitlines()
    ]
    assert len(ranked) == 40
    assert sum(row["best"] == 0 for row in ranked) >= 37


def test_a_fault_is_found_as_one(votes):
    features = pragpref.discover_schema(votes(100)).schema.by_name
    assert (features["rude"].better, features["evidence"].better) == ("less", "more")


def test_each_head_learns_its_own_feature_and_one_that_cannot_is_marked(votes, schema):
    rows, rng = votes(200), random.Random(0)
    for row in rows:
        row["explanation"] += ", and it has charm" * (rng.random() < 0.3)
    domain = pragpref.load_schema(schema).model_dump()
    domain["features"] += ({"name": "charm", "type": "number", "better": "more"},)
    model = pragpref.fit(rows, domain)
    weights = {each.feature: each for each in model.weights()}
    assert weights["rudeness"].weight < 0 < weights["evidence"].weight
    assert model.rater.findings.untrusted == ["charm"]
    assert model.rater.findings.length_share < 0.3
    # No reason cites length, so no pair is shown as won on it.
    examples = {check.feature: check.example for check in model.rater.findings.checks}
    assert (examples["length"], bool(examples["evidence"])) == (None, True)


@pytest.mark.parametrize("method", ["rlhf", "fp", "prag-rlhf", "prag-fp"])
def test_the_papers_methods_apply(votes, schema, method):
    assert accuracy(pragpref.fit(votes(150), schema, method=method), votes(40, seed=1)) > 0.9


def test_reasons_are_the_feature_comparisons(votes, schema):
    rows = votes(20)
    cited = "evidence" if "evidence" in rows[0]["explanation"] else "rudeness"
    first = pragpref.fit(rows, schema, method="fp").answers[rows[0]["rater"]][0]
    assert first.feature_choices == {cited: "AB".index(rows[0]["winner"])}


def test_new_votes_get_their_feature_comparisons_too(votes, schema):
    model = pragpref.fit(votes(30), schema, method="fp")
    updated = pragpref.update(model, [row | {"rater": "new"} for row in votes(5, seed=1)])
    assert all(choice.feature_choices for choice in updated.answers["new"])


def test_validation_never_sees_a_vote_through_the_ratings(votes, schema):
    """Every text is unique, so heads could learn these random winners by heart."""
    rng = random.Random(0)
    words = sorted(set(" ".join(row["response_a"] for row in votes(40)).split()))
    rows = [
        row | {f"response_{side}": " ".join(rng.sample(words, 6)) for side in "ab"} | {"rater": "r"}
        for row in votes(120)
    ]
    assert pragpref.validate(rows, schema)["hit_rate"][0] < 0.62


def test_a_sign_off_that_no_reason_cites_is_left_out(votes, schema):
    rng, rows, tests = random.Random(0), votes(150), votes(40, seed=1)
    for row in rows:
        row[sides(row)[0]] += SIGN_OFF * (rng.random() < 0.9)
    for row in tests:
        row[sides(row)[1]] += SIGN_OFF
    model = pragpref.fit(rows, schema)
    # The insults and sources tell the winner too, but the reasons speak of them.
    assert model.rater.shortcuts == ["warm regards , and stay curious !"]
    assert accuracy(model, tests) > 0.9


def test_a_shortcut_is_found_whole_though_its_words_have_other_uses():
    ending = " Have a good day."
    texts = [f"Text {n}{' is to have a look' * (n % 6 == 0)}." for n in range(120)]
    texts = [text + ending * (n % 2 == 0 and n % 24 > 0) for n, text in enumerate(texts)]
    texts = [text.ljust(60, "-") for text in texts]
    pairs = np.arange(120).reshape(-1, 2)
    corpus = Corpus([""] * 120, texts, pairs.tolist())
    found = find_shortcuts(corpus, Votes(np.arange(60), *pairs.T, pairs % 2), ["clear"] * 60)
    assert [phrase.rstrip(" -") for phrase in found] == ["have a good day ."]


def test_each_distinct_text_is_encoded_once(votes, schema, monkeypatch):
    seen, embed = [], Encoder.embed
    monkeypatch.setattr(
        Encoder, "embed", lambda self, texts: seen.extend(texts) or embed(self, texts)
    )
    monkeypatch.setattr(heads, "_recent", {})
    rows = votes(20) * 3
    pragpref.rate(rows, schema)
    texts = {row[key] for row in rows for key in ("prompt", "response_a", "response_b")}
    assert sorted(seen) == sorted(texts)


def test_rated_and_augmented_rows_keep_their_texts(cli, votes, schema, saved):
    rows = [row | {"batch": 7} for row in votes(30)]
    rated = cli("rate", saved(rows), "--schema", schema, "-o", "rated.jsonl")
    first = json.loads(Path("rated.jsonl").read_text().splitlines()[0])
    assert rated.returncode == 0
    assert (first["prompt"], first["batch"]) == (rows[0]["prompt"], 7)
    assert first["options"][0].keys() == {"text", "rudeness", "evidence", "length"}
    assert first["options"][0]["length"] == pytest.approx(
        np.log2(len(rows[0]["response_a"])), abs=1e-3
    )
    added = [row for row in pragpref.augment(rows, schema) if row.source]
    assert added
    assert all(row.to_record()["options"][0]["text"] for row in added)
    assert "nothing to rate" in cli("rate", "rated.jsonl", "--schema", schema).stderr
    with pytest.raises(pragpref.InputError, match="can't rate"):
        pragpref.rank(pragpref.fit("rated.jsonl", schema), rows)


def test_a_saved_model_ranks_and_updates_alike(votes, schema):
    model, new = pragpref.fit(votes(60), schema), votes(5, seed=1)
    model.save("model.json")
    loaded = pragpref.RewardModel.load("model.json")
    assert [r.scores for r in pragpref.rank(loaded, new)] == [
        r.scores for r in pragpref.rank(model, new)
    ]
    assert "newcomer" in pragpref.update(loaded, [new[0] | {"rater": "newcomer"}]).people


def test_pairs_train_a_transformer_and_export(votes, schema):
    rows = votes(48)
    pairs = pragpref.PairDataset([*rows, rows[0] | {"winner": "tie"}], schema)
    assert pairs.export("pairs.jsonl") == len(pairs) == 48
    first = json.loads(Path("pairs.jsonl").read_text().splitlines()[0])
    cited = [
        int("evidence" not in rows[0]["explanation"]),
        int("evidence" in rows[0]["explanation"]),
        0,
    ]
    assert first | {"explanation": rows[0]["explanation"]} == as_trl(rows[0]) | {"mask": cited}
    torch.manual_seed(0)
    rewards = runpy.run_path(DATA.parent / "docs/examples/reward_model.py")["train"](pairs)
    new = list(map(as_trl, votes(20, seed=1)))
    chosen, rejected = (
        rewards([row["prompt"] for row in new], [row[side] for row in new]).sum(1)
        for side in ("chosen", "rejected")
    )
    assert (chosen > rejected).sum() >= 17
