"""Training a new parser on pairs of a question and its query, by maximum likelihood."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence, Sized
from itertools import islice

import torch

from pragpref.maps.language.tokens import class_of
from pragpref.maps.parser.generator import generate, plain_words
from pragpref.maps.parser.model import Example, Model
from pragpref.maps.words.masking import is_placeholder

_PACKAGED_WIDTH = 160
_RATE = 0.006


def train_new(
    examples: Sequence[Example],
    *,
    epochs: int,
    seed: int = 0,
    width: int = 128,
    dropout: float = 0.2,
    batch_size: int = 64,
    rarest: int = 1,
    words: Sequence[str] = (),
) -> Model:
    """A parser trained from random weights.

    Args:
        examples: What it learns, and what its vocabularies are taken from.
        epochs: Passes over the examples.
        seed: Seeds the weights and the order.
        width: The size of the hidden states.
        dropout: The share of units that are dropped in training.
        batch_size: Examples in a step.
        rarest: Words and tags that occur less often than this are left out of the vocabularies.
        words: Further words to know.
    """
    said = Counter(word for each in examples for word in each.question.words)
    emitted = Counter(token for each in examples for token in each.tokens)
    known = [word for word, count in said.items() if count >= rarest]
    tokens = [
        t for t, n in emitted.items() if n >= rarest or class_of(t) != "tag" or is_placeholder(t)
    ]
    rng, order = random.Random(seed), list(examples)
    steps = epochs * len(batches_by_length([each.question.words for each in order], batch_size))
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = Model(sorted({*known, *words}), sorted(tokens), width, dropout).train()
        optimiser = torch.optim.Adam(model.parameters(), _RATE, maximize=True, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 50, 1, 2 * (1 - step / steps))
        )
        for _ in range(epochs):
            rng.shuffle(order)
            batches = batches_by_length([each.question.words for each in order], batch_size)
            rng.shuffle(batches)
            for batch in batches:
                optimiser.zero_grad()
                (model.log_probs([order[i] for i in batch]).sum() / batch_size).backward()
                torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
                optimiser.step()
                schedule.step()
    return model.eval()


def batches_by_length(texts: Sequence[Sized], size: int) -> list[list[int]]:
    """Positions, in batches whose texts are equally long and so need no padding."""
    groups = defaultdict(list)
    for position, text in enumerate(texts):
        groups[len(text)].append(position)
    ordered = (groups[length] for length in sorted(groups))
    return [group[at : at + size] for group in ordered for at in range(0, len(group), size)]


def build_packaged(examples: int, seed: int = 0) -> Model:
    """The parser that ships, trained on generated questions alone."""
    return train_new(
        list(islice(generate(seed), examples)),
        epochs=2,
        seed=seed,
        width=_PACKAGED_WIDTH,
        dropout=0.1,
        words=plain_words(),
    )
