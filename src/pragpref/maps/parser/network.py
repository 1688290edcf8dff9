"""An LSTM encoder-decoder with attention (Luong et al. 2015)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

State = tuple[Tensor, Tensor]


class Encoded(NamedTuple):
    """`memory` is [questions, words, width], and `present` is false where it is padding."""

    memory: Tensor
    present: Tensor


class Network(nn.Module):
    """Word 0 is padding. The decoder has no input feeding, so that a target is read in one call."""

    def __init__(self, words: int, tokens: int, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.width = width
        self.words = nn.Embedding(words, width // 2)
        self.tokens = nn.Embedding(tokens, width // 2)
        self.encoder = nn.LSTM(width // 2, width // 2, batch_first=True, bidirectional=True)
        self.bridge = nn.Linear(width, width)
        self.decoder = nn.LSTM(width // 2, width, batch_first=True)
        self.attention = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, tokens)
        self.dropout = nn.Dropout(dropout)

    def encode(self, words: Tensor) -> tuple[Encoded, State]:
        present, embedded = words > 0, self.dropout(self.words(words))
        if present.all():  # Packing would lose the fused kernel.
            memory = self.encoder(embedded)[0]
        else:
            packed = pack_padded_sequence(embedded, present.sum(1), True, enforce_sorted=False)
            memory = pad_packed_sequence(self.encoder(packed)[0], batch_first=True)[0]
        summary = self.bridge(memory.masked_fill(~present[..., None], -1).amax(1))[None]
        return Encoded(memory, present), (summary.tanh(), summary)

    def decode(self, encoded: Encoded, previous: Tensor, state: State) -> tuple[Tensor, State]:
        """The logits of the tokens that follow `previous`, which is [hypotheses, steps].

        Each question may have several hypotheses, in consecutive rows.
        """
        embedded = self.tokens(previous)
        if previous.shape[1] == 1:  # The fused kernel takes longer to set up than one step takes.
            weights = self.decoder.all_weights[0]
            step = torch.lstm_cell(embedded[:, 0], (state[0][0], state[1][0]), *weights)
            hidden, state = step[0][:, None], (step[0][None], step[1][None])
        else:
            hidden, state = self.decoder(embedded, state)
        queries = hidden.reshape(len(encoded.memory), -1, self.width)
        scores = self.attention(queries) @ encoded.memory.mT
        shares = scores.masked_fill(~encoded.present[:, None], -torch.inf).softmax(-1)
        context = (shares @ encoded.memory).view_as(hidden)
        return self.output(
            self.dropout(self.combine(torch.cat([hidden, context], -1)).tanh())
        ), state
