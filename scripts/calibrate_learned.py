"""Fit the learned backend's packaged `StanceLayer`, on the schemas that the taggers never saw.

Run `python -m scripts.calibrate_learned` after a change to the taggers or to the lexicon.
"""

import random

import safetensors.torch
import torch
from torch import Tensor

from benchmarks.reasons.marked import Marked
from pragpref.core.choice import Option
from pragpref.core.parse import Mention, Stances, stances_of
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.learned import storage
from pragpref.parsing.learned.evidence import Inputs
from pragpref.parsing.learned.network import log_probs_of, minimise
from pragpref.parsing.learned.predictors import Predictors
from pragpref.parsing.learned.stance_layer import PREDICTORS, QUESTIONS, StanceLayer
from scripts.corpus import accounts, corpus, plain_reasons, requests
from scripts.text_ratings import text_ratings

PLAIN_TEXTS, ACCOUNT_TEXTS, REQUESTS = 4, 10, 14
TEXT_RATINGS = 6
IN_CONTEXT = 0.6
# How often the chosen option is better, worse and the same on a feature that is asked for.
DIFFERENCES = (0.85, 0.07, 0.08)
# The weight of each right decision. People say nothing of a feature, dismiss one and give a
# direction more often than these texts do. `python -m benchmarks.learned design` chose the weights.
WEIGHTS = {None: 2.0, "more": 1.0, "less": 1.0, "matters": 0.4, "indifferent": 1.8}
ANCHOR = 0.1
# This weight is set and not fitted, as the templates ask for either direction equally often.
AGAINST_BETTER = -8.0


def in_context(row: Marked, schema: Schema, rng: random.Random) -> tuple[Query, Stances]:
    """A text, mostly with two options of which the first was chosen, and its stances."""
    known = rng.random() < IN_CONTEXT
    mentions = [
        Mention(
            feature=feature, value=value, stance=stance if known or source != "@" else "matters"
        )
        for _, _, feature, value, stance, source, _ in row.marks
    ]
    if not known:
        return Query(row.text), stances_of(mentions)
    options: list[Option] = [{}, {}]
    for feature in schema.features:
        wishes = [m for m in mentions if m.feature == feature.name and m.stance in ("more", "less")]
        pair = _pair(feature, wishes[0] if wishes else None, rng)
        for option, value in zip(options, pair, strict=True):
            option[feature.name] = value
    return Query(row.text, options, 0), stances_of(mentions)


def _pair(feature: Feature, wish: Mention | None, rng: random.Random) -> list:
    scale = [True, False] if feature.type == "boolean" else [20.0, 10.0]
    values = rng.sample(feature.values, len(feature.values)) or scale
    if wish is None:
        return rng.choices(values, k=2)
    first, *rest = sorted(values, key=lambda each: each != wish.value)
    pair = [first, (rest or [first])[0]][:: 1 if wish.stance == "more" else -1]
    return rng.choices([pair, pair[::-1], pair[:1] * 2], DIFFERENCES)[0]


def gather() -> list[tuple[Inputs, Tensor]]:
    """Each schema's inputs, and its right decisions."""
    taggers, rng, cases = storage.TAGGERS.read_bytes(), random.Random(0), []
    aside = [*corpus()[1], *text_ratings(TEXT_RATINGS, seed=100)]
    domains = [
        (
            schema,
            rows + plain_reasons(schema, PLAIN_TEXTS) + accounts(schema, ACCOUNT_TEXTS, {"en"}),
        )
        for schema, rows in aside
    ]
    for written, rows in domains + [requests(schema, REQUESTS) for schema, _ in aside]:
        shown = rng.choice([0, 0, 1])  # Most schemas leave `better` out.
        features = [
            each.model_copy(update={"better": each.better if rng.random() < shown else None})
            for each in written.features
        ]
        schema = Schema(name=written.name, features=features, exclusive=written.exclusive)
        queries, stances = zip(*(in_context(row, schema, rng) for row in rows), strict=True)
        labels = torch.tensor([decisions_of(each, schema) for each in stances])
        cases.append((Predictors(schema, taggers).gather(queries).inputs, labels))
    return cases


def main() -> None:
    # The fitted weights see only predictors, so each text and feature can be a row of one table.
    cases = gather()
    table = torch.cat([each.by_text(each.predictors, "amax").flatten(0, 1) for each, _ in cases])
    focus, against_better = map(list(PREDICTORS).index, ("focus", "against_better"))
    table[:, [focus, against_better]] = 0
    labels = torch.cat([each.flatten() for _, each in cases])[:, None]
    layer, rows = StanceLayer(features=1), len(labels)
    inputs = Inputs(rows, torch.arange(rows), torch.zeros(rows, len(layer.own)), table[:, None])
    for fixed in layer.own, layer.own_words, layer.own_bias, layer.shared["clause"]:
        fixed.requires_grad_(False)
    weights = torch.tensor([WEIGHTS[each] for each in DECISIONS])[labels]
    minimise(layer, lambda: -(weights * log_probs_of(layer(inputs), labels)).sum(), ANCHOR)
    layer.shared["predictors"].data[against_better, QUESTIONS.index("directed")] = AGAINST_BETTER
    storage.CALIBRATION.write_bytes(safetensors.torch.save(dict(layer.shared.state_dict())))

    decisions = layer.decide(layer(inputs))
    more, less = DECISIONS.index("more"), DECISIONS.index("less")
    right = ((decisions == labels) & (labels > 0)).sum()
    directed = (decisions == more) | (decisions == less)
    backwards = directed & (decisions + labels == more + less)
    f1 = 2 * right / ((decisions > 0).sum() + (labels > 0).sum())
    wrong = backwards.sum() / directed.sum()
    print(f"{len(cases)} schemas: stance F1 {f1:.3f}, {wrong:.1%} backwards")


if __name__ == "__main__":
    main()
