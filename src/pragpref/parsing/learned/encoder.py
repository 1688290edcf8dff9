"""The pretrained sentence encoders: BERTs, run on tokens with no padding between texts."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, scaled_dot_product_attention

from pragpref.core.errors import RunStopped
from pragpref.parsing.learned import ENCODER

WIDTH = 384
_HEADS, _EPSILON = 12, 1e-12
_WINDOW = 96  # They were trained on short texts, so a longer one is read in parts.
_TOKENS_AT_ONCE = 1536
_SENTENCE_ENDS = frozenset(".!?;。！？；\n")
_NAMES = {
    "attention.self.query": "query",
    "attention.self.key": "key",
    "attention.self.value": "value",
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "first_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "second_norm",
}


class Pretrained(NamedTuple):
    """A model on Hugging Face, and how many of its upper layers a tagger tunes."""

    name: str
    revision: str  # Taggers are stored as changes to this very revision, so it must never move.
    layers: int
    tuned: int


MULTILINGUAL = Pretrained(ENCODER, "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 12, 4)
ENGLISH = Pretrained(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 6, 3
)


class Window(NamedTuple):
    """Tokens that are encoded together, with the start of each in the text. Markers have -1."""

    ids: list[int]
    starts: list[int]


class Packing:
    """Where each sequence lies among tokens that are laid end to end."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = torch.tensor(lengths)
        steps = torch.arange(max(lengths))
        self.mask = steps < self.lengths[:, None]
        self.positions = steps.expand_as(self.mask)[self.mask]
        self.owners = torch.repeat_interleave(self.lengths)
        self._padded = ((self.lengths.cumsum(0) - self.lengths)[:, None] + steps) * self.mask
        self._real = self.mask.flatten().nonzero()[:, 0]

    def pad(self, tokens: Tensor) -> Tensor:
        """[tokens, ...] to [sequences, longest, ...]. What is outside `mask` is filler."""
        return tokens.index_select(0, self._padded.flatten()).unflatten(0, self.mask.shape)

    def unpad(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._real)

    def mean(self, tokens: Tensor) -> Tensor:
        sums = tokens.new_zeros(len(self.lengths), tokens.shape[1])
        return sums.index_add(0, self.owners, tokens) / self.lengths[:, None]


class Layer(nn.Module):
    """A BERT layer. Only its attention needs padding, which halves the work on mixed lengths."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = (nn.LayerNorm(WIDTH, _EPSILON) for _ in range(2))

    def forward(self, tokens: Tensor, packing: Packing) -> Tensor:
        query, key, value = (
            packing.pad(part(tokens)).unflatten(-1, (_HEADS, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        attended = scaled_dot_product_attention(query, key, value, packing.mask[:, None, None])
        mixed = self.mix(packing.unpad(attended.transpose(1, 2).flatten(2)))
        tokens = self.first_norm(tokens + mixed)
        return self.second_norm(tokens + self.narrow(gelu(self.widen(tokens))))


class Encoder:
    """The pretrained weights, which are frozen. Threads may share it."""

    def __init__(self, model: Pretrained, tokenizer: Tokenizer, weights: dict[str, Tensor]) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # A "</s>" in a user's text is only text.
        self._start, self._end = tokenizer.encode("").ids
        self._words = weights["embeddings.word_embeddings.weight"]
        self._positions = (
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._norm = [weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")]
        layers = [_layer(weights, number) for number in range(model.layers)]
        self._lower, self.upper = layers[: -model.tuned], layers[-model.tuned :]

    def windows(self, text: str) -> list[Window]:
        """A text's tokens in one or more parts, cut after a sentence where that can be."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        ids, spans = encoding.ids, encoding.offsets
        windows, first = list[Window](), 0
        while first < len(ids) or not windows:
            last = min(first + _WINDOW, len(ids))
            if last < len(ids):
                cuts = range(last, first + _WINDOW // 4, -1)
                last = next((c for c in cuts if text[spans[c - 1][1] - 1] in _SENTENCE_ENDS), last)
            starts = [max(end - 1, start) for start, end in spans[first:last]]
            windows.append(Window([self._start, *ids[first:last], self._end], [-1, *starts, -1]))
            first = last
        return windows

    @torch.no_grad()
    def states(self, windows: Sequence[Window], upper: Sequence[nn.Module] = ()) -> list[Tensor]:
        """Each window's token vectors, after the lower layers and then `upper`."""
        states: dict[int, Tensor] = {}
        for batch in _by_length([len(window.ids) for window in windows]):
            packing = Packing([len(windows[each].ids) for each in batch])
            ids = torch.tensor(list(chain.from_iterable(windows[each].ids for each in batch)))
            tokens = self._words[ids] + self._positions[packing.positions]
            tokens = torch.layer_norm(tokens, [WIDTH], self._norm[0], self._norm[1], _EPSILON)
            for layer in (*self._lower, *upper):
                tokens = layer(tokens, packing)
            states.update(zip(batch, tokens.split(packing.lengths.tolist()), strict=True))
        return [states[each] for each in range(len(windows))]

    def encode(
        self, texts: Sequence[str], upper: Sequence[nn.Module]
    ) -> list[tuple[Tensor, Tensor]]:
        """For each text, its tokens' vectors and their places in it."""
        parts = [self.windows(text) for text in texts]
        states = iter(self.states(list(chain.from_iterable(parts)), upper))
        return [
            (
                torch.cat([next(states) for _ in windows]),
                torch.tensor([start for window in windows for start in window.starts]),
            )
            for windows in parts
        ]

    def embed(self, texts: Sequence[str]) -> Tensor:
        """[texts, WIDTH]: the pretrained model's own sentence vectors, at unit length."""
        means = [torch.empty(0, WIDTH)]
        for first in range(0, len(texts), 256):  # Token vectors take far more memory than means.
            encoded = self.encode(texts[first : first + 256], self.upper)
            means += [tokens.mean(0, keepdim=True) for tokens, _ in encoded]
        return normalize(torch.cat(means), dim=-1)


@cache
def load_encoder(model: Pretrained) -> Encoder:
    """An encoder, which a process loads once.

    Raises:
        RunStopped: It is not on this machine, and cannot be downloaded.
    """
    try:
        tokenizer, weights = (
            hf_hub_download(model.name, name, revision=model.revision)
            for name in ("tokenizer.json", "model.safetensors")
        )
    except OSError as error:
        raise RunStopped(
            f"cannot load {model.name}, which comes from Hugging Face on first use: {error}"
        ) from None
    return Encoder(model, Tokenizer.from_file(tokenizer), load_file(weights))


def _layer(weights: dict[str, Tensor], number: int) -> Layer:
    with torch.device("meta"):
        layer = Layer()
    own = {
        f"{ours}.{part}": weights[f"encoder.layer.{number}.{theirs}.{part}"]
        for theirs, ours in _NAMES.items()
        for part in ("weight", "bias")
    }
    layer.load_state_dict(own, assign=True)
    return layer.requires_grad_(False)


def _by_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions in batches of like length."""
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[position] > _TOKENS_AT_ONCE:
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch
