"""Finding names in questions about maps that we don't have, as Lawrence does with a tagger."""

import random
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pragpref.maps.learning.supervised import batches_by_length
from pragpref.maps.words.spans import AREA, NAME, PLAIN
from pragpref.maps.words.text import words_in

_LABELS = (PLAIN, AREA, NAME)
_WIDTH = 32
_RAREST = 4
_EPOCHS = 3


class NameTagger(nn.Module):
    """A small bidirectional LSTM over words and their capitals, trained when it is made."""

    def __init__(self, texts: Sequence[str], labels: Sequence[Sequence[str]], seed: int) -> None:
        super().__init__()
        counts = Counter(word.folded for text in texts for word in words_in(text))
        common = (word for word, count in counts.items() if count >= _RAREST)
        self._numbers = {word: number for number, word in enumerate(common, 3)}
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            self.embed = nn.Embedding(len(self._numbers) + 3, _WIDTH)
            self.lstm = nn.LSTM(_WIDTH, _WIDTH, batch_first=True, bidirectional=True)
            self.output = nn.Linear(2 * _WIDTH, len(_LABELS))
        batches = [
            (inputs, torch.tensor([list(map(_LABELS.index, labels[at])) for at in positions]))
            for positions, inputs in self._batches(texts)
        ] * _EPOCHS
        random.Random(seed).shuffle(batches)
        optimiser = torch.optim.Adam(self.parameters(), 0.02, fused=True)
        decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, len(batches))
        for inputs, targets in batches:
            optimiser.zero_grad()
            nn.functional.cross_entropy(self(inputs).mT, targets).backward()
            optimiser.step()
            decay.step()

    def forward(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.output(self.lstm(self.embed(inputs).sum(2))[0])
        return logits

    @torch.no_grad()
    def labels(self, texts: Sequence[str]) -> list[list[str]]:
        found: dict[int, list[int]] = {}
        for positions, inputs in self._batches(texts):
            found |= dict(zip(positions, self(inputs).argmax(2).tolist(), strict=True))
        return [[_LABELS[label] for label in found[at]] for at in range(len(texts))]

    def _batches(self, texts: Sequence[str]) -> list[tuple[list[int], Tensor]]:
        rows = [
            [(self._numbers.get(word.folded, 2), int(word.is_capitalised)) for word in words]
            for words in map(words_in, texts)
        ]
        return [(b, torch.tensor([rows[at] for at in b])) for b in batches_by_length(rows, 64)]
