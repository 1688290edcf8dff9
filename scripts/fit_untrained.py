"""Regenerate the learned parser's packaged weights from the model-written development reasons.

Run `python -m scripts.fit_untrained` after a change to its signals or to the lexicon. With
`--cross-validate` it writes no weights, and scores each schema by a fit to other schemas.
"""

import argparse
import random
from collections.abc import Sequence

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from benchmarks.reasons import load_reasons
from pragpref.core.parse import Stance
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.learned.associations import Associator
from pragpref.parsing.learned.encoder import WIDTH, embed, vocabulary
from pragpref.parsing.learned.network import Network, decide, log_probs_of, minimise
from pragpref.parsing.learned.signals import Signals
from pragpref.parsing.learned.storage import UNTRAINED, VOCABULARY
from pragpref.parsing.tools.scoring import Labelled

# All were chosen by cross-validation over whole schemas. Mentions are rare, so F1 is best when a
# missed one costs more than a false one.
ANCHOR = 1.0
MENTION_WEIGHT = 1.8
RIDGE = 10.0
KEPT = 0.3  # The projection is shrunk towards this multiple of the identity.
FOLDS = 4
# The written reasons are mostly indirect. These teach what to make of a feature that is named.
PLAIN_TEXTS = 12
EITHER: dict[Stance, list[str]] = {
    "matters": ["{} matters to me", "{} is important"],
    "indifferent": ["I don't care about {}", "{} doesn't matter"],
}
OF_A_NUMBER: dict[Stance, list[str]] = {
    "more": ["more {}", "I want a higher {}", "it has the most {}", "I prefer high {}"],
    "less": ["less {}", "I want a lower {}", "it has the lowest {}", "I don't like high {}"],
}
OF_A_THING: dict[Stance, list[str]] = {
    "more": ["{}", "I like {}", "I need {}", "it has {}"],
    "less": ["no {}", "I hate {}", "I don't want {}", "avoid {}"],
}


def plain_reasons(schema: Schema) -> list[Labelled]:
    """Texts from templates, which each name up to three features."""
    draw = random.Random(schema.name)

    def said(feature: Feature) -> tuple[Stance, str]:
        wordings = EITHER | (OF_A_NUMBER if feature.type == "number" else OF_A_THING)
        stance, wording = draw.choice([(key, each) for key in wordings for each in wordings[key]])
        by_value = feature.values and stance not in EITHER
        return stance, wording.format(draw.choice(feature.values) if by_value else feature.label)

    rows = []
    for _ in range(PLAIN_TEXTS):
        parts = {each.name: said(each) for each in draw.sample(schema.features, draw.randint(1, 3))}
        text = draw.choice([", ", " and ", ". "]).join(words for _, words in parts.values())
        rows.append(Labelled("", text, {name: stance for name, (stance, _) in parts.items()}))
    return rows


class Case:
    """One schema's reasons, as the network sees them."""

    def __init__(self, schema: Schema, written: Sequence[Labelled]) -> None:
        signals, rows = Signals(schema), [*written, *plain_reasons(schema)]
        self.profiles = signals.profiles
        self.inputs = signals.gather([row.text for row in rows]).inputs
        self.labels = torch.tensor([decisions_of(row.stances, schema) for row in rows])
        # Only in a text of one clause is it known which clause gave the reason.
        owners = self.inputs.owners
        speaks = (self.labels[owners] > 0) & (owners.bincount()[owners] == 1)[:, None]
        speaks[owners >= len(written)] = False
        spoken = speaks.any(0)
        reasons = normalize(speaks.T.float() @ self.inputs.contents, dim=-1)[spoken]
        self.examples = self.profiles[spoken], reasons - reasons.mean(0)

    def network(self, shared: nn.ParameterDict, associator: Associator) -> Network:
        network = Network(len(self.profiles)).requires_grad_(False)
        network.shared, network.associations = shared, associator.associations(self.profiles)
        return network


def word_bits() -> Tensor:
    if not VOCABULARY.is_file():
        vectors = embed(vocabulary())
        bits = torch.from_numpy(np.packbits((vectors > vectors.mean(0)).numpy(), axis=1))
        VOCABULARY.write_bytes(safetensors.torch.save({"words": bits}))
    return safetensors.torch.load(VOCABULARY.read_bytes())["words"]


def projection_of(cases: Sequence[Case]) -> Tensor:
    """A ridge regression from a feature's profile to the mean content of its reasons."""
    profiles, reasons = map(torch.cat, zip(*(case.examples for case in cases), strict=True))
    prior = RIDGE * torch.eye(WIDTH)
    solved = torch.linalg.solve(profiles.T @ profiles + prior, profiles.T @ reasons + KEPT * prior)
    return solved.half().contiguous()


def shared_weights(cases: Sequence[Case], words: Tensor) -> nn.ParameterDict:
    shared = Network(features=1).shared
    # A projection that had seen a schema's own reasons would be trusted too far.
    others = ([other for other in cases if other is not case] for case in cases)
    networks = [
        case.network(shared, Associator(words, projection_of(rest)))
        for case, rest in zip(cases, others, strict=True)
    ]

    def loss() -> Tensor:
        return -sum(
            (
                log_probs_of(network(case.inputs), case.labels)
                * torch.where(case.labels > 0, MENTION_WEIGHT, 1)
            ).sum()
            for network, case in zip(networks, cases, strict=True)
        )

    minimise(shared, loss, ANCHOR)
    return shared


def cross_validate(cases: Sequence[Case], words: Tensor) -> None:
    pairs = []
    for fold in range(FOLDS):
        taught = [case for number, case in enumerate(cases) if number % FOLDS != fold]
        shared, associator = shared_weights(taught, words), Associator(words, projection_of(taught))
        for case in cases[fold::FOLDS]:
            decisions = decide(case.network(shared, associator)(case.inputs))
            pairs.append(torch.stack([decisions, case.labels]))
    for kind, part in ("written", slice(-PLAIN_TEXTS)), ("plain", slice(-PLAIN_TEXTS, None)):
        both = torch.cat([pair[:, part].flatten(1) for pair in pairs], dim=1)
        masks = (both > 0) & (both != DECISIONS.index("indifferent"))
        texts = sum(len(case.labels[part]) for case in cases)
        f1 = 2 * masks.all(0).sum() / masks.sum()
        print(f"{texts} {kind} reasons on {len(cases)} schemas: mask F1 {f1:.3f}")


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--cross-validate", action="store_true")
    validating = flags.parse_args().cross_validate
    words, cases = word_bits(), [Case(*each) for each in load_reasons("development")]
    if validating:
        cross_validate(cases, words)
        return
    weights = {**shared_weights(cases, words).state_dict(), "projection": projection_of(cases)}
    UNTRAINED.write_bytes(safetensors.torch.save(weights))
    print(f"Wrote {UNTRAINED}")


if __name__ == "__main__":
    main()
