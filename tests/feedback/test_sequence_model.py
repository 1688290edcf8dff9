"""The token objectives serve any sequence model: here, a GRU that learns to reverse its input."""

import copy
import itertools

import pytest
import torch
from torch import nn

from pragpref.feedback import objectives as o

SYMBOLS, LENGTH = 3, 3
SOURCES = torch.tensor(list(itertools.product(range(SYMBOLS), repeat=LENGTH)))
TARGETS = SOURCES.flip(1)
EVERY_OUTPUT = SOURCES


class Seq2Seq(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.out = nn.Embedding(SYMBOLS + 1, 8), nn.Linear(24, SYMBOLS)
        self.encoder, self.decoder = (nn.GRU(8, 24, batch_first=True) for _ in range(2))

    def forward(self, sources, outputs):
        """Each output token's log-probability, given the source and the tokens before it."""
        before = nn.functional.pad(outputs[:, :-1], (1, 0), value=SYMBOLS)
        states, _ = self.decoder(self.embed(before), self.encoder(self.embed(sources))[1])
        return self.out(states).log_softmax(-1).gather(2, outputs[..., None])[..., 0]

    @torch.no_grad()
    def chances(self):
        """[sources, outputs]."""
        count = len(SOURCES)
        pairs = SOURCES.repeat_interleave(count, 0), EVERY_OUTPUT.repeat(count, 1)
        return self(*pairs).sum(1).view(count, count).exp()

    def accuracy(self):
        return (EVERY_OUTPUT[self.chances().argmax(1)] == TARGETS).all(1).float().mean()


def train(model, objective, steps):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.02, maximize=True)
    for _ in range(steps):
        optimiser.zero_grad()
        objective().backward()
        optimiser.step()


@pytest.fixture(scope="module")
def weak():
    torch.manual_seed(0)
    model = Seq2Seq()
    train(model, lambda: model(SOURCES[::4], TARGETS[::4]).mean(), steps=8)
    return model


@pytest.mark.parametrize("name", ["dpm+t", "dpm+t+osl", "dpm+t+wrong", "ramp+t"])
def test_token_feedback_improves_a_weak_model(weak, name):
    model = copy.deepcopy(weak)
    drawn = weak.chances().multinomial(6, True, generator=torch.Generator().manual_seed(0))
    sources, shown = SOURCES.repeat_interleave(6, 0), EVERY_OUTPUT[drawn.flatten()]
    right = shown == sources.flip(1)

    def objective():
        if name == "ramp+t":
            succeeds = (TARGETS[:, None] == EVERY_OUTPUT).all(-1)
            chances = model.chances()
            hope, fear = (
                EVERY_OUTPUT[(chances * each).argmax(1)] for each in (succeeds, ~succeeds)
            )
            return o.ramp_tokens(model(SOURCES, hope), model(SOURCES, fear), hope != fear, margin=3)
        log_probs = model(sources, shown)
        value = o.dpm_tokens(log_probs, right)
        if name == "dpm+t+osl":
            return o.one_step_late(value, weak(sources, shown))
        return value + o.wrong_tokens(log_probs, ~right) if name == "dpm+t+wrong" else value

    train(model, objective, steps=40)
    assert model.accuracy() > weak.accuracy() + 0.25
