"""The two packaged taggers, and their weights as one file."""

from functools import lru_cache
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from pragpref.parsing.learned.encoder import ENGLISH, MULTILINGUAL, load_encoder
from pragpref.parsing.learned.tagger import Tagger


class Taggers(NamedTuple):
    """One reads some fifty languages. The other is faster, and knows more everyday English."""

    multilingual: Tagger
    english: Tagger


def pretrained() -> Taggers:
    """Taggers with their encoders' own layers, and untrained heads."""
    return Taggers(Tagger(load_encoder(MULTILINGUAL)), Tagger(load_encoder(ENGLISH)))


def pack(taggers: Taggers) -> bytes:
    """The weights. A tuned matrix is close to the encoder's, so its change fits in 8 bits."""
    stored = {}
    for prefix, tagger, start in zip(Taggers._fields, taggers, pretrained(), strict=True):
        before = start.state_dict()
        for name, weights in tagger.state_dict().items():
            if name.startswith("upper.") and weights.ndim == 2:
                change = weights - before[name]
                step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
                stored[f"{prefix}.{name}.step"] = step
                stored[f"{prefix}.{name}"] = (change / step).round().to(torch.int8)
            else:
                stored[f"{prefix}.{name}"] = weights.half()
    return safetensors.torch.save(stored)


@lru_cache(maxsize=2)
def unpack(packed: bytes) -> Taggers:
    """The frozen taggers that `pack` was given."""
    stored: dict[str, Tensor] = safetensors.torch.load(packed)
    taggers = pretrained()
    for prefix, tagger in zip(Taggers._fields, taggers, strict=True):
        for name, weights in tagger.requires_grad_(False).named_parameters(prefix):
            step = stored.get(f"{name}.step")
            weights.copy_(stored[name] if step is None else weights + step * stored[name])
    return taggers
