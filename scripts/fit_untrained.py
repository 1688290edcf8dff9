"""Regenerate the learned parser's packaged weights from the model-written development reasons.

Run `python -m scripts.fit_untrained` after a change to its signals or to the lexicon.
"""

import safetensors.torch
import torch

from benchmarks.reasons import load_reasons
from pragpref.parsing.backends.learned.network import Network, log_probs_of, minimise
from pragpref.parsing.backends.learned.signals import Signals
from pragpref.parsing.backends.learned.storage import UNTRAINED
from pragpref.parsing.decisions import decisions_of

# Both were chosen by cross-validation over whole schemas. Mentions are rare, so F1 is best when a
# missed one costs more than a false one.
ANCHOR = 0.7
MENTION_WEIGHT = 2.0


def main() -> None:
    shared = Network(features=1).shared
    cases = []
    for schema, rows in load_reasons("development"):
        network = Network(len(schema.features)).requires_grad_(False)
        network.shared = shared
        inputs = Signals(schema).gather([row.text for row in rows]).inputs
        labels = torch.tensor([decisions_of(row.stances, schema) for row in rows])
        cases.append((network, inputs, labels))

    def loss() -> torch.Tensor:
        return -sum(
            (
                log_probs_of(network(inputs), labels) * torch.where(labels > 0, MENTION_WEIGHT, 1)
            ).sum()
            for network, inputs, labels in cases
        )

    minimise(shared, loss, ANCHOR)
    UNTRAINED.write_bytes(safetensors.torch.save(shared.state_dict()))
    print(f"Wrote {UNTRAINED}")


if __name__ == "__main__":
    main()
